use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;

use crate::comparison::Comparison;
use crate::runner::Run;
use crate::{Error, Result, Verdict, report};

const MANIFEST: &str = "manifest.json";
pub(crate) const MANIFEST_FORMAT: &str = "gasmap-results/1";

/// The files of a finished run, not yet written, and the verdicts on its claims.
pub struct Results {
    files: BTreeMap<String, (Vec<u8>, Comparison)>,
    verdicts: Vec<Verdict>,
    inputs: Vec<PathBuf>,
}

impl Results {
    pub(crate) fn gather(run: Run<'_>) -> Result<Self> {
        let experiment = run.experiment;
        let mut files = BTreeMap::new();
        let mut exact = experiment.inexact_steps().is_empty();
        let mut tables = IndexMap::new();
        for (name, spec) in &experiment.tables {
            let table = spec.compute(&spec.origin, run)?;
            exact &= table.columns.iter().all(|column| column.tolerances[0] == 0.0);
            let comparison = Comparison::Table {
                columns: table.columns.clone(),
                inexact_steps: experiment.inexact_steps(),
            };
            files.insert(format!("{name}.csv"), (table.seeds_csv(), comparison.clone()));
            files.insert(format!("{name}-summary.csv"), (table.summary_csv(), comparison));
            tables.insert(name.clone(), table);
        }
        let if_exact = |comparison| if exact { comparison } else { Comparison::Presence };
        let figures: Vec<_> = experiment.figures.iter().collect();
        let drawn: Vec<_> =
            figures.par_iter().map(|(_, figure)| figure.draw(run, &tables)).collect();
        for ((name, _), drawn) in figures.into_iter().zip(drawn) {
            let [png, svg] = drawn?;
            files.insert(format!("{name}.png"), (png, Comparison::Presence));
            files.insert(format!("{name}.svg"), (svg, if_exact(Comparison::Bytes)));
        }
        let verdicts: Vec<Verdict> =
            experiment.claims.iter().map(|claim| claim.judge(&tables, &experiment.seeds)).collect();
        files.insert(
            "README.md".to_owned(),
            (
                report::readme(experiment, &tables, &verdicts).into_bytes(),
                if_exact(Comparison::Lines),
            ),
        );
        let manifest = report::manifest(run, &files.keys().collect::<Vec<_>>());
        files.insert(MANIFEST.to_owned(), (manifest.into_bytes(), Comparison::Lines));

        let data = experiment.pipelines.iter().flat_map(|pipeline| pipeline.data.values());
        let inputs = data.filter_map(|spec| spec.path.as_ref()?.canonicalize().ok()).collect();
        Ok(Self { files, verdicts, inputs })
    }

    /// Whether each claim held, in the config's order.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Each file's name and bytes, by name.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, (bytes, _))| (name.as_str(), bytes.as_slice()))
    }

    /// Writes the files into a folder, each atomically, and removes those that only an earlier run
    /// made. It never replaces an input, or a file that the folder's manifest does not list.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let earlier = earlier_files(folder);
        let is_input =
            |path: &Path| path.canonicalize().is_ok_and(|path| self.inputs.contains(&path));
        for (name, bytes) in self.files() {
            let path = folder.join(name);
            let foreign = !earlier.iter().any(|other| other == name)
                && std::fs::read(&path).is_ok_and(|found| found != bytes);
            if foreign || is_input(&path) {
                let what = if is_input(&path) { "an input" } else { "not from an earlier run" };
                return Err(Error::file(
                    &path,
                    format!("this file is {what}, and would be replaced; choose another folder"),
                ));
            }
        }
        std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
        // Everything is on disk before anything is replaced, so a full disk leaves the old set whole.
        let mut staged = Vec::new();
        for (name, bytes) in self.files() {
            let path = folder.join(name);
            let file = AtomicWriteFile::open(&path)
                .and_then(|mut file| file.write_all(bytes).map(|()| file));
            staged.push((file.map_err(|error| Error::file(&path, error))?, path));
        }
        for (file, path) in staged {
            file.commit().map_err(|error| Error::file(&path, error))?;
        }
        let stale = earlier
            .iter()
            .filter(|name| !self.files.contains_key(*name))
            .map(|name| folder.join(name));
        for path in stale.filter(|path| path.is_file() && !is_input(path)) {
            std::fs::remove_file(&path).map_err(|error| Error::file(&path, error))?;
        }
        Ok(())
    }

    /// Describes each way in which a folder differs from these results; nothing if it matches.
    pub fn differences(&self, folder: &Path) -> Vec<String> {
        let mut differences = Vec::new();
        for (name, (fresh, comparison)) in &self.files {
            let path = folder.join(name);
            let found = std::fs::read(&path).map_or_else(
                |error| vec![error.to_string()],
                |stored| comparison.differences(&stored, fresh),
            );
            differences.extend(
                found.into_iter().map(|difference| format!("{}: {difference}", path.display())),
            );
        }
        let mut present: Vec<_> = std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name())
            .collect();
        present.sort();
        let extra = present
            .iter()
            .map(|name| name.to_string_lossy())
            .filter(|name| !name.starts_with('.') && !self.files.contains_key(&**name));
        differences.extend(extra.map(|name| {
            format!("{}: the config does not produce it", folder.join(&*name).display())
        }));
        differences
    }
}

/// The files that the folder's manifest owns, itself included.
fn earlier_files(folder: &Path) -> Vec<String> {
    #[derive(Deserialize)]
    struct Manifest {
        format: String,
        files: Vec<String>,
    }
    let manifest = std::fs::read(folder.join(MANIFEST))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
    let Some(manifest) = manifest.filter(|manifest| manifest.format == MANIFEST_FORMAT) else {
        return Vec::new();
    };
    let plain_names = manifest
        .files
        .into_iter()
        .filter(|name| Path::new(name).file_name() == Some(name.as_ref()));
    plain_names.chain([MANIFEST.to_owned()]).collect()
}

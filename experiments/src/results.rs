use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use staging::StagedFolder;

use crate::report::MANIFEST_FORMAT;
use crate::run::Run;
use crate::{Error, Experiment, Result, Verdict, comparison, report};

const MANIFEST: &str = "manifest.json";

/// The files of a finished run, not yet written, and the verdicts on its claims.
pub struct Results {
    files: BTreeMap<String, Vec<u8>>,
    verdicts: Vec<Verdict>,
    inputs: Vec<PathBuf>,
}

impl Results {
    pub(crate) fn gather(experiment: &Experiment, run: Run<'_>) -> Result<Self> {
        let mut files = BTreeMap::new();
        let mut tables = IndexMap::new();
        for (name, spec) in &experiment.tables {
            let table = spec.compute(&spec.origin, run)?;
            files.insert(format!("{name}.csv"), table.seeds_csv());
            files.insert(format!("{name}-summary.csv"), table.summary_csv());
            tables.insert(name.clone(), table);
        }
        let figures: Vec<_> = experiment.figures.iter().collect();
        let drawn: Vec<_> = run
            .observer
            .map_blocks(figures.len(), 1, |index| figures[index.start].1.draw(run, &tables))
            .map_err(|_| Error::Cancelled)?;
        for ((name, _), drawn) in figures.into_iter().zip(drawn) {
            let [png, svg] = drawn?;
            files.insert(format!("{name}.png"), png);
            files.insert(format!("{name}.svg"), svg);
        }
        let verdicts: Vec<Verdict> =
            experiment.claims.iter().map(|claim| claim.judge(&tables, &run.plan.seeds)).collect();
        let readme = report::readme(
            run.plan,
            &tables,
            &Vec::from_iter(experiment.figures.keys()),
            &verdicts,
        );
        files.insert("README.md".to_owned(), readme.into_bytes());
        let manifest = report::manifest(run, &files.keys().collect::<Vec<_>>());
        files.insert(MANIFEST.to_owned(), manifest.into_bytes());

        let data = run.plan.chains.iter().flat_map(|chain| chain.data.values());
        let inputs = data
            .flat_map(|spec| spec.path.iter().chain(spec.companions.paths()))
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        Ok(Self { files, verdicts, inputs })
    }

    /// Whether each claim held, in the config's order.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Each file's name and bytes, by name.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// Writes the files into a folder, each atomically, and removes those that only an earlier run
    /// made. It never replaces an input, or a file that the folder's manifest does not list.
    /// While it is between the two runs, the folder holds `UNFINISHED.txt`.
    ///
    /// Returns the names of the files that were removed.
    pub fn write(&self, folder: &Path) -> Result<Vec<String>> {
        let is_there = |(name, bytes): &(&str, &[u8])| {
            std::fs::read(folder.join(name)).is_ok_and(|found| found == *bytes)
        };
        let same = self.files().filter(is_there).map(|(name, _)| name.to_owned());
        let mut staged =
            StagedFolder::open(folder, || same.chain(earlier_files(folder)).collect())?;
        let is_input =
            |path: &Path| path.canonicalize().is_ok_and(|path| self.inputs.contains(&path));
        if let Some(path) =
            self.files.keys().map(|name| folder.join(name)).find(|path| is_input(path))
        {
            let problem = "this file is an input, and would be replaced; choose another folder";
            return Err(Error::file(&path, problem));
        }
        earlier_files(folder)
            .iter()
            .filter(|name| is_input(&folder.join(name)))
            .for_each(|name| staged.keep(name));
        // Everything is on disk before anything is replaced, so a full disk leaves the old set whole.
        self.files().try_for_each(|(name, bytes)| staged.add(name, |out| out.write_all(bytes)))?;
        Ok(staged.commit()?)
    }

    /// Describes each way in which a folder differs from these results; nothing if every byte matches.
    pub fn differences(&self, folder: &Path) -> Vec<String> {
        let mut differences = Vec::new();
        for (name, fresh) in &self.files {
            let path = folder.join(name);
            let found = std::fs::read(&path).map_or_else(
                |error| vec![error.to_string()],
                |stored| comparison::differences(name, &stored, fresh),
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
    manifest.files.into_iter().chain([MANIFEST.to_owned()]).collect()
}

//! A folder for results, and the guard that keeps them off the inputs.

use std::fs::File;
use std::path::{Path, PathBuf};

use numeric::Choice;
use pipeline::{Error, ErrorKind, MODEL_FILE, Result, Task, VECTORS_FILE};
use serde_json::Value;
use staging::{MARK, StagedFolder, checksum, resolved};

use crate::poster::Poster;
use crate::tables::Format;

pub(crate) const SUMMARY: &str = "summary.json";
/// Every file that may be written, but for the vectors, whose name an input may well have.
const NAMES: [&str; 24] = [
    "rows.csv",
    "rows.parquet",
    SUMMARY,
    MODEL_FILE,
    "codes.npz",
    "clusters.csv",
    "levels.csv",
    "shares.csv",
    "changes.csv",
    "confusions.csv",
    "trends.csv",
    "trends.png",
    "gas.graphml",
    "map.png",
    "map.svg",
    "markers.csv",
    "markers.png",
    "novel_groups.csv",
    "gas.png",
    "mosaic.png",
    "poster.png",
    "poster.jpg",
    "report.html",
    MARK,
];

pub(crate) fn refusal(path: &Path, problem: impl std::fmt::Display, remedy: &str) -> Error {
    Error::of_file(ErrorKind::Unwritable, path, problem, remedy)
}

pub(crate) fn check_not_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let own = resolved(path);
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == own)) {
        return Err(refusal(
            path,
            "this file is an input, and the results would replace it",
            "write them elsewhere",
        ));
    }
    Ok(())
}

/// Checks that writing to the folder would harm none of the `inputs`.
pub(crate) fn check_harmless(folder: &Path, inputs: &[PathBuf]) -> Result<()> {
    NAMES.iter().try_for_each(|name| check_not_input(&folder.join(name), inputs))?;
    let holds_it =
        |input: &&PathBuf| input.is_dir() && resolved(folder).starts_with(resolved(input));
    inputs.iter().find(holds_it).map_or(Ok(()), |input| {
        let problem = format!(
            "it is within the input {}, whose next run would read the results",
            input.display()
        );
        Err(refusal(folder, problem, "write to another folder"))
    })
}

/// An earlier run's vectors stay if they are this run's input.
pub(crate) fn spare_vectors(folder: &mut StagedFolder, inputs: &[PathBuf]) {
    if check_not_input(&folder.path().join(VECTORS_FILE), inputs).is_err() {
        folder.keep(VECTORS_FILE);
    }
}

/// The files that the folder's summary lists and that are unchanged since, if that summary is gasmap's.
fn earlier_files(folder: &Path) -> Vec<String> {
    let summary = std::fs::read(folder.join(SUMMARY)).unwrap_or_default();
    let summary: Value = serde_json::from_slice(&summary).unwrap_or_default();
    let is_own = summary["command"].as_str().and_then(Task::from_name).is_some()
        && summary["version"].is_string()
        && summary["settings"]["method"].is_string()
        && summary["counts"]["used_rows"].is_u64();
    let listed = summary["files"].as_array().filter(|_| is_own).into_iter().flatten();
    let is_known = |name: &&str| NAMES.contains(name) || *name == VECTORS_FILE;
    // The first releases wrote no checksums, and a summary has none of itself.
    let is_unchanged = |name: &&str| {
        let found = || File::open(folder.join(name)).and_then(checksum);
        summary["checksums"][name]
            .as_str()
            .is_none_or(|own| found().is_ok_and(|found| found == own))
    };
    listed
        .filter_map(Value::as_str)
        .filter(is_known)
        .filter(is_unchanged)
        .map(str::to_owned)
        .collect()
}

/// A folder that is ready for results. Open it before long work, to learn early if it cannot take them.
#[derive(Debug)]
#[must_use]
pub struct Output {
    pub(crate) folder: StagedFolder,
    pub(crate) tables_only: bool,
    pub(crate) format: Format,
    pub(crate) command: Option<String>,
    pub(crate) poster: Option<Poster>,
    /// The files that only some inputs give, once that is known.
    pub(crate) extras: Vec<&'static str>,
}

impl Output {
    /// Makes the folder if need be, and locks it against other runs. Refuses it if results there would
    /// replace one of `inputs`. Whatever an analysis was read from is protected in any case.
    pub fn open(folder: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let path = folder.as_ref();
        if path.exists() && !path.is_dir() {
            return Err(refusal(path, "this is a file", "write to a folder"));
        }
        check_harmless(path, inputs)?;
        let mut folder = StagedFolder::open(path, || earlier_files(path))?;
        spare_vectors(&mut folder, inputs);
        Ok(Self {
            folder,
            tables_only: false,
            format: Format::Csv,
            command: None,
            poster: None,
            extras: Vec::new(),
        })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn rows_name(&self) -> String {
        format!("rows.{}", self.format.name())
    }

    /// Refuses a task whose results would replace files that gasmap did not write, or that have changed
    /// since. Writing checks this too; call it to learn of them before long work.
    pub fn check(&self, task: Task, has_pictures: bool, embeds: bool) -> Result<()> {
        let (is_fit, is_drawn) = (task != Task::Apply, !self.tables_only);
        if !is_fit && self.folder.is_earlier(MODEL_FILE) && self.path().join(MODEL_FILE).exists() {
            let problem =
                format!("it holds another run's {MODEL_FILE} and the rows that belong to it");
            return Err(refusal(self.path(), problem, "write to another folder"));
        }
        let (rows, has_map) = (self.rows_name(), is_drawn && task != Task::Cluster);
        let poster = self.poster.as_ref().map(|poster| poster.file_name());
        let groups: [(bool, &[&str]); 10] = [
            (true, &[&rows, SUMMARY, "codes.npz"]),
            (embeds, &[VECTORS_FILE]),
            (matches!(task, Task::Apply | Task::Edit), &["shares.csv", "novel_groups.csv"]),
            (!self.extras.is_empty(), &self.extras),
            (is_fit, &[MODEL_FILE, "clusters.csv", "levels.csv", "markers.csv", "gas.graphml"]),
            (is_fit && is_drawn, &["gas.png", "markers.png"]),
            (has_map, &["map.png", "map.svg"]),
            (has_map && is_fit && has_pictures, &["mosaic.png"]),
            (has_map, poster.as_slice()),
            (is_drawn, &["report.html"]),
        ];
        let names = groups.iter().filter(|group| group.0).flat_map(|group| group.1);
        Ok(self.folder.check_free(&Vec::from_iter(names.copied()))?)
    }

    /// Whether to leave out the scores, the pictures and the report. Default false.
    pub fn tables_only(self, tables_only: bool) -> Self {
        Self { tables_only, ..self }
    }

    /// The format of the table of rows. Default CSV.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Also writes a poster of a map whose rows have pictures, unless there are only tables. Default none.
    pub fn poster(self, poster: impl Into<Option<Poster>>) -> Self {
        Self { poster: poster.into(), ..self }
    }

    /// What the report shows as the way to make it again. Default nothing.
    pub fn command(self, text: impl Into<String>) -> Self {
        Self { command: Some(text.into()), ..self }
    }
}

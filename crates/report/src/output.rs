//! A folder for results, and the guard that keeps them off the inputs.

use std::path::{Path, PathBuf};

use pipeline::{Error, ErrorKind, MODEL_FILE, Result, VECTORS_FILE};
use staging::{MARK, StagedFolder, resolved};

use crate::poster::Poster;
use crate::tables::Format;

pub(crate) const SUMMARY: &str = "summary.json";
/// Every file that may be written, but for the vectors, whose name an input may well have.
const NAMES: [&str; 19] = [
    "rows.csv",
    "rows.parquet",
    SUMMARY,
    MODEL_FILE,
    "codes.npz",
    "clusters.csv",
    "levels.csv",
    "shares.csv",
    "gas.graphml",
    "map.png",
    "map.svg",
    "markers.csv",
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

/// A folder that is ready for results. Open it before long work, to learn early if it cannot take them.
#[derive(Debug)]
#[must_use]
pub struct Output {
    pub(crate) folder: StagedFolder,
    pub(crate) tables_only: bool,
    pub(crate) format: Format,
    pub(crate) command: Option<String>,
    pub(crate) poster: Option<Poster>,
}

impl Output {
    /// Makes the folder if need be, and refuses it if results there would replace one of `inputs`.
    /// Whatever an analysis was read from is protected in any case.
    pub fn open(folder: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let path = folder.as_ref();
        if path.exists() && !path.is_dir() {
            return Err(refusal(path, "this is a file", "write to a folder"));
        }
        check_harmless(path, inputs)?;
        let summary = std::fs::read(path.join(SUMMARY)).unwrap_or_default();
        let summary: serde_json::Value = serde_json::from_slice(&summary).unwrap_or_default();
        let is_listed = |name: &&str| {
            summary["files"].as_array().is_some_and(|files| files.iter().any(|file| file == name))
        };
        let mut folder = StagedFolder::open(
            path,
            NAMES.into_iter().chain([VECTORS_FILE]).filter(is_listed).map(str::to_owned),
        )?;
        spare_vectors(&mut folder, inputs);
        Ok(Self { folder, tables_only: false, format: Format::Csv, command: None, poster: None })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Refuses to replace vectors that gasmap did not make, which may have cost their owner dearly.
    #[doc(hidden)]
    pub fn check_room_for_vectors(&self) -> Result<()> {
        let path = self.path().join(VECTORS_FILE);
        if path.exists() && !self.folder.is_earlier(VECTORS_FILE) {
            let problem = "this file is not from the last run in the folder, and the new vectors would replace it";
            return Err(refusal(&path, problem, "move it, or write to another folder"));
        }
        Ok(())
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

//! Writing that leaves earlier results whole until all new ones are on disk.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use atomic_write_file::AtomicWriteFile;

pub(super) const SUMMARY: &str = "summary.json";
/// Every file that a command may write.
const NAMES: [&str; 10] = [
    "rows.csv",
    SUMMARY,
    crate::model::FILE_NAME,
    "codes.npz",
    "clusters.csv",
    "gas.graphml",
    "map.png",
    "gas.png",
    "mosaic.png",
    "report.html",
];

fn unwritable(path: &Path, error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{}: cannot be written: {error}; make room or choose another place", path.display())
}

/// The absolute form of a path that need not exist yet, with links and `..` resolved.
fn resolved(path: &Path) -> PathBuf {
    let mut resolved = std::env::current_dir().unwrap_or_default();
    for component in path.components() {
        if component == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}

pub(crate) fn check_not_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let own = resolved(path);
    let is_input = inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == own));
    ensure!(
        !is_input,
        "{}: this file is an input, and the results would replace it; write them elsewhere",
        path.display()
    );
    Ok(())
}

/// A file that takes its name only when it is committed.
pub(crate) struct Staged {
    file: AtomicWriteFile,
    path: PathBuf,
}

impl Staged {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        // Renaming over a device or a pipe would replace it.
        ensure!(
            path.is_file() || !path.exists(),
            "{}: this is no plain file; choose another name",
            path.display()
        );
        Ok(Self {
            file: AtomicWriteFile::open(path).map_err(|error| unwritable(path, error))?,
            path: path.to_owned(),
        })
    }

    pub(crate) fn fill(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, &mut self.file);
        let written = write(&mut out).and_then(|()| Ok(out.flush()?));
        drop(out);
        // Some file systems tell of a full disk only now.
        written
            .and_then(|()| Ok(self.file.sync_all()?))
            .map_err(|error| unwritable(&self.path, error))
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.file.commit().map_err(|error| unwritable(&self.path, error))
    }
}

pub(crate) struct Folder {
    path: PathBuf,
    staged: Vec<(&'static str, Staged)>,
}

impl Folder {
    /// Checks that writing here would harm none of the `inputs`. Nothing is created yet.
    pub(crate) fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        ensure!(
            path.is_dir() || !path.exists(),
            "{}: this is a file; give -o a folder",
            path.display()
        );
        for name in NAMES {
            check_not_input(&path.join(name), inputs)?;
        }
        if let Some(input) = inputs
            .iter()
            .find(|input| input.is_dir() && resolved(path).starts_with(resolved(input)))
        {
            let (path, input) = (path.display(), input.display());
            return Err(anyhow!(
                "{path}: it is within the input {input}, whose next run would read the new pictures; give -o another folder"
            ));
        }
        Ok(Self { path: path.to_owned(), staged: Vec::new() })
    }

    /// Makes the folder, and fails before any long work if it cannot be written to.
    pub(crate) fn create(&self) -> Result<()> {
        std::fs::create_dir_all(&self.path).map_err(|error| unwritable(&self.path, error))?;
        Staged::open(&self.path.join(SUMMARY)).map(drop)
    }

    pub(super) fn add(
        &mut self,
        name: &'static str,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut file = Staged::open(&self.path.join(name))?;
        file.fill(write)?;
        self.staged.push((name, file));
        Ok(())
    }

    pub(super) fn add_bytes(&mut self, name: &'static str, bytes: &[u8]) -> Result<()> {
        self.add(name, |out| Ok(out.write_all(bytes)?))
    }

    pub(super) fn names(&self) -> Vec<&'static str> {
        self.staged.iter().map(|(name, _)| *name).collect()
    }

    /// The files that an earlier run's summary lists, and that this run does not replace.
    fn stale(&self) -> Vec<&'static str> {
        let summary = std::fs::read(self.path.join(SUMMARY)).unwrap_or_default();
        let summary: serde_json::Value = serde_json::from_slice(&summary).unwrap_or_default();
        let listed = |name: &&str| {
            summary["files"].as_array().is_some_and(|files| files.iter().any(|file| file == name))
        };
        NAMES.into_iter().filter(listed).filter(|name| !self.names().contains(name)).collect()
    }

    /// Puts all files in place, and removes those that would describe other results.
    pub(super) fn commit(self) -> Result<PathBuf> {
        let stale = self.stale();
        let model = crate::model::FILE_NAME;
        ensure!(
            !stale.contains(&model) || !self.path.join(model).exists(),
            "{}: it holds another run's {model} and the rows that belong to it; give -o another folder",
            self.path.display()
        );
        self.staged.into_iter().try_for_each(|(_, file)| file.commit())?;
        for path in stale.iter().map(|name| self.path.join(name)).filter(|path| path.is_file()) {
            std::fs::remove_file(&path).map_err(|error| unwritable(&path, error))?;
        }
        Ok(self.path)
    }
}

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::lock::Lock;
use crate::{Error, Result, StagedFile};

/// The file that a folder holds from its first change until its last.
pub const MARK: &str = "UNFINISHED.txt";

const MIXED: &str = "gasmap began to write to this folder and has not finished. Files may be missing, \
    or come from two different runs. Run it again.";
/// The mark also keeps the names, so that the next run knows which files are its own.
const NAMES_FOLLOW: &str = "\n\nThe files in question:\n";

/// A folder whose files are replaced together. No system can do that in one step, so it holds a
/// [`MARK`] meanwhile, and keeps it if the process is killed. No second run can open it, and only
/// the files of earlier runs are ever replaced or removed.
#[derive(Debug)]
pub struct StagedFolder {
    path: PathBuf,
    /// The folders that were made for it, innermost first.
    made: Vec<PathBuf>,
    staged: Vec<StagedFile>,
    /// The files of this run with their checksums, in order.
    added: Vec<(String, String)>,
    earlier: BTreeSet<String>,
    /// Those that this run has put in place, and those of earlier runs that it has removed.
    committed: BTreeSet<String>,
    removed: Vec<String>,
    was_unfinished: bool,
    _lock: Lock,
}

impl StagedFolder {
    /// Makes and locks the folder, and fails if it cannot be written to. `earlier` is then asked
    /// which files in it an earlier run made. A new folder that stays empty is removed again.
    pub fn open(path: &Path, earlier: impl FnOnce() -> Vec<String>) -> Result<Self> {
        let absent = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
        let made = path.ancestors().take_while(absent).map(Path::to_owned).collect();
        let lock = std::fs::create_dir_all(path).and_then(|()| Lock::take(path));
        let _lock = lock.map_err(Error::at(path))?.ok_or_else(|| Error::busy(path))?;
        let mark = std::fs::read_to_string(path.join(MARK)).unwrap_or_default();
        let marked =
            mark.split_once(NAMES_FOLLOW).filter(|(state, _)| state.starts_with("gasmap "));
        let names = marked.iter().flat_map(|(_, names)| names.lines()).map(str::to_owned);
        let is_plain = |name: &String| Path::new(name).file_name() == Some(name.as_ref());
        let folder = Self {
            path: path.to_owned(),
            made,
            staged: Vec::new(),
            added: Vec::new(),
            earlier: earlier().into_iter().chain(names).filter(is_plain).collect(),
            committed: BTreeSet::new(),
            removed: Vec::new(),
            was_unfinished: marked.is_some(),
            _lock,
        };
        folder.check_free(&[MARK][usize::from(folder.was_unfinished)..])?;
        StagedFile::open(&path.join(MARK)).map_err(|error| Error::at(path)(error.cause))?;
        Ok(folder)
    }

    /// Refuses names that someone else's files have. A link is no loss, since what it points to stays.
    pub fn check_free(&self, names: &[&str]) -> Result<()> {
        let is_foreign = |name: &&str| {
            let is_file =
                self.path.join(name).symlink_metadata().is_ok_and(|about| about.is_file());
            is_file && !self.is_earlier(name) && !self.committed.contains(*name)
        };
        match Vec::from_iter(names.iter().copied().filter(is_foreign))[..] {
            [] => Ok(()),
            ref foreign => Err(Error::foreign(&self.path, foreign)),
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether an earlier run made a file of this name, or may have before it was stopped.
    pub fn is_earlier(&self, name: &str) -> bool {
        self.earlier.contains(name)
    }

    /// Keeps an earlier run's file from being removed.
    pub fn keep(&mut self, name: &str) {
        self.earlier.remove(name);
    }

    /// The files that were added, in order, each with its [`checksum`](crate::checksum).
    pub fn added(&self) -> &[(String, String)] {
        &self.added
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.added.iter().map(|(name, _)| name.as_str())
    }

    /// Writes a file, which appears at the next commit.
    pub fn add(
        &mut self,
        name: &str,
        mut write: impl FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.add_whole(name, self.begin(name)?.filled(&mut write)?)
    }

    /// Starts a file that takes several steps to write.
    pub fn begin(&self, name: &str) -> Result<StagedFile> {
        StagedFile::open(&self.path.join(name))
    }

    /// Adds a file that was [begun](Self::begin) under this name, and then filled.
    pub fn add_whole(&mut self, name: &str, mut file: StagedFile) -> Result<()> {
        self.added.retain(|(other, _)| other != name);
        self.added.push((name.to_owned(), file.checksum()?));
        self.staged.push(file);
        Ok(())
    }

    /// Puts the files so far in place, and removes all of earlier runs. The mark stays, and says
    /// `state`, which must begin with "gasmap ".
    pub fn commit_part(&mut self, state: &str) -> Result<()> {
        self.replace()?;
        self.mark(state)
    }

    /// Puts the files in place, removes those that only earlier runs made, and then the mark.
    /// Returns the names of those files.
    pub fn commit(mut self) -> Result<Vec<String>> {
        self.replace()?;
        self.remove(MARK)?;
        Ok(self.removed.iter().filter(|name| !self.committed.contains(*name)).cloned().collect())
    }

    fn mark(&self, state: &str) -> Result<()> {
        let names =
            BTreeSet::from_iter(self.earlier.iter().map(String::as_str).chain(self.names()));
        let text = format!("{state}{NAMES_FOLLOW}{}\n", Vec::from_iter(names).join("\n"));
        StagedFile::with_bytes(&self.path.join(MARK), text.as_bytes())?.commit()
    }

    fn replace(&mut self) -> Result<()> {
        // Such a file may have come while the work went on.
        self.check_free(&Vec::from_iter(self.names()))?;
        self.mark(MIXED)?;
        self.staged.drain(..).try_for_each(StagedFile::commit)?;
        self.committed = self.names().map(str::to_owned).collect();
        self.leftovers().iter().try_for_each(|name| self.remove(name))?;
        for name in std::mem::take(&mut self.earlier) {
            if !self.committed.contains(&name) && self.path.join(&name).is_file() {
                self.remove(&name)?;
                self.removed.push(name);
            }
        }
        Ok(())
    }

    /// The temporary files of a killed run, which are named `.NAME.` and six letters or digits.
    fn leftovers(&self) -> Vec<String> {
        let is_leftover = |name: &String| {
            let parts = name.strip_prefix('.').and_then(|name| name.rsplit_once('.'));
            parts.is_some_and(|(own, end)| {
                // A word such as "backup" is a user's.
                let is_random = end.len() == 6
                    && end.bytes().all(|byte| byte.is_ascii_alphanumeric())
                    && !end.bytes().all(|byte| byte.is_ascii_lowercase());
                let is_new = self.names().any(|name| name == own);
                self.was_unfinished && is_random && (own == MARK || is_new || self.is_earlier(own))
            })
        };
        let entries = std::fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(is_leftover)
            .collect()
    }

    fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if path.is_file() { std::fs::remove_file(&path).map_err(Error::at(&path)) } else { Ok(()) }
    }
}

impl Drop for StagedFolder {
    fn drop(&mut self) {
        self.staged.clear();
        // This fails, as it should, for a folder that holds anything.
        let _ = self.made.iter().try_for_each(std::fs::remove_dir);
    }
}

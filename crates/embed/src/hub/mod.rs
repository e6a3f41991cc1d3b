//! The cache of Hugging Face's hub, laid out as their own tools do, so that all share it.

mod catalog;
mod download;
mod server;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use numeric::{ErrorKind, Message, Observer, Severity};
use staging::StagedFile;

use self::catalog::{CONFIG, Entry, is_hash};
use self::download::make_parent;
use self::server::Fault;
pub use self::settings::Hub;
use crate::{Error, Result};

impl Hub {
    /// `model` is `owner/name`, or `owner/name@revision`. The hub is asked only about a
    /// revision that the cache does not know, so a model never changes between two runs.
    pub(crate) fn snapshot(&self, model: &str, observer: &dyn Observer) -> Result<Snapshot<'_>> {
        let (name, revision) = model.split_once('@').unwrap_or((model, "main"));
        if !is_name(name) || name.split('/').count() > 2 || !is_name(revision) {
            return Err(Error::new(
                ErrorKind::BadSetting,
                format!(
                    "{model}: there is no such folder, and no model on the hub can have that name"
                ),
                "give `model` a folder, or a name such as sentence-transformers/all-MiniLM-L6-v2",
            ));
        }
        let root = self.cache.join(format!("models--{}", name.replace('/', "--")));
        let reference = root.join("refs").join(revision);
        let known = fs::read_to_string(&reference).unwrap_or_else(|_| revision.to_owned());
        let commit = if is_hash(known.trim(), 40) {
            known.trim().to_owned()
        } else {
            let commit = self
                .commit(name, revision, observer)
                .map_err(|fault| self.unreachable(name, fault))?;
            // A cache that cannot be written may still hold the files.
            let _ = write(&reference, commit.as_bytes());
            commit
        };
        Ok(Snapshot { hub: self, name: name.to_owned(), root, commit })
    }
}

/// One revision of one model.
pub(crate) struct Snapshot<'a> {
    hub: &'a Hub,
    name: String,
    root: PathBuf,
    commit: String,
}

impl Snapshot<'_> {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn commit(&self) -> &str {
        &self.commit
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.root.join("snapshots").join(&self.commit)
    }

    /// Whether the file is in the cache.
    pub(crate) fn has(&self, file: &str) -> bool {
        self.folder().join(file).exists()
    }

    /// Whether the model has a file, by the list that Hugging Face's `snapshot_download` keeps.
    fn lists(&self, file: &str) -> Option<bool> {
        let list = fs::read(self.root.join("trees").join(format!("{}.json", self.commit))).ok()?;
        let list: serde_json::Value = serde_json::from_slice(&list).ok()?;
        Some(list["files"].as_object()?.contains_key(file))
    }

    /// Whether all that matters was fetched, though no list says so. The weights are fetched last, and
    /// the other files only by tools that do more than load an encoder.
    fn looks_whole(&self) -> bool {
        let has = |file: &&str| self.has(file);
        [CONFIG, "model.safetensors"].iter().all(has)
            && ["modules.json", ".gitattributes", "README.md"].iter().any(has)
    }

    /// The file, downloaded if need be, or `None` if the model has no such file.
    pub(crate) fn file(&self, file: &str, observer: &dyn Observer) -> Result<Option<PathBuf>> {
        let path = self.folder().join(file);
        let absence = self.root.join(".no_exist").join(&self.commit).join(file);
        if path.exists() {
            return Ok(Some(path));
        }
        let is_listed = self.lists(file);
        if !is_listed.unwrap_or(!absence.exists()) {
            return Ok(None);
        }
        match self.hub.look_up(&self.name, &self.commit, file, observer) {
            Ok(Entry::There(remote)) => {
                let locks =
                    self.hub.cache.join(".locks").join(self.root.file_name().unwrap_or_default());
                let _lock = download::lock(&locks.join(format!("{}.lock", remote.hash)), observer)?;
                let blob = self.root.join("blobs").join(&remote.hash);
                if !path.exists() {
                    if !blob.exists() {
                        self.hub.download(&remote, &blob, observer)?;
                    }
                    make_parent(&path)?;
                    place(&blob, &path, file).map_err(|cause| Error::unwritable(&path, cause))?;
                }
                return Ok(Some(path));
            }
            // Where the mark cannot be written, the next run asks again.
            Ok(Entry::Absent) => drop(write(&absence, b"")),
            Ok(Entry::Unanswered) => {
                let text = format!(
                    "{}: the server gives no {file} and no reason, so this run does without it",
                    self.name
                );
                let warning =
                    Message::plain(text).with_remedy("if the model has that file, run again");
                observer.note(Severity::Warning, &warning);
            }
            Err(Fault::NoRoute(_)) if is_listed.is_none() && self.looks_whole() => {}
            Err(fault) => return Err(self.hub.unreachable(&self.name, fault)),
        }
        Ok(None)
    }
}

/// Links a snapshot's `file` to its blob. Windows, and file systems without links, get the blob itself.
#[cfg_attr(not(unix), allow(unused_variables))]
fn place(blob: &Path, path: &Path, file: &str) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let blobs = Path::new(&"../".repeat(2 + file.matches('/').count())).join("blobs");
        if std::os::unix::fs::symlink(blobs.join(blob.file_name().unwrap_or_default()), path)
            .is_ok()
        {
            return Ok(());
        }
    }
    fs::hard_link(blob, path).or_else(|_| fs::rename(blob, path))
}

fn is_name(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    text.split('/')
        .all(|part| !part.is_empty() && !part.starts_with('.') && part.chars().all(is_allowed))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    make_parent(path)?;
    StagedFile::with_bytes(path, bytes)?.commit()?;
    Ok(())
}

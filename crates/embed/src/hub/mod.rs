//! The cache of Hugging Face's hub, laid out as their own tools do, so that all share it.

mod download;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use numeric::{ErrorKind, Observer};
use staging::StagedFile;

use self::download::is_hash;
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
            observer.check()?;
            let commit = self.commit(name, revision)?;
            write(&reference, commit.as_bytes())?;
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

    /// The file, downloaded if need be, or `None` if the model has no such file.
    pub(crate) fn file(&self, file: &str, observer: &dyn Observer) -> Result<Option<PathBuf>> {
        let path = self.folder().join(file);
        let absence = self.root.join(".no_exist").join(&self.commit).join(file);
        if path.exists() {
            return Ok(Some(path));
        }
        if absence.exists() {
            return Ok(None);
        }
        observer.check()?;
        let Some(remote) = self.hub.look_up(&self.name, &self.commit, file)? else {
            // Every model has this file, so it is the revision that is missing.
            if file == download::CONFIG {
                return Err(self.hub.no_such_model(&format!("{}@{}", self.name, self.commit)));
            }
            return write(&absence, b"").map(|()| None);
        };
        let blob = self.root.join("blobs").join(&remote.hash);
        if !blob.exists() {
            make_parent(&blob)?;
            self.hub.download(&remote, &blob, observer)?;
        }
        make_parent(&path)?;
        let from_file = Path::new(&"../".repeat(2 + file.matches('/').count())).join("blobs");
        // Where links cannot be made, the file itself moves. Another run may have done either.
        match link(from_file.join(&remote.hash), &path) {
            Err(_) if !path.exists() => {
                fs::rename(&blob, &path).map_err(|cause| Error::unwritable(&path, cause))?
            }
            _ => {}
        }
        Ok(Some(path))
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink as link;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as link;

fn is_name(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    text.split('/')
        .all(|part| !part.is_empty() && !part.starts_with('.') && part.chars().all(is_allowed))
}

fn make_parent(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(|cause| {
        Error::new(
            ErrorKind::Unwritable,
            format!("{}: the cache of models cannot be written: {cause}", folder.display()),
            "set HF_HOME to a folder that you may write to",
        )
    })
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    make_parent(path)?;
    StagedFile::with_bytes(path, bytes)?.commit()?;
    Ok(())
}

//! The cache of Hugging Face's hub, laid out as their own tools do, so that all share it.

mod download;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use numeric::{ErrorKind, Observer};
use staging::StagedFile;

use crate::{Error, Result};

/// Where models come from, and where they are kept.
#[derive(Clone)]
pub struct Hub {
    cache: PathBuf,
    endpoint: String,
    token: Option<String>,
    is_offline: bool,
    /// How long the server may be silent.
    patience: Duration,
}

impl Hub {
    /// Takes the settings from the variables that Hugging Face's tools read.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
        let user = dirs::home_dir().unwrap_or_default();
        let path = |name: &str| {
            let path = PathBuf::from(variable(name)?);
            Some(path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| user.join(rest)))
        };
        let is_set = |name: &str| {
            variable(name)
                .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
        };
        let home = path("HF_HOME").unwrap_or_else(|| {
            path("XDG_CACHE_HOME").unwrap_or_else(|| user.join(".cache")).join("huggingface")
        });
        let saved_token =
            || fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"))).ok();
        let token = variable("HF_TOKEN").or_else(saved_token).map(|token| token.trim().to_owned());
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|value| value.parse().ok());
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self {
            cache: (path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE")))
                .unwrap_or_else(|| home.join("hub")),
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token: token
                .filter(|token| !token.is_empty() && !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            is_offline: is_set("HF_HUB_OFFLINE") || is_set("TRANSFORMERS_OFFLINE"),
            patience: Duration::from_secs(seconds.unwrap_or(30u64).clamp(1, 86_400)),
        }
    }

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

fn is_hash(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| digit.is_ascii_hexdigit())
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

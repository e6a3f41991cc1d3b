//! The files of one model, in a folder or on the hub.

use std::cell::RefCell;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use numeric::{ErrorKind, Observer};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::hub::{Hub, Snapshot};
use crate::{Error, Result};

enum Place<'a> {
    Folder(PathBuf),
    Hub(Snapshot<'a>),
}

pub(crate) struct Files<'a> {
    /// The name on the hub, or the whole path of the folder.
    pub(crate) name: String,
    place: Place<'a>,
    /// Of all that was read, so that it changes with whatever could change a vector.
    digest: RefCell<Sha256>,
    pub(crate) follows_all: bool,
    observer: &'a dyn Observer,
}

impl<'a> Files<'a> {
    pub(crate) fn find(model: &str, hub: &'a Hub, observer: &'a dyn Observer) -> Result<Self> {
        let path = Path::new(model);
        let (name, place) = if path.is_dir() {
            let folder =
                std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?;
            (folder.display().to_string(), Place::Folder(folder))
        } else if path.exists() {
            return Err(Error::new(
                ErrorKind::BadSetting,
                format!("{model}: this is a file, and an embedding model is a folder"),
                "give `model` the folder that holds config.json and model.safetensors",
            ));
        } else {
            let snapshot = hub.snapshot(model, observer)?;
            (snapshot.name().to_owned(), Place::Hub(snapshot))
        };
        Ok(Self { name, place, digest: RefCell::default(), follows_all: true, observer })
    }

    pub(crate) fn revision(&self) -> Option<String> {
        match &self.place {
            Place::Folder(_) => None,
            Place::Hub(snapshot) => Some(snapshot.commit().to_owned()),
        }
    }

    pub(crate) fn digest(&self) -> String {
        hex::encode(self.digest.borrow().clone().finalize())
    }

    fn path(&self, file: &str) -> Result<Option<PathBuf>> {
        // A model's own files name other files, and must not lead out of its folder.
        if file.split('/').any(|part| matches!(part, "" | "." | "..") || part.contains(['\\', ':']))
        {
            return Err(self.unsupported(format!("it names a file outside its folder, \"{file}\"")));
        }
        match &self.place {
            Place::Folder(folder) => Ok(Some(folder.join(file)).filter(|path| path.exists())),
            Place::Hub(snapshot) => snapshot.file(file, self.observer),
        }
    }

    /// Whether to follow a setting that some stored vectors were made without. It then enters the digest.
    pub(crate) fn follows(&self, setting: &str) -> bool {
        if self.follows_all {
            self.digest.borrow_mut().update(setting);
        }
        self.follows_all
    }

    /// For a file that seldom matters. It is no part of the digest, so ask [`follows`](Self::follows) for what does.
    pub(crate) fn json_aside(&self, file: &str) -> Result<serde_json::Value> {
        // A model that an earlier release has fetched without it must still open with no network.
        if let Place::Hub(snapshot) = &self.place
            && snapshot.has("model.safetensors")
            && !snapshot.has(file)
        {
            return Ok(serde_json::Value::Null);
        }
        let digest = self.digest.borrow().clone();
        let json = self.json_if_any(file)?;
        self.digest.replace(digest);
        Ok(json.unwrap_or_default())
    }

    pub(crate) fn bytes_if_any(&self, file: &str) -> Result<Option<Vec<u8>>> {
        let Some(path) = self.path(file)? else { return Ok(None) };
        let unreadable = |cause| Error::unreadable(&path, cause);
        // Weights are held as read, as given to the engine, and as the engine keeps them.
        let size = fs::metadata(&path).map_err(unreadable)?.len();
        data::memory::require(size.saturating_mul(3) as usize, &path)?;
        let bytes = fs::read(&path).map_err(unreadable)?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Error::new(
                ErrorKind::BadModel,
                format!("{}: this is a Git LFS pointer, not the file itself", path.display()),
                "run \"git lfs pull\" in the model's folder",
            ));
        }
        let mut digest = self.digest.borrow_mut();
        digest.update(file);
        digest.update(&bytes);
        Ok(Some(bytes))
    }

    pub(crate) fn bytes(&self, file: &str) -> Result<Vec<u8>> {
        self.bytes_if_any(file)?.ok_or_else(|| self.lacks(file))
    }

    pub(crate) fn json_if_any<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        let parse = |bytes: Vec<u8>| {
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            serde_json::from_slice(text).map_err(|cause| self.damaged(file, cause))
        };
        self.bytes_if_any(file)?.map(parse).transpose()
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        self.json_if_any(file)?.ok_or_else(|| self.lacks(file))
    }

    pub(crate) fn lacks(&self, file: &str) -> Error {
        Error::new(
            ErrorKind::BadModel,
            format!("{}: the model has no {file}", self.name),
            "choose another `model`, or save this one to a folder with save_pretrained() of a \
             recent transformers or sentence-transformers, and give that folder",
        )
    }

    pub(crate) fn damaged(&self, file: &str, cause: impl Display) -> Error {
        let (folder, remedy) = match &self.place {
            Place::Folder(folder) => (folder.clone(), "copy or save the model again"),
            Place::Hub(snapshot) => (
                snapshot.folder(),
                "delete the model's folder in the cache, so that it is downloaded again, or \
                 choose another `model`",
            ),
        };
        let problem = format!("{}: cannot be used: {cause}", folder.join(file).display());
        Error::new(ErrorKind::BadModel, problem, remedy)
    }

    pub(crate) fn unsupported(&self, cause: impl Display) -> Error {
        Error::new(
            ErrorKind::BadModel,
            format!("{}: gasmap cannot run this model: {cause}", self.name),
            "choose another `model`, or embed with another tool and give gasmap the vectors",
        )
    }
}

//! One file's way into the cache. A download that is cut goes on where it was, also in a later run.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use numeric::{ErrorKind, Message, Observer, Severity, Stage};
use sha2::{Digest, Sha256};

use super::catalog::Remote;
use super::server::{Attempt, Fault, header, pause, persist};
use super::settings::Hub;
use crate::{Error, Result};

/// A smaller file comes too fast to be worth a word.
const LARGE: u64 = 5_000_000;

pub(super) fn make_parent(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(|cause| {
        Error::new(
            ErrorKind::Unwritable,
            format!("{}: the cache of models cannot be written: {cause}", folder.display()),
            "set HF_HOME to a folder that you may write to",
        )
    })
}

/// Waits for any other program that fetches the same file. Hugging Face's tools take the same lock.
pub(super) fn lock(path: &Path, observer: &dyn Observer) -> Result<File> {
    make_parent(path)?;
    let file = File::options().append(true).create(true).read(true).open(path);
    let file = file.map_err(|cause| Error::unwritable(path, cause))?;
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        pause(Duration::from_millis(100), observer)?;
    }
    Ok(file)
}

struct Download<'a> {
    hub: &'a Hub,
    remote: &'a Remote,
    path: &'a Path,
    file: File,
    /// The bytes in the file.
    done: u64,
    is_shown: bool,
    observer: &'a dyn Observer,
}

impl Download<'_> {
    fn restart(&mut self) -> Result<()> {
        self.done = 0;
        self.file
            .set_len(0)
            .and_then(|()| self.file.rewind())
            .map_err(|cause| Error::unwritable(self.path, cause))
    }

    /// Asks for the rest of the file.
    fn go_on(&mut self) -> Attempt<()> {
        let Remote { model, url, size, .. } = self.remote;
        if size.is_some_and(|size| size == self.done) {
            return Ok(());
        } else if size.is_none_or(|size| size < self.done) {
            self.restart()?;
        }
        let (_, response) = self.hub.ask(("GET", self.done), url.clone(), model, self.observer)?;
        let is_rest = header(&response, "content-range")
            .is_some_and(|range| range.starts_with(&format!("bytes {}-", self.done)));
        match response.status().as_u16() {
            206 if is_rest => {}
            200 => self.restart()?,
            _ => {
                return Err(Fault::Passing(
                    format!("the server answers {}", response.status()),
                    None,
                ));
            }
        }
        let (mut body, mut block) = (response.into_body().into_reader(), vec![0; 1 << 16]);
        loop {
            let broken = |cause: String| {
                Fault::Passing(format!("it broke off after {} bytes ({cause})", self.done), None)
            };
            let count = body.read(&mut block).map_err(|cause| broken(cause.to_string()))?;
            match size {
                Some(size) if count == 0 && self.done != *size => {
                    return Err(broken(format!("of {size}")));
                }
                _ if count == 0 => return Ok(()),
                _ => {}
            }
            self.file
                .write_all(&block[..count])
                .map_err(|cause| Error::unwritable(self.path, cause))?;
            self.done += count as u64;
            if let Some(size) = size.filter(|_| self.is_shown) {
                self.observer.progress(self.done as f64 / size as f64);
            }
            self.observer.check()?;
        }
    }

    fn has_its_checksum(&mut self) -> std::io::Result<bool> {
        let (mut digest, mut block) = (Sha256::new(), vec![0; 1 << 16]);
        self.file.sync_all().and_then(|()| self.file.rewind())?;
        while let count @ 1.. = self.file.read(&mut block)? {
            digest.update(&block[..count]);
        }
        Ok(self.remote.hash.len() != 64 || hex::encode(digest.finalize()) == self.remote.hash)
    }

    fn complete(&mut self) -> Result<()> {
        let (Remote { model, file, .. }, hub, observer) = (self.remote, self.hub, self.observer);
        let failed = |cause: &str, remedy| {
            let problem =
                format!("{model}: the download of {file} from {} failed: {cause}", hub.endpoint);
            Error::new(ErrorKind::Unreadable, problem, remedy)
        };
        let (mut farthest, mut may_restart) = (self.done, true);
        loop {
            // The retries count anew whenever the download has got farther.
            let outcome = persist(observer, || match self.go_on() {
                Err(Fault::Passing(..)) if self.done > farthest => Ok(false),
                outcome => outcome.map(|()| true),
            });
            farthest = farthest.max(self.done);
            match outcome {
                Ok(false) => continue,
                Ok(true) => {}
                Err(Fault::Lasting(error)) => return Err(error),
                Err(Fault::NoRoute(cause) | Fault::Passing(cause, _)) => {
                    return Err(failed(
                        &cause,
                        "check the connection and run again, which goes on from there",
                    ));
                }
            }
            if self.has_its_checksum().map_err(|cause| Error::unwritable(self.path, cause))? {
                return Ok(());
            }
            self.restart()?;
            if !std::mem::take(&mut may_restart) {
                return Err(failed(
                    "what came has another checksum than the hub gives",
                    "check any proxy or mirror, and run again",
                ));
            }
            farthest = 0;
        }
    }
}

impl Hub {
    /// `blob` appears only once it is whole and checked. The caller holds its [`lock`].
    pub(super) fn download(
        &self,
        remote: &Remote,
        blob: &Path,
        observer: &dyn Observer,
    ) -> Result<()> {
        let path = &blob.with_extension("incomplete");
        let unwritable = |cause| Error::unwritable(path, cause);
        make_parent(path)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let mut file = file.map_err(unwritable)?;
        let done = file.seek(std::io::SeekFrom::End(0)).map_err(unwritable)?;
        let large = remote.size.filter(|&size| size >= LARGE);
        let mut download =
            Download { hub: self, remote, path, file, done, is_shown: large.is_some(), observer };
        if let Some(megabytes) = large.map(|size| size.div_ceil(1_000_000)) {
            let (Remote { model, file, .. }, cache) = (remote, self.cache.display());
            let notice =
                format!("Downloading {file} of {model} ({megabytes} MB), once, into {cache}");
            observer.note(Severity::Info, &Message::plain(notice));
            observer.during(Stage::Downloading, || download.complete())?;
        } else {
            download.complete()?;
        }
        drop(download);
        fs::rename(path, blob).map_err(unwritable)
    }
}

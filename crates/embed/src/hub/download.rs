//! What is asked of the hub's server.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use numeric::{ErrorKind, Message, Observer, Severity, Stage};
use sha2::{Digest, Sha256};
use staging::StagedFile;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, RequestBuilder};

use super::settings::Hub;
use crate::{Error, Result};

pub(super) const CONFIG: &str = "config.json";
/// A smaller file comes too fast to be worth a word.
const LARGE: u64 = 5_000_000;
const MOST_REDIRECTS: u32 = 10;

/// A file on the hub.
pub(super) struct Remote {
    model: String,
    file: String,
    url: String,
    /// SHA-256 for a large file, and Git's name for a small one.
    pub(super) hash: String,
    size: Option<u64>,
}

pub(super) fn is_hash(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

impl Hub {
    fn agent(&self, redirects: u32) -> Agent {
        let config = Agent::config_builder()
            // What the system trusts, so that a company's proxy works.
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("gasmap/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(self.patience))
            .timeout_connect(Some(self.patience))
            .timeout_per_read(Some(self.patience))
            .http_status_as_error(false)
            .max_redirects(redirects);
        let is_local = (self.endpoint.parse::<Uri>())
            .is_ok_and(|address| matches!(address.host(), Some("127.0.0.1" | "localhost")));
        if is_local { config.proxy(None) } else { config }.build().into()
    }

    /// `ureq` drops the token when it follows a redirect, so only the hub itself sees it.
    fn signed<T>(&self, request: RequestBuilder<T>) -> RequestBuilder<T> {
        let request = request.header("Accept-Encoding", "identity");
        match &self.token {
            Some(token) => request.header("Authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// The hub's own answer about a file, and the address that gave it.
    fn head(
        &self,
        model: &str,
        revision: &str,
        file: &str,
    ) -> Result<Option<(String, Response<Body>)>> {
        if self.is_offline {
            return Err(Error::new(
                ErrorKind::Unreadable,
                format!(
                    "{model}: the model's {file} is not in the cache, {}, and HF_HUB_OFFLINE forbids a download",
                    self.cache.display()
                ),
                "check that the name starts with its owner; run once without HF_HUB_OFFLINE, or give `model` a folder that holds the model",
            ));
        }
        let revision = revision.replace('/', "%2F");
        let mut url = format!("{}/{model}/resolve/{revision}/{file}", self.endpoint);
        for _ in 0..MOST_REDIRECTS {
            let response = self
                .signed(self.agent(0).head(&url))
                .call()
                .map_err(|cause| self.unreachable(model, cause))?;
            match (response.status().as_u16(), header(&response, "location")) {
                // A renamed model. Other redirects lead to a store that knows no revisions.
                (300..=399, Some(place)) if place.starts_with('/') => {
                    let host: Vec<&str> = self.endpoint.splitn(4, '/').take(3).collect();
                    url = host.join("/") + place;
                }
                (200..=399, _) => return Ok(Some((url, response))),
                (404, _) => return Ok(None),
                (401 | 403, _) => return Err(self.no_such_model(model)),
                _ => {
                    return Err(
                        self.unreachable(model, format!("it answers {}", response.status()))
                    );
                }
            }
        }
        Err(self.unreachable(model, "it redirects without end"))
    }

    pub(super) fn commit(&self, model: &str, revision: &str) -> Result<String> {
        let Some((_, response)) = self.head(model, revision, CONFIG)? else {
            let named =
                if revision == "main" { model.to_owned() } else { format!("{model}@{revision}") };
            return Err(self.no_such_model(&named));
        };
        let commit = header(&response, "x-repo-commit").filter(|commit| is_hash(commit, 40));
        commit.map(str::to_owned).ok_or_else(|| self.no_hub(model))
    }

    pub(super) fn look_up(&self, model: &str, commit: &str, file: &str) -> Result<Option<Remote>> {
        let Some((url, response)) = self.head(model, commit, file)? else { return Ok(None) };
        let tag = header(&response, "x-linked-etag").or_else(|| header(&response, "etag"));
        let hash = tag.unwrap_or_default().trim_start_matches("W/").trim_matches('"');
        if !is_hash(hash, 40) && !is_hash(hash, 64) {
            return Err(self.no_hub(model));
        }
        let own_size =
            header(&response, "content-length").filter(|_| response.status().is_success());
        let size =
            header(&response, "x-linked-size").or(own_size).and_then(|size| size.parse().ok());
        Ok(Some(Remote { model: model.into(), file: file.into(), url, hash: hash.into(), size }))
    }

    /// `path` appears only once it is whole and checked.
    pub(super) fn download(
        &self,
        remote: &Remote,
        path: &Path,
        observer: &dyn Observer,
    ) -> Result<()> {
        let Some(size) = remote.size.filter(|&size| size >= LARGE) else {
            return self.copy(remote, path, |_| Ok(observer.check()?));
        };
        let Remote { model, file, .. } = remote;
        let (megabytes, cache) = (size.div_ceil(1_000_000), self.cache.display());
        let notice = format!("Downloading {file} of {model} ({megabytes} MB), once, into {cache}");
        observer.note(Severity::Info, &Message::plain(notice));
        observer.during(Stage::Downloading, || {
            self.copy(remote, path, |done| {
                observer.progress(done as f64 / size as f64);
                Ok(observer.check()?)
            })
        })
    }

    fn copy(&self, remote: &Remote, path: &Path, report: impl Fn(u64) -> Result<()>) -> Result<()> {
        let Remote { model, file, .. } = remote;
        let failed = |cause: &dyn Display| {
            Error::new(
                ErrorKind::Unreadable,
                format!("{model}: the download of {file} from {} failed: {cause}", self.endpoint),
                "check the connection and run again: nothing of that file was kept",
            )
        };
        let request = self.signed(self.agent(MOST_REDIRECTS).get(&remote.url));
        let response = request.call().map_err(|cause| failed(&cause))?;
        if !response.status().is_success() {
            return Err(failed(&format!("the server answers {}", response.status())));
        }
        let mut body = response.into_body().into_reader();
        let mut staged = StagedFile::open(path)?;
        let (mut digest, mut done, mut block) = (Sha256::new(), 0, vec![0; 1 << 16]);
        loop {
            let count = body
                .read(&mut block)
                .map_err(|cause| failed(&format!("it broke off after {done} bytes ({cause})")))?;
            if count == 0 {
                break;
            }
            digest.update(&block[..count]);
            staged.append(&mut |out| out.write_all(&block[..count]))?;
            done += count as u64;
            report(done)?;
        }
        if let Some(size) = remote.size.filter(|&size| size != done) {
            return Err(failed(&format!("{done} bytes came, of {size}")));
        }
        if remote.hash.len() == 64 && hex::encode(digest.finalize()) != remote.hash {
            return Err(failed(&"what came has another checksum than the hub gives"));
        }
        staged.commit()?;
        Ok(())
    }

    pub(super) fn no_such_model(&self, model: &str) -> Error {
        Error::new(
            ErrorKind::BadSetting,
            format!(
                "{model}: there is no such folder, and {} has no such model that you may read",
                self.endpoint
            ),
            "check `model`: a name on the hub starts with its owner, as in \
             sentence-transformers/all-MiniLM-L6-v2, and a private or gated model needs HF_TOKEN",
        )
    }

    fn no_hub(&self, model: &str) -> Error {
        self.unreachable(
            model,
            "what answers there is no model hub, but perhaps a page to log in on",
        )
    }

    fn unreachable(&self, model: &str, cause: impl Display) -> Error {
        Error::new(
            ErrorKind::Unreadable,
            format!(
                "{model}: the model is not in the cache, {}, and {} cannot be reached: {cause}",
                self.cache.display(),
                self.endpoint
            ),
            "connect for one run, or give `model` a folder that holds the model",
        )
    }
}

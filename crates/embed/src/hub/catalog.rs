//! What the hub says of a model's revisions and files.

use numeric::Observer;
use serde::Deserialize;
use ureq::Body;
use ureq::http::Response;

use super::server::{Attempt, Fault, header, persist};
use super::settings::Hub;

pub(super) const CONFIG: &str = "config.json";

/// A file on the hub.
pub(super) struct Remote {
    pub(super) model: String,
    pub(super) file: String,
    pub(super) url: String,
    /// SHA-256 for a large file, and Git's name for a small one.
    pub(super) hash: String,
    pub(super) size: Option<u64>,
}

pub(super) enum Entry {
    There(Remote),
    /// The hub itself says so.
    Absent,
    /// Only a bare 404 says so, again and again, as a mirror or a broken proxy may give it.
    Unanswered,
}

pub(super) fn is_hash(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn no_hub() -> Fault {
    Fault::NoRoute("what answers there is no model hub, but perhaps a page to log in on".into())
}

impl Hub {
    /// The hub's answer about a file, and its address. If the file is missing, whether that is sure.
    fn head(
        &self,
        (model, revision, file): (&str, &str, &str),
        observer: &dyn Observer,
    ) -> Attempt<Result<(String, Response<Body>), bool>> {
        if self.is_offline {
            return Err(Fault::NoRoute(String::new()));
        }
        let url =
            format!("{}/{model}/resolve/{}/{file}", self.endpoint, revision.replace('/', "%2F"));
        let mut doubts = 0;
        persist(observer, || {
            let (url, response) = self.ask(("HEAD", 0), url.clone(), model, observer)?;
            if response.status() != 404 {
                return Ok(Ok((url, response)));
            }
            let is_listed = match header(&response, "x-error-code") {
                Some("EntryNotFound") => return Ok(Err(true)),
                Some(_) => return Err(self.no_such_revision(model, revision).into()),
                None => self.lists(model, revision, file, observer),
            };
            doubts += 1;
            match is_listed {
                Some(false) => Ok(Err(true)),
                None if doubts > 2 => Ok(Err(false)),
                _ => {
                    Err(Fault::Passing(format!("it answers 404 for {file}, which it lists"), None))
                }
            }
        })
    }

    /// Whether a revision's list of files has this one, if there is a whole list.
    fn lists(
        &self,
        model: &str,
        revision: &str,
        file: &str,
        observer: &dyn Observer,
    ) -> Option<bool> {
        #[derive(Deserialize)]
        struct Listed {
            path: String,
        }
        let url = format!("{}/api/models/{model}/tree/{revision}?recursive=true", self.endpoint);
        let (_, response) = self.ask(("GET", 0), url, model, observer).ok()?;
        let has_more = header(&response, "link").is_some();
        let listed: Vec<Listed> =
            serde_json::from_slice(&response.into_body().read_to_vec().ok()?).ok()?;
        let is_listed = listed.iter().any(|own| own.path == file);
        (is_listed || !has_more).then_some(is_listed)
    }

    pub(super) fn no_such_revision(&self, model: &str, revision: &str) -> crate::Error {
        self.no_such_model(&if revision == "main" {
            model.to_owned()
        } else {
            format!("{model}@{revision}")
        })
    }

    pub(super) fn commit(
        &self,
        model: &str,
        revision: &str,
        observer: &dyn Observer,
    ) -> Attempt<String> {
        let found = self.head((model, revision, CONFIG), observer)?;
        let (_, response) = found.map_err(|_| self.no_such_revision(model, revision))?;
        let commit = header(&response, "x-repo-commit").filter(|commit| is_hash(commit, 40));
        commit.map(str::to_owned).ok_or_else(no_hub)
    }

    pub(super) fn look_up(
        &self,
        model: &str,
        commit: &str,
        file: &str,
        observer: &dyn Observer,
    ) -> Attempt<Entry> {
        let (url, response) = match self.head((model, commit, file), observer)? {
            Ok(found) => found,
            // Every model has this file, so it is the revision that is missing.
            Err(_) if file == CONFIG => return Err(self.no_such_revision(model, commit).into()),
            Err(is_sure) => return Ok(if is_sure { Entry::Absent } else { Entry::Unanswered }),
        };
        let tag = header(&response, "x-linked-etag").or_else(|| header(&response, "etag"));
        let hash = tag.unwrap_or_default().trim_start_matches("W/").trim_matches('"');
        if !is_hash(hash, 40) && !is_hash(hash, 64) {
            return Err(no_hub());
        }
        let own_size =
            header(&response, "content-length").filter(|_| response.status().is_success());
        let size =
            header(&response, "x-linked-size").or(own_size).and_then(|size| size.parse().ok());
        Ok(Entry::There(Remote {
            model: model.into(),
            file: file.into(),
            url,
            hash: hash.into(),
            size,
        }))
    }
}

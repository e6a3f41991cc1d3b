//! Requests to the hub's server, which are made again while their failure may pass.

use std::time::{Duration, Instant};

use numeric::{ErrorKind, Message, Observer, Severity};
use ureq::http::{Request, Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::settings::Hub;
use crate::{Error, Result};

const MOST_REDIRECTS: usize = 10;
const RETRIES: u32 = 5;
/// It doubles with each retry, unless the server names its own.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// The hub counts requests by five minutes.
const LONGEST_PAUSE_SECONDS: u64 = 300;

/// Why one attempt failed.
pub(super) enum Fault {
    /// No connection could be made, as on a machine without a network.
    NoRoute(String),
    /// With how long the server asks to wait.
    Passing(String, Option<Duration>),
    Lasting(Error),
}

impl<E: Into<Error>> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Lasting(error.into())
    }
}

pub(super) type Attempt<T> = std::result::Result<T, Fault>;

pub(super) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The scheme, host and port.
fn origin(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(end, _)| &url[..end])
}

pub(super) fn pause(length: Duration, observer: &dyn Observer) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < length {
        observer.check()?;
        std::thread::sleep(length.min(Duration::from_millis(50)));
    }
    Ok(())
}

/// Gives the first success, or the last fault.
pub(super) fn persist<T>(
    observer: &dyn Observer,
    mut attempt: impl FnMut() -> Attempt<T>,
) -> Attempt<T> {
    for retry in 0..RETRIES {
        observer.check()?;
        let asked = match attempt() {
            Err(Fault::NoRoute(_)) if retry < 2 => None,
            Err(Fault::Passing(_, asked)) => asked,
            outcome => return outcome,
        };
        if let Some(seconds @ 5..) = asked.map(|asked| asked.as_secs()) {
            let notice = format!("The hub is busy, and asks to wait {seconds} s");
            observer.note(Severity::Info, &Message::plain(notice));
        }
        pause(asked.unwrap_or(FIRST_PAUSE * (1 << retry)), observer)?;
    }
    attempt()
}

impl Hub {
    fn send(&self, method: &str, url: &str, from: u64) -> Attempt<Response<Body>> {
        let address = url.parse::<Uri>().map_err(|cause| Fault::NoRoute(cause.to_string()))?;
        let config = Agent::config_builder()
            // What the system trusts, so that a company's proxy works.
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("gasmap/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(self.patience))
            .timeout_connect(Some(self.patience))
            .timeout_per_read(Some(self.patience))
            .proxy(self.proxy_for(&address)?)
            .http_status_as_error(false)
            .max_redirects(0);
        let mut request =
            Request::builder().method(method).uri(address).header("Accept-Encoding", "identity");
        // Only the hub itself sees the token.
        if let Some(token) =
            self.token.borrow().as_ref().filter(|_| origin(url) == origin(&self.endpoint))
        {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        if from > 0 {
            request = request.header("Range", format!("bytes={from}-"));
        }
        let sent = request
            .body(())
            .map_err(Into::into)
            .and_then(|own| Agent::from(config.build()).run(own));
        sent.map_err(|cause| {
            use std::io::ErrorKind::{
                BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof,
            };
            let was_connected = match &cause {
                ureq::Error::Io(cause) => {
                    matches!(
                        cause.kind(),
                        BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
                    )
                }
                ureq::Error::Timeout(when) => {
                    !matches!(when, ureq::Timeout::Resolve | ureq::Timeout::Connect)
                }
                other => matches!(other, ureq::Error::Protocol(_)),
            };
            if was_connected {
                Fault::Passing(cause.to_string(), None)
            } else {
                Fault::NoRoute(cause.to_string())
            }
        })
    }

    /// One request about `model`, with its redirects. It gives a success or a 404, and the address that gave it.
    /// `HEAD` stops where the hub points to its store, which knows no revisions.
    pub(super) fn ask(
        &self,
        (method, from): (&str, u64),
        mut url: String,
        model: &str,
        observer: &dyn Observer,
    ) -> Attempt<(String, Response<Body>)> {
        let (mut rejected, mut is_in_store) = (false, false);
        for _ in 0..MOST_REDIRECTS {
            let response = self.send(method, &url, from)?;
            let (status, is_described) =
                (response.status(), header(&response, "x-linked-etag").is_some());
            match (status.as_u16(), header(&response, "location")) {
                (300..=399, Some(place)) if place.starts_with('/') => {
                    url = format!("{}{place}", origin(&url))
                }
                (300..=399, Some(place)) if method != "HEAD" || !is_described => {
                    (url, is_in_store) = (place.to_owned(), is_described);
                }
                (200..=399 | 404, _) => {
                    if rejected {
                        let warning = Message::plain(
                            "the hub rejects your token, so this public model is fetched without it",
                        );
                        observer.note(
                            Severity::Warning,
                            &warning.with_remedy("renew HF_TOKEN, or log in again"),
                        );
                    }
                    return Ok((url, response));
                }
                (401, _) if !is_in_store && self.token.take().is_some() => rejected = true,
                (401 | 403, _) if !is_in_store => {
                    let is_gated = header(&response, "x-error-code") == Some("GatedRepo");
                    return Err(self.refusal(model, rejected, is_gated).into());
                }
                _ => {
                    let seconds = header(&response, "retry-after")
                        .or_else(|| header(&response, "ratelimit")?.rsplit("t=").next())
                        .and_then(|seconds| seconds.trim().parse::<u64>().ok());
                    let asked =
                        seconds.map(|own| Duration::from_secs(own.min(LONGEST_PAUSE_SECONDS)));
                    return Err(Fault::Passing(format!("it answers {status}"), asked));
                }
            }
        }
        Err(self.unreachable(model, Fault::NoRoute("it redirects without end".into())).into())
    }

    fn refusal(&self, model: &str, is_rejected: bool, is_gated: bool) -> Error {
        let (problem, remedy) = match (is_rejected, is_gated) {
            (true, _) => (
                "rejects your token, which may have expired, and has no public model of this name",
                "renew HF_TOKEN or log in again, and check `model`",
            ),
            (_, true) => (
                "gives this model only to those who have accepted its terms",
                "accept them on the model's page, and set HF_TOKEN",
            ),
            _ => return self.no_such_model(model),
        };
        Error::new(ErrorKind::BadSetting, format!("{model}: {} {problem}", self.endpoint), remedy)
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

    pub(super) fn unreachable(&self, model: &str, fault: Fault) -> Error {
        let cause = match fault {
            Fault::Lasting(error) => return error,
            Fault::NoRoute(cause) | Fault::Passing(cause, _) => cause,
        };
        let (cache, endpoint) = (self.cache.display(), &self.endpoint);
        let (problem, remedy) = match self.is_offline {
            true => (
                "HF_HUB_OFFLINE forbids a download".to_owned(),
                "run once without HF_HUB_OFFLINE, or give `model` a folder that holds the model",
            ),
            false => (
                format!("{endpoint} cannot be reached: {cause}"),
                "connect for one run, or give `model` a folder that holds the model",
            ),
        };
        let problem = format!("{model}: the model is not in the cache, {cache}, and {problem}");
        Error::new(ErrorKind::Unreadable, problem, remedy)
    }
}

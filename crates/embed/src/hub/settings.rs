//! The hub's settings, from the environment.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use numeric::ErrorKind;
use ureq::Proxy;
use ureq::http::Uri;

use crate::{Error, Result};

/// Where models come from, and where they are kept.
#[derive(Clone)]
pub struct Hub {
    pub(super) cache: PathBuf,
    pub(super) endpoint: String,
    /// It is dropped once the hub rejects it.
    pub(super) token: RefCell<Option<String>>,
    pub(super) is_offline: bool,
    /// How long the server may be silent.
    pub(super) patience: Duration,
    /// For HTTP and for HTTPS.
    proxies: [Option<String>; 2],
    no_proxy: String,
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
        let in_any_case = |name: &str| variable(&name.to_lowercase()).or_else(|| variable(name));
        Self {
            proxies: ["HTTP_PROXY", "HTTPS_PROXY"]
                .map(|name| in_any_case(name).or_else(|| in_any_case("ALL_PROXY"))),
            no_proxy: in_any_case("NO_PROXY").unwrap_or_default(),
            cache: (path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE")))
                .unwrap_or_else(|| home.join("hub")),
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token: token
                .filter(|token| !token.is_empty() && !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
                .into(),
            is_offline: is_set("HF_HUB_OFFLINE") || is_set("TRANSFORMERS_OFFLINE"),
            patience: Duration::from_secs(seconds.unwrap_or(30u64).clamp(1, 86_400)),
        }
    }

    /// `ureq`'s own choice would put `ALL_PROXY` first, and heed no scheme.
    pub(super) fn proxy_for(&self, address: &Uri) -> Result<Option<Proxy>> {
        let is_local = matches!(address.host(), Some("127.0.0.1" | "localhost" | "[::1]"));
        let named = &self.proxies[usize::from(address.scheme_str() == Some("https"))];
        let Some(named) = named.as_ref().filter(|_| !is_local) else { return Ok(None) };
        let built = Proxy::new(named).and_then(|own| {
            let mut proxy = Proxy::builder(own.protocol()).host(own.host()).port(own.port());
            proxy = own.username().into_iter().fold(proxy, |proxy, name| proxy.username(name));
            proxy = own.password().into_iter().fold(proxy, |proxy, word| proxy.password(word));
            let hosts = self.no_proxy.split(',').map(str::trim).filter(|host| !host.is_empty());
            hosts.fold(proxy, |proxy, host| proxy.no_proxy(host)).build()
        });
        // Its address may hold a password, and so is not shown.
        let bad = |_| {
            Error::new(
                ErrorKind::BadSetting,
                "the proxy has no valid address",
                "check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY",
            )
        };
        let proxy = built.map_err(bad)?;
        Ok((!proxy.is_no_proxy(address)).then_some(proxy))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schemes_own_proxy_comes_before_the_general_one() {
        let variables = [
            ("ALL_PROXY", "http://all.test:1"),
            ("https_proxy", "http://ann:x@secure.test:2"),
            ("NO_PROXY", "a.test, .b.test"),
        ];
        let hub = Hub::from_variables(|name| {
            variables.iter().find(|own| own.0 == name).map(|own| own.1.into())
        });
        let port = |url: &str| hub.proxy_for(&url.parse().unwrap()).unwrap().map(|own| own.port());
        let urls =
            ["https://hub.test", "http://hub.test", "https://hub.b.test", "http://localhost"];
        assert_eq!(urls.map(port), [Some(2), Some(1), None, None]);
    }
}

//! A model service on the network: its address, its API and the key that may go there.

use std::fmt;
use std::net::Ipv4Addr;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use url::{Host, Url};

use super::environment::Environment;

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub api: Api,
    pub url: Url,
    pub key: Option<Key>,
    /// The variable that names a proxy for it, so that an error can say so.
    pub proxy_variable: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    Anthropic,
    OpenAi,
    Ollama,
}

/// An API key, which `Debug` does not show.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Key(pub(super) String);

impl Endpoint {
    pub fn new(
        api: Api,
        url: Option<String>,
        key: Option<Key>,
        environment: &Environment,
    ) -> Result<Self> {
        let url = Url::parse(url.as_deref().unwrap_or(api.default_url()))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .context("`base_url` must be an address that starts with http:// or https://")?;
        let mut endpoint = Self { api, url, key, proxy_variable: None };
        if !is_local(&endpoint.url) {
            let names = [format!("{}_proxy", endpoint.url.scheme()), "all_proxy".to_owned()];
            let mut names = names.into_iter().flat_map(|name| [name.to_uppercase(), name]);
            endpoint.proxy_variable = names.find(|name| environment.get(name).is_some());
        }
        if endpoint.key.is_none() && endpoint.is_vendors_own() {
            let (_, variable) = api.vendor();
            let Some(key) = environment.get(variable) else {
                bail!("it needs a key: set {variable}, VOICEGATE_API_KEY or `api_key`");
            };
            endpoint.key = Some(Key(key.to_owned()));
        }
        let is_typable = |key: &Key| key.0.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        ensure!(
            endpoint.key.as_ref().is_none_or(is_typable),
            "the key holds a line break or a character outside ASCII; paste it again"
        );
        Ok(endpoint)
    }

    pub fn is_vendors_own(&self) -> bool {
        self.url.origin().ascii_serialization() == self.api.vendor().0
    }
}

/// Whether it is on this machine or its network, where no proxy could reach it.
pub fn is_local(url: &Url) -> bool {
    // Private networks such as Tailscale's use 100.64.0.0/10.
    let is_shared = |address: Ipv4Addr| matches!(address.octets(), [100, 64..128, ..]);
    match url.host() {
        Some(Host::Ipv4(it)) => {
            it.is_loopback()
                || it.is_unspecified()
                || it.is_private()
                || it.is_link_local()
                || is_shared(it)
        }
        Some(Host::Ipv6(it)) => {
            it.is_loopback() || it.is_unique_local() || it.is_unicast_link_local()
        }
        Some(Host::Domain(name)) => {
            let endings = [".local", ".localhost", ".lan", ".home.arpa"];
            !name.contains('.') || endings.iter().any(|ending| name.ends_with(ending))
        }
        None => false,
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = self.url.origin().ascii_serialization();
        write!(formatter, "{origin}{}", self.url.path().trim_end_matches('/'))
    }
}

impl Api {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Anthropic, Self::OpenAi, Self::Ollama].into_iter().find(|api| api.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
            Self::Ollama => "ollama",
        }
    }

    pub fn default_url(self) -> &'static str {
        match self {
            Self::Anthropic => "https://api.anthropic.com",
            Self::OpenAi => "https://api.openai.com/v1",
            Self::Ollama => "http://127.0.0.1:11434",
        }
    }

    /// The vendor's own origin, and the key variable that may go there and nowhere else.
    fn vendor(self) -> (&'static str, &'static str) {
        match self {
            Self::Anthropic => ("https://api.anthropic.com", "ANTHROPIC_API_KEY"),
            Self::OpenAi => ("https://api.openai.com", "OPENAI_API_KEY"),
            Self::Ollama => ("https://ollama.com", "OLLAMA_API_KEY"),
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("[key]")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_service_beyond_the_local_network_is_reached_through_a_proxy() {
        let environment = Environment::from_iter([("all_proxy", "socks5h://127.0.0.1:1")]);
        let proxy = |host: &str| {
            let url = Some(format!("http://{host}:8080"));
            Endpoint::new(Api::OpenAi, url, None, &environment).unwrap().proxy_variable
        };
        for host in [
            "localhost",
            "[::1]",
            "192.168.1.20",
            "100.100.1.1",
            "[fd00::1]",
            "studio",
            "mac.local",
        ] {
            assert_eq!(proxy(host), None, "{host}");
        }
        for host in ["models.example", "203.0.113.7", "local.example"] {
            assert_eq!(proxy(host).as_deref(), Some("all_proxy"), "{host}");
        }
    }
}

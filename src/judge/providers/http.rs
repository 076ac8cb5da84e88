//! One JSON POST, with a time-out, retries, a cap on the reply and no redirects.

use std::net::IpAddr;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, StatusCode, Url, redirect};
use serde_json::Value;

use super::{LONGEST_REPLY, oversize, timed_out};
use crate::judge::JudgeSettings;
use crate::judge::settings::{Api, Endpoint};

const BACK_OFF: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1500)];
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// Builds its client on the first call, as TLS set-up reads the system's certificates.
#[derive(Default)]
pub struct Http(OnceLock<reqwest::Result<Client>>);

pub struct Server<'a> {
    client: &'a Client,
    pub endpoint: &'a Endpoint,
    pub settings: &'a JudgeSettings,
}

struct Response {
    status: StatusCode,
    retry_after: Option<Duration>,
    body: Vec<u8>,
}

impl Http {
    pub fn server<'a>(
        &'a self,
        endpoint: &'a Endpoint,
        settings: &'a JudgeSettings,
    ) -> Result<Server<'a>> {
        match self.0.get_or_init(|| client_for(&endpoint.url)) {
            Ok(client) => Ok(Server { client, endpoint, settings }),
            Err(error) => bail!("cannot set up the connection: {}", root_cause(error)),
        }
    }
}

fn client_for(url: &Url) -> reqwest::Result<Client> {
    // This fails only when a provider is installed already.
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but needs no CMake to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("voicegate/", env!("CARGO_PKG_VERSION")))
        // A redirect would carry the draft, and some key headers, to another host.
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT);
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
        builder = builder.no_proxy();
        if url.scheme() == "http" {
            // A local model must work on a machine with no certificates.
            builder = builder.tls_certs_only([]);
        }
    }
    builder.build()
}

impl Server<'_> {
    /// The base URL's path, with no slash at its end.
    pub fn base_path(&self) -> &str {
        self.endpoint.url.path().trim_end_matches('/')
    }

    pub async fn post(&self, path: &str, body: &Value) -> Result<Value> {
        let mut url = self.endpoint.url.clone();
        url.set_path(path);
        let mut back_off = BACK_OFF.into_iter();
        loop {
            let attempt = self.attempt(self.request(url.clone()).json(body));
            let response = tokio::time::timeout(self.settings.timeout, attempt)
                .await
                .map_err(|_| timed_out(self.settings))??;
            if response.status.is_success() {
                return serde_json::from_slice(&response.body).with_context(|| {
                    format!("{} did not reply in JSON; check `base_url`", self.endpoint)
                });
            }
            let is_transient = matches!(response.status.as_u16(), 408 | 409 | 429 | 500..);
            match back_off.next().map(|pause| response.retry_after.unwrap_or(pause)) {
                Some(wait) if is_transient && wait <= LONGEST_WAIT => {
                    tokio::time::sleep(wait).await
                }
                _ => return Err(self.failure(&response)),
            }
        }
    }

    fn request(&self, url: Url) -> RequestBuilder {
        let mut request = self.client.post(url);
        let is_anthropic = self.endpoint.api == Api::Anthropic;
        if is_anthropic {
            request = request.header("anthropic-version", "2023-06-01");
        }
        match &self.endpoint.key {
            Some(key) if is_anthropic => request.header("x-api-key", &key.0),
            Some(key) => request.bearer_auth(&key.0),
            None => request,
        }
    }

    async fn attempt(&self, request: RequestBuilder) -> Result<Response> {
        let broken = |error: reqwest::Error| {
            let what = if error.is_connect() { "cannot reach" } else { "lost the connection to" };
            anyhow!("{what} {}: {}", self.endpoint, root_cause(&error.without_url()))
        };
        let mut response = request.send().await.map_err(broken)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            if body.len() + chunk.len() > LONGEST_REPLY {
                return Err(oversize());
            }
            body.extend_from_slice(&chunk);
        }
        let retry_after = retry_after(response.headers());
        Ok(Response { status: response.status(), retry_after, body })
    }

    fn failure(&self, response: &Response) -> anyhow::Error {
        let json: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        let said = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]]
            .into_iter()
            .find_map(Value::as_str)
            .map_or_else(String::new, |message| format!(": {message}"));
        let advice = match (response.status.as_u16(), response.retry_after) {
            (300..=399, _) => {
                " (a redirect is never followed; set `base_url` to its target)".into()
            }
            (401 | 403, _) => " (check the API key)".into(),
            (404, _) => " (check `model` and `base_url`)".into(),
            (_, Some(wait)) => format!(" (try again in {} s)", wait.as_secs()),
            _ => String::new(),
        };
        anyhow!("{} answered HTTP {}{advice}{said}", self.endpoint, response.status.as_u16())
    }
}

/// The header holds either seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
    Some(date.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
}

fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let wait = |value: &str| {
            retry_after(&HeaderMap::from_iter([(RETRY_AFTER, value.parse().unwrap())]))
        };
        assert_eq!(wait("7"), Some(Duration::from_secs(7)));
        assert_eq!(wait("Wed, 21 Oct 2015 07:28:00 GMT"), Some(Duration::ZERO));
        assert_eq!((wait("-1"), wait("soon")), (None, None));
    }
}

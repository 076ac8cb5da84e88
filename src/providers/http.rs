//! One JSON request, with a time-out, retries, a cap on the reply and no redirects.

use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{Client, ClientBuilder, RequestBuilder, redirect};
use serde_json::Value;
use url::Url;

use super::{LONGEST_REPLY, oversize, timed_out};
use crate::judge::Question;
use crate::providers::JudgeSettings;
use crate::providers::endpoint::{Api, Endpoint, is_local};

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
    status: u16,
    retry_after: Option<Duration>,
    /// Null if it is not JSON.
    body: Value,
}

/// A request that the server turned down.
#[derive(Debug)]
pub struct Rejection {
    pub status: u16,
    /// The server's own words.
    pub cause: String,
    message: String,
}

impl Http {
    pub fn server<'a>(
        &'a self,
        endpoint: &'a Endpoint,
        settings: &'a JudgeSettings,
    ) -> Result<Server<'a>> {
        match self.0.get_or_init(|| client_for(endpoint)) {
            Ok(client) => Ok(Server { client, endpoint, settings }),
            Err(error) => bail!("cannot set up the connection: {}", root_cause(error)),
        }
    }
}

fn client_for(endpoint: &Endpoint) -> reqwest::Result<Client> {
    // A redirect would carry the draft, and some key headers, to another host.
    client_builder(&endpoint.url).redirect(redirect::Policy::none()).build()
}

pub fn client_builder(url: &Url) -> ClientBuilder {
    // This fails only when a provider is installed already.
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but needs no CMake to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("voicegate/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT);
    if is_local(url) {
        builder = builder.no_proxy();
        if url.scheme() == "http" {
            // A local model must work on a machine with no certificates.
            builder = builder.tls_certs_only([]);
        }
    }
    builder
}

impl Server<'_> {
    /// The base URL's path, with no slash at its end.
    pub fn base_path(&self) -> &str {
        self.endpoint.url.path().trim_end_matches('/')
    }

    /// The system prompt. Only the two vendors can be relied on to enforce a schema.
    pub fn instructions(&self, question: &Question) -> String {
        if self.endpoint.is_vendors_own() && self.endpoint.api != Api::Ollama {
            question.instructions.clone()
        } else {
            question.instructions_with_schema()
        }
    }

    pub async fn get(&self, path: &str, query: Option<&str>) -> Result<Value> {
        const PATIENCE: Duration = Duration::from_secs(20);
        let mut url = self.endpoint.url.clone();
        url.set_path(path);
        url.set_query(query.or(self.endpoint.url.query()));
        self.send(|| self.client.get(url.clone()).timeout(PATIENCE), |_| false).await
    }

    /// `is_to_repeat` picks out a successful reply that asks for another try.
    pub async fn post(
        &self,
        path: &str,
        body: &Value,
        is_to_repeat: fn(&Value) -> bool,
    ) -> Result<Value> {
        let mut url = self.endpoint.url.clone();
        url.set_path(path);
        self.send(|| self.client.post(url.clone()).json(body), is_to_repeat).await
    }

    async fn send(
        &self,
        request: impl Fn() -> RequestBuilder,
        is_to_repeat: fn(&Value) -> bool,
    ) -> Result<Value> {
        let mut back_off = BACK_OFF.into_iter();
        loop {
            let attempt = self.attempt(self.authorized(request()));
            let response = tokio::time::timeout(self.settings.timeout, attempt)
                .await
                .map_err(|_| timed_out(self.settings))??;
            let is_transient =
                matches!(response.status, 408 | 409 | 429 | 500..) || is_to_repeat(&response.body);
            match back_off.next().map(|pause| response.retry_after.unwrap_or(pause)) {
                Some(wait) if is_transient && wait <= LONGEST_WAIT => {
                    tokio::time::sleep(wait).await
                }
                _ => return self.body_of(response),
            }
        }
    }

    fn authorized(&self, mut request: RequestBuilder) -> RequestBuilder {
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
            let cause = root_cause(&error.without_url());
            anyhow!("{what} {}: {cause}{}", self.endpoint, self.proxy_advice())
        };
        let mut response = request.send().await.map_err(broken)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            if bytes.len() + chunk.len() > LONGEST_REPLY {
                return Err(oversize());
            }
            bytes.extend_from_slice(&chunk);
        }
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        // A gateway that has begun to answer can give the real status only in the body.
        let inner = error_in(&body).and_then(|error| error["code"].as_u64());
        let status = match inner {
            Some(code @ 400..600) if response.status().is_success() => code as u16,
            _ => response.status().as_u16(),
        };
        Ok(Response { status, retry_after: retry_after(response.headers()), body })
    }

    fn body_of(&self, response: Response) -> Result<Value> {
        let Response { status, retry_after, body } = response;
        let (endpoint, cause) = (self.endpoint, cause_in(&body));
        let advice = match (status, retry_after) {
            (200..300, _) if body.is_null() => {
                bail!("{endpoint} did not reply in JSON; check `base_url`")
            }
            (200..300, _) if error_in(&body).is_some() => {
                bail!("the server reported an error: {cause}")
            }
            (200..300, _) => return Ok(body),
            (300..=399, _) => {
                " (a redirect is never followed; set `base_url` to its target)".into()
            }
            (401 | 403, _) => " (check the API key)".into(),
            (404, _) => {
                " (check `model` and `base_url`; `voicegate doctor` lists the models)".into()
            }
            (_, Some(wait)) => format!(" (try again in {} s)", wait.as_secs()),
            (407 | 502..=504, _) => self.proxy_advice(),
            _ => String::new(),
        };
        let colon = if cause.is_empty() { "" } else { ": " };
        let message = format!("{endpoint} answered HTTP {status}{advice}{colon}{cause}");
        Err(Rejection { status, cause, message }.into())
    }

    fn proxy_advice(&self) -> String {
        match &self.endpoint.proxy_variable {
            Some(name) => format!(" (check the proxy in {name}, or list the host in NO_PROXY)"),
            None => String::new(),
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Rejection {}

/// Gemini wraps its error in a list, and OpenRouter may put it into the choice.
fn error_in(body: &Value) -> Option<&Value> {
    let places = [&body["error"], &body[0]["error"], &body["choices"][0]["error"]];
    places
        .into_iter()
        .find(|error| error.is_object() || error.as_str().is_some_and(|it| !it.is_empty()))
}

fn cause_in(body: &Value) -> String {
    let error = error_in(body).unwrap_or(body);
    let said = [&error["message"], error, &error["detail"]].into_iter().find_map(Value::as_str);
    // OpenRouter's own message says only that the provider behind it failed.
    match (said.unwrap_or_default(), &error["metadata"]["raw"]) {
        (said, Value::Null) => said.to_owned(),
        (said, Value::String(raw)) => format!("{said}: {raw}"),
        (said, raw) => format!("{said}: {raw}"),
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

pub fn root_cause(mut error: &dyn std::error::Error) -> String {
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

//! Files and their URIs.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use dashmap::DashMap;
use regex::bytes::Regex;
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;
use url::Url;

use crate::operations::links::strict_uri;

/// The protocol library's own conversion ignores the scheme, and garbles `file://server/share`.
pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_str()).ok()?;
    if url.scheme() == "file" { url.to_file_path().ok() } else { None }
}

/// The URI of an absolute path.
pub fn of_file(path: &Path) -> Option<Uri> {
    strict_uri(Url::from_file_path(path).ok()?.as_str()).parse().ok()
}

/// The client's own spelling of each URI that had to be escaped. Helix, for one, leaves brackets
/// raw, which the protocol library refuses, and knows a document by no other spelling.
static SPELLINGS: LazyLock<DashMap<String, String>> = LazyLock::new(DashMap::new);

/// Escapes the URIs in a message from the client, if any needs it.
pub fn escape_incoming(json: Vec<u8>) -> Vec<u8> {
    static LOOSE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)"(file|untitled):[^"]*[\[\]{}<>|^` \\\x80-\xff]"#).unwrap()
    });
    if !LOOSE.is_match(&json) {
        return json;
    }
    respelled(json, &|uri| {
        let strict = uri.parse::<Uri>().is_err().then(|| strict_uri(uri))?;
        SPELLINGS.insert(strict.clone(), uri.to_owned());
        Some(strict)
    })
}

pub fn has_own_spellings() -> bool {
    !SPELLINGS.is_empty()
}

/// Spells the URIs in a message to the client as the client does.
pub fn restore_outgoing(json: Vec<u8>) -> Vec<u8> {
    respelled(json, &|uri| SPELLINGS.get(uri).map(|own| own.clone()))
}

type Respell<'a> = &'a dyn Fn(&str) -> Option<String>;

fn respelled(json: Vec<u8>, respell: Respell) -> Vec<u8> {
    let Ok(mut message) = serde_json::from_slice(&json) else { return json };
    visit(&mut message, false, respell);
    message.to_string().into_bytes()
}

/// Only fields that hold URIs are changed, as a draft's text may be one too.
fn visit(value: &mut Value, may_be_uri: bool, respell: Respell) {
    match value {
        Value::String(text)
            if may_be_uri && (text.starts_with("file:") || text.starts_with("untitled:")) =>
        {
            if let Some(other) = respell(text) {
                *text = other;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| visit(it, may_be_uri, respell)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if let ("changes", Value::Object(by_uri)) = (name.as_str(), &mut *field) {
                    let edits = std::mem::take(by_uri).into_iter();
                    by_uri.extend(edits.map(|(uri, edits)| (respell(&uri).unwrap_or(uri), edits)));
                }
                visit(field, matches!(name.as_str(), "uri" | "rootUri" | "arguments"), respell);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str) -> Option<PathBuf> {
        file_path(&uri.parse().unwrap())
    }

    #[test]
    fn a_share_on_another_machine_is_no_local_path() {
        let share = cfg!(windows).then(|| PathBuf::from(r"\\server\share\a b.md"));
        assert_eq!(path("file://server/share/a%20b.md"), share);
        assert_eq!(path("untitled:/a.md"), None);
    }

    #[test]
    fn a_path_survives_the_way_through_its_uri() {
        let file = std::env::temp_dir().join("[draft] 50% ^ä#1.md");
        assert_eq!(file_path(&of_file(&file).unwrap()), Some(file));
    }
}

//! The page's front end: a call in JSON comes in, one operation runs, and its result goes out.
//! The page holds every text and file, and hands over what a call needs.

#[cfg(target_family = "wasm")]
mod binding;
mod editing;
mod files;
mod jobs;
mod open_draft;
mod places;
mod protocol;
mod shelf;
#[cfg(test)]
mod tests;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::files::Files;
use self::open_draft::OpenDraft;
use self::protocol::*;
use crate::text::plain;
use crate::text::words::capitalized;

#[derive(Default)]
struct Desk {
    files: Files,
    /// The draft of the last call, so that a keystroke costs what it touched.
    open: Option<OpenDraft>,
    /// The file that came with this call.
    bytes: Vec<u8>,
}

/// Lists each call once, for the dispatch and for the page's types.
macro_rules! calls {
    ($($name:literal: $method:ident($params:ty) -> $result:ty;)*) => {
        #[derive(Deserialize)]
        #[serde(tag = "method", content = "params")]
        #[expect(non_camel_case_types, reason = "each is named as its method is")]
        enum Call {
            $(#[serde(rename = $name)] $method($params),)*
        }

        impl Desk {
            fn dispatch(&mut self, call: Call) -> Vec<u8> {
                match call {
                    $(Call::$method(params) => reply::<$result>(self.$method(params)),)*
                }
            }
        }

        #[cfg(test)]
        fn declare_calls(types: &mut tests::Types) -> Vec<(&'static str, String, String)> {
            vec![$(($name, types.declare::<$params>(), types.declare::<$result>()),)*]
        }
    };
}

calls! {
    "check": check(Draft) -> Checked;
    "explain": explain(Asked) -> Explained;
    "fixAll": fix_all(Draft) -> Fixed;
    "readAsScript": read_as_script(Draft) -> Vec<Change>;
    "voice": voice(Draft) -> Option<Voice>;
    "speech": speech(Draft) -> Option<Spoken>;
    "verify": verify(Versions) -> Compared;
    "audit": audit(Run) -> Step;
    "report": report(Draft) -> Option<Report>;
    "readDraft": read_draft(String) -> String;
    "readHtml": read_html(String) -> String;
    "placeOf": place_of(Dropped) -> Option<FileName>;
    "keep": keep(FileName) -> Option<String>;
    "forget": forget(FileName) -> ();
    "settings": settings(()) -> String;
    "learn": learn(()) -> Learned;
}

impl Desk {
    /// Gives `{"Ok": result}` or `{"Err": message}`.
    fn answer(&mut self, call: &[u8], bytes: Vec<u8>) -> Vec<u8> {
        self.bytes = bytes;
        match serde_json::from_slice(call) {
            Ok(call) => self.dispatch(call),
            Err(error) => reply::<()>(Err(error.into())),
        }
    }
}

fn reply<T: Serialize>(result: Result<T>) -> Vec<u8> {
    serde_json::to_vec(&result.map_err(|error| sentence(&error))).expect("plain data")
}

fn sentence(error: &anyhow::Error) -> String {
    let line = plain::line(&format!("{error:#}"));
    // A file's name keeps its case.
    let starts_with_name = line.split(' ').next().is_some_and(|word| word.contains('.'));
    let line = if starts_with_name { line } else { capitalized(&line) };
    format!("{}.", line.trim_end_matches('.'))
}

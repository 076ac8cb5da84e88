//! What ties an audit to the text that it is about. Each version is held to its own hash.

use super::hash::{hash_of_text, hash_of_version_1};
use super::record::Field;
use super::{Fingerprint, RUN_KEY};
use crate::document::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seal {
    Version1(u64),
    Version2(u64),
    Version3(Fingerprint),
}

/// Why an audit no longer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Text,
    Keys,
    Silenced,
    Reflection,
    Canon,
    /// It cannot be read.
    Format,
}

impl Seal {
    pub fn read(document: &Document) -> Option<Seal> {
        let run = document.value(RUN_KEY)?;
        let digits = |key: &str| run.get(key)?.text()?.strip_prefix("xxh3-");
        let hash = u64::from_str_radix(digits("hash")?, 16).ok()?;
        match run.get("version")?.text()? {
            "1" => Some(Seal::Version1(hash)),
            "2" => Some(Seal::Version2(hash)),
            "3" => {
                let parts =
                    digits("grounds")?.split('-').map(|it| u32::from_str_radix(it, 16).ok());
                let [keys, silenced, reflection, canon] =
                    parts.collect::<Option<Vec<u32>>>()?.try_into().ok()?;
                Some(Seal::Version3(Fingerprint {
                    speech: hash,
                    keys,
                    silenced,
                    reflection,
                    canon,
                }))
            }
            _ => None,
        }
    }

    /// The first thing in which `document`, whose fingerprint is `now`, differs from what was sealed.
    pub fn change(self, document: &Document, now: impl FnOnce() -> Fingerprint) -> Option<Change> {
        let then = match self {
            Seal::Version1(it) => {
                return (it != hash_of_version_1(document)).then_some(Change::Text);
            }
            Seal::Version2(it) => return (it != hash_of_text(document)).then_some(Change::Text),
            Seal::Version3(fingerprint) => fingerprint,
        };
        let now = now();
        let parts = [
            (then.speech != now.speech, Change::Text),
            (then.keys != now.keys, Change::Keys),
            (then.reflection != now.reflection, Change::Reflection),
            (then.canon != now.canon, Change::Canon),
            (then.silenced != now.silenced, Change::Silenced),
        ];
        parts.into_iter().find(|(differs, _)| *differs).map(|(_, change)| change)
    }

    /// The value of the key `hash`.
    pub fn hash(self) -> u64 {
        match self {
            Seal::Version1(hash) | Seal::Version2(hash) => hash,
            Seal::Version3(fingerprint) => fingerprint.speech,
        }
    }

    pub(super) fn fields(self) -> Vec<Field> {
        let version = match self {
            Seal::Version1(_) => 1,
            Seal::Version2(_) => 2,
            Seal::Version3(_) => 3,
        };
        let mut fields = vec![
            ("version", format!(" {version}")),
            ("hash", format!(" xxh3-{:016x}", self.hash())),
        ];
        if let Seal::Version3(Fingerprint { keys, silenced, reflection, canon, .. }) = self {
            let parts = [keys, silenced, reflection, canon].map(|part| format!("{part:08x}"));
            fields.push(("grounds", format!(" xxh3-{}", parts.join("-"))));
        }
        fields
    }
}

impl Change {
    pub fn sentence(self) -> &'static str {
        match self {
            Change::Text => "The text, or how it is read, has changed since this audit.",
            Change::Keys => "A key that a gate reads has changed since this audit.",
            Change::Silenced => "What is silenced has changed since this audit.",
            Change::Reflection => "The reflection has changed since this audit, or is not here.",
            Change::Canon => "The canon has changed since this audit, or is not here.",
            Change::Format => "This audit is damaged, or comes from another version of voicegate.",
        }
    }
}

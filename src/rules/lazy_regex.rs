//! A regex over folded text that is compiled on first use. Compiling, and then building the states
//! that a search passes through, cost several times what the searches do.

use std::sync::{Mutex, OnceLock, PoisonError};

use regex_automata::Input;
use regex_automata::meta::{Cache, Regex};
use regex_automata::util::syntax;
use serde::Deserialize;

use super::fold::Folded;
use crate::text::Span;

/// It ignores case, and `^` and `$` match at a passage's ends.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct LazyRegex {
    pub(super) source: String,
    compiled: OnceLock<Compiled>,
}

#[derive(Debug)]
pub struct Compiled {
    pub regex: Regex,
    /// Running on a text in lower case is cheaper than ignoring case.
    needs_lower_case: bool,
    /// The regex's own pool has one for each thread, and each would build the same states.
    idle_caches: Mutex<Vec<Cache>>,
}

impl From<String> for LazyRegex {
    fn from(source: String) -> LazyRegex {
        LazyRegex { source, compiled: OnceLock::new() }
    }
}

impl LazyRegex {
    /// Whether it matches in `span` between two anchors, which must be the same on every call.
    pub fn finds(&self, prefix: &str, suffix: &str, folded: &Folded, span: Span) -> bool {
        let compiled = self.compiled(prefix, suffix);
        let input = Input::new(&compiled.haystack(folded)[span]).earliest(true);
        compiled.with_cache(|cache| compiled.regex.search_half_with(cache, &input).is_some())
    }

    pub fn compiled(&self, prefix: &str, suffix: &str) -> &Compiled {
        self.compiled.get_or_init(|| self.compile(prefix, suffix).expect("valid rule data"))
    }

    pub fn compile(&self, prefix: &str, suffix: &str) -> anyhow::Result<Compiled> {
        let needs_lower_case = !names_case(&self.source);
        let syntax = syntax::Config::new()
            .unicode(false)
            .utf8(false)
            .case_insensitive(!needs_lower_case)
            .multi_line(true);
        // The keywords have done a prefilter's job, and these would take most of the time to compile.
        let engines =
            Regex::config().auto_prefilter(false).onepass(false).dfa(false).utf8_empty(false);
        let source = format!("{prefix}(?:{}){suffix}", self.source);
        let regex = Regex::builder().syntax(syntax).configure(engines).build(&source)?;
        Ok(Compiled { regex, needs_lower_case, idle_caches: Mutex::default() })
    }
}

impl Compiled {
    /// The form of the text to search.
    pub fn haystack<'a>(&self, folded: &'a Folded) -> &'a str {
        if self.needs_lower_case { folded.lower_case() } else { &folded.text }
    }

    pub fn with_cache<T>(&self, search: impl FnOnce(&mut Cache) -> T) -> T {
        let idle = || self.idle_caches.lock().unwrap_or_else(PoisonError::into_inner);
        let warm = idle().pop();
        let mut cache = warm.unwrap_or_else(|| self.regex.create_cache());
        let found = search(&mut cache);
        idle().push(cache);
        found
    }
}

/// Whether a regex turns a flag off, or has a capital that is no part of `\S` or `(?P<name>`.
fn names_case(source: &str) -> bool {
    let mut bytes = source.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'A'..=b'Z' if !(byte == b'P' && bytes.next() == Some(b'<')) => return true,
            _ => {}
        }
    }
    source.contains("(?-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_counts_only_where_a_regex_asks_for_it() {
        let folded = Folded::of_text("An OAK plank");
        let finds = |source: &str| {
            LazyRegex::from(source.to_owned()).finds("", "", &folded, Span::new(0, 12))
        };
        for source in [r"an oak\b", r"(?P<hit>\Sak)", "Oak", "Plank", "(?-i:OAK) PLANK"] {
            assert!(finds(source), "{source}");
        }
        assert!(!finds("(?-i:oak)") && !finds("n [^a-z]"));
    }
}

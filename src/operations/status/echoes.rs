//! Quotes and wordings that come back from script to script.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::document::Document;
use crate::language::lexicon::votes::{ENGLISH, GERMAN};
use crate::language::{normalized, sentences};
use crate::text::words::{is_quote_mark, words};
use crate::text::{Span, excerpt};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Echo {
    pub text: String,
    /// The scripts that have it.
    pub paths: Vec<String>,
}

/// Fewer words in a row come back by chance.
const RUN: usize = 4;
const FEWEST_CONTENT_WORDS: usize = 2;
const MOST_WORDINGS: usize = 20;

/// What one script could share with another.
pub struct Wordings {
    quotes: Vec<String>,
    /// The writer's own sentences.
    text: String,
    /// Each run of words in `text`, by its hash.
    runs: Vec<(u64, Span)>,
}

impl Wordings {
    pub fn of(document: &Document) -> Wordings {
        let sourced = document.sources.iter().filter_map(|it| it.places().first().copied());
        let unsourced = document.attributed_quotes.iter().filter(|it| it.needs_source);
        let quotes = sourced.chain(unsourced.map(|it| it.span)).map(|span| heard(document, span));
        let quotes = quotes.filter(|it| !it.is_empty()).collect();
        let mut found = Wordings { quotes, text: String::new(), runs: Vec::new() };
        for block in &document.blocks {
            for part in document.own_prose(block).into_iter().map(|span| &block.text[span]) {
                sentences(part).into_iter().for_each(|sentence| found.add(&part[sentence]));
            }
        }
        found
    }

    fn add(&mut self, sentence: &str) {
        let offset = self.text.len();
        self.text.extend([sentence, "\n"]);
        let words: Vec<_> =
            words(sentence).map(|span| (span, normalized(&sentence[span]))).collect();
        for run in words.windows(RUN) {
            let hash =
                run.iter().fold(0, |hash, (_, word)| xxh3_64_with_seed(word.as_bytes(), hash));
            self.runs.push((hash, Span::new(run[0].0.start, run[RUN - 1].0.end).shifted(offset)));
        }
    }
}

/// What the audience gets of a span of the source. Echoes go on the client's page.
fn heard(document: &Document, span: Span) -> String {
    let mut words = Vec::new();
    for block in document.blocks_at(span) {
        let local = block.local(span);
        for passage in block.passages().filter(|it| it.span.overlaps(local)) {
            let part =
                Span::new(passage.span.start.max(local.start), passage.span.end.min(local.end));
            words.extend(block.public_parts(part).into_iter().map(|it| block.text[it].trim()));
        }
    }
    words.join(" ").trim_matches(is_quote_mark).to_owned()
}

pub fn quotes(scripts: &[Wordings], paths: &[&str]) -> Vec<Echo> {
    let mut users: HashMap<String, (&str, Vec<usize>)> = HashMap::new();
    for (index, script) in scripts.iter().enumerate() {
        for quote in &script.quotes {
            let key =
                words(quote).map(|word| normalized(&quote[word])).collect::<Vec<_>>().join(" ");
            add_once(&mut users.entry(key).or_insert((quote, Vec::new())).1, index);
        }
    }
    let mut shared: Vec<_> = users.into_values().filter(|(_, scripts)| scripts.len() > 1).collect();
    shared.sort_by_key(|(text, scripts)| (Reverse(scripts.len()), *text));
    shared.into_iter().map(|(text, scripts)| echo(text, &scripts, paths)).collect()
}

/// The wordings that most scripts share, each as long as all of those scripts have it.
pub fn wordings(scripts: &[Wordings], paths: &[&str]) -> Vec<Echo> {
    let mut users: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, script) in scripts.iter().enumerate() {
        script.runs.iter().for_each(|(hash, _)| add_once(users.entry(*hash).or_default(), index));
    }
    let mut shared = Vec::new();
    for (index, script) in scripts.iter().enumerate() {
        let goes_on =
            |a: &(u64, Span), b: &(u64, Span)| a.1.overlaps(b.1) && users[&a.0] == users[&b.0];
        for runs in script.runs.chunk_by(goes_on) {
            let (having, text) =
                (&users[&runs[0].0], &script.text[runs[0].1.start..runs[runs.len() - 1].1.end]);
            if having.len() > 1 && having[0] == index && content_words(text) >= FEWEST_CONTENT_WORDS
            {
                shared.push((having, text, runs));
            }
        }
    }
    shared.sort_by_key(|(having, text, runs)| (Reverse(having.len()), Reverse(runs.len()), *text));
    let mut listed = HashSet::new();
    let is_new = |(_, _, runs): &(_, _, &[(u64, Span)])| listed.insert(runs[0].0);
    shared
        .into_iter()
        .filter(is_new)
        .take(MOST_WORDINGS)
        .map(|(having, text, _)| echo(text, having, paths))
        .collect()
}

fn content_words(text: &str) -> usize {
    let is_content = |word: &str| {
        word.len() > 3 && !word.contains('\'') && !ENGLISH.contains(word) && !GERMAN.contains(word)
    };
    words(text).filter(|&word| is_content(&normalized(&text[word]))).count()
}

fn add_once(scripts: &mut Vec<usize>, index: usize) {
    if scripts.last() != Some(&index) {
        scripts.push(index);
    }
}

fn echo(text: &str, scripts: &[usize], paths: &[&str]) -> Echo {
    Echo {
        text: excerpt(text, 200),
        paths: scripts.iter().map(|&at| paths[at].to_owned()).collect(),
    }
}

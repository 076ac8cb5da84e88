//! `voice-fingerprint.json`: what can be measured of a writer's samples.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Sample;
use super::background::Background;
use super::likeness::{FEWEST_WORDS, Style};
use super::signatures::is_signature;
use super::tally::{Count, FRAGMENT_WORDS, Tally};
use super::writing::{Paragraph, word_count};
use crate::document::Kind;
use crate::language::lexicon::habits::{SPEECH_VERBS, THIRD_PERSON};
use crate::language::{Language, normalized, wording_key};
use crate::rules::Rule;
use crate::rules::scan::Scanner;
use crate::text::words::{count_words, words};
use crate::text::{count, excerpt};

const VERSION: u32 = 1;
const REBUILD: &str = "run `voicegate profile build` on your samples again";
/// These keep the file small however much was written.
const MOST_WORDS: usize = 8000;
const MOST_SENTENCES: usize = 5000;
const MOST_PHRASES: usize = 50;
/// Fewer samples or words than these get advice.
const ENOUGH_SAMPLES: usize = 5;
const ENOUGH_WORDS: usize = 2000;

type Counts = BTreeMap<String, usize>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Fingerprint {
    version: u32,
    pub samples: usize,
    pub words: usize,
    pub sentence_lengths: Vec<usize>,
    /// Words of three letters or more, in lower case.
    pub vocab_freq: Counts,
    /// A share of the sentences, from 0 to 1, as `fragment_pct` is.
    pub starts_lowercase_pct: f32,
    pub uses_double_dot: bool,
    pub uses_triple_dot: bool,
    pub punctuation_freq: Counts,
    pub fragment_pct: f32,
    /// How many samples begin, and end, with each [`sentence_form`].
    pub openers: Counts,
    pub closers: Counts,
    /// For each tell in the samples, how often each wording of it occurs.
    pub tells: BTreeMap<String, Counts>,
    pub(super) styles: BTreeMap<Language, Style>,
    #[serde(skip)]
    stems: OnceLock<HashMap<String, usize>>,
}

impl Fingerprint {
    pub fn of(samples: &[Sample]) -> Result<Fingerprint> {
        let texts: Vec<&[Paragraph]> =
            samples.iter().map(Sample::main_text).filter(|it| !it.is_empty()).collect();
        ensure!(
            !texts.is_empty(),
            "the samples hold no prose of your own; name files that you wrote, or folders of them"
        );
        let all = || texts.iter().copied().flatten();
        let tally = Tally::of(all());
        let share = |count: Count| tally[count] as f32 / tally[Count::Sentences].max(1) as f32;
        let sentences = all().flat_map(Paragraph::sentences);
        let vocabulary = all().flat_map(|it| words(&it.text).map(|word| &it.text[word]));
        let vocabulary =
            vocabulary.filter(|word| word.chars().count() >= 3 && !word.contains(char::is_numeric));
        let marks = all().flat_map(|it| it.text.matches(['.', '!', '?', ',', ';', ':']));
        let ends: Vec<(&str, &str)> =
            texts.iter().filter_map(|text| first_and_last(text)).collect();
        Ok(Fingerprint {
            version: VERSION,
            samples: texts.len(),
            words: texts.iter().map(|text| word_count(text)).sum(),
            sentence_lengths: sentences.map(count_words).take(MOST_SENTENCES).collect(),
            vocab_freq: commonest(vocabulary.map(|it| normalized(it).into_owned()), MOST_WORDS),
            starts_lowercase_pct: share(Count::LowerCaseStarts),
            uses_double_dot: tally[Count::DoubleDots] > 0,
            uses_triple_dot: tally[Count::Ellipses] > 0,
            punctuation_freq: commonest(marks.map(str::to_owned), usize::MAX),
            fragment_pct: share(Count::Fragments),
            openers: commonest(ends.iter().map(|it| opener_form(it.0).to_owned()), usize::MAX),
            closers: commonest(ends.iter().map(|it| sentence_form(it.1).to_owned()), usize::MAX),
            tells: tells(samples),
            styles: [Language::English, Language::German]
                .into_iter()
                .filter_map(|it| Some((it, style(samples, it)?)))
                .collect(),
            stems: OnceLock::new(),
        })
    }

    pub fn from_json(json: &str) -> Result<Fingerprint> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let damaged = || format!("this is not a whole fingerprint; {REBUILD}");
        let version = serde_json::from_str::<Versioned>(json).with_context(damaged)?.version;
        ensure!(
            version == VERSION,
            "it has format version {version}, and this voicegate reads version {VERSION}; {REBUILD}"
        );
        let fingerprint: Fingerprint = serde_json::from_str(json).with_context(damaged)?;
        for (&language, style) in &fingerprint.styles {
            ensure!(
                style.background == Background::id_of(language),
                "another release of voicegate built it; {REBUILD}"
            );
            ensure!(style.is_whole(language), damaged());
        }
        Ok(fingerprint)
    }

    /// One line a key: the long lists are not for reading.
    pub fn to_json(&self) -> Result<String> {
        let value: serde_json::Value = serde_json::from_str(&serde_json::to_string(self)?)?;
        let entries = value.as_object().into_iter().flatten();
        let lines: Vec<String> =
            entries.map(|(key, value)| format!("  \"{key}\": {value}")).collect();
        Ok(format!("{{\n{}\n}}\n", lines.join(",\n")))
    }

    /// The languages in which drafts get a voice match.
    pub fn languages(&self) -> impl Iterator<Item = Language> {
        self.styles.keys().copied()
    }

    /// Whether there is too little text for a voice match that says "like" or "unlike".
    pub fn is_provisional(&self) -> bool {
        self.styles.values().all(|style| style.provisional)
    }

    /// What the writer should do for a better profile.
    pub fn advice(&self) -> Option<String> {
        let basis = format!("{} with {}", count(self.samples, "sample"), count(self.words, "word"));
        let remedy = "Add more samples: five to ten pieces that you wrote yourself, 2,000 words or more in all.";
        let thin = self.styles.iter().find(|it| it.1.provisional).map(|it| it.0.name());
        if self.styles.is_empty() {
            Some(format!(
                "The profile is provisional: {basis} is too short for a voice match. {remedy}"
            ))
        } else if self.is_provisional() {
            Some(format!(
                "The profile is provisional: {basis} is too little, so the voice match will only say “unsure”. {remedy}"
            ))
        } else if self.samples < ENOUGH_SAMPLES || self.words < ENOUGH_WORDS {
            Some(format!("The profile is rough, as it rests on only {basis}. {remedy}"))
        } else if self.sentence_lengths.is_empty() {
            Some("Your samples have no punctuation, so the profile knows your words but not your sentences. Add captions that you corrected, or something that you typed.".to_owned())
        } else {
            thin.map(|name| format!("Of {basis}, too little is {name} for a verdict on {name} drafts. Add more {name} samples if you write them."))
        }
    }

    /// How often the samples have this word, in any inflection.
    pub fn uses_of_word(&self, word: &str) -> usize {
        let stems = self.stems.get_or_init(|| {
            let mut stems = HashMap::new();
            for (word, uses) in &self.vocab_freq {
                let total: &mut usize = stems.entry(wording_key(word)).or_default();
                *total = total.saturating_add(*uses);
            }
            stems
        });
        stems.get(&wording_key(word)).copied().unwrap_or(0)
    }
}

pub(super) fn first_and_last(text: &[Paragraph]) -> Option<(&str, &str)> {
    let last = text.iter().rev().find_map(|paragraph| paragraph.sentences().last())?;
    Some((text.iter().flat_map(Paragraph::sentences).next()?, last))
}

pub(super) fn opener_form(sentence: &str) -> &'static str {
    let mut leading = words(sentence).map(|word| &sentence[word]);
    let (first, second) = (leading.next().unwrap_or(""), leading.next().unwrap_or(""));
    let tally = Tally::of_sentence(first);
    match () {
        () if first.starts_with(char::is_numeric) => "number",
        () if sentence.starts_with(['"', '“', '„', '»', '«']) => "quotation",
        () if sentence.ends_with('?') => "question",
        () if tally[Count::I] + tally[Count::We] > 0 => "first person",
        () if first.starts_with(char::is_uppercase)
            && SPEECH_VERBS.contains(second)
            && !THIRD_PERSON.contains(first) =>
        {
            "name"
        }
        () => sentence_form(sentence),
    }
}

pub(super) fn sentence_form(sentence: &str) -> &'static str {
    match () {
        () if sentence.ends_with('?') => "question",
        () if sentence.ends_with('!') => "exclamation",
        () if count_words(sentence) <= FRAGMENT_WORDS => "fragment",
        () => "statement",
    }
}

fn style(samples: &[Sample], language: Language) -> Option<Style> {
    let texts = samples.iter().map(|sample| (sample.text_in(language), sample));
    let is_substantial = |(text, sample): &(&[Paragraph], &Sample)| {
        word_count(text) >= if sample.language == language { 1 } else { FEWEST_WORDS }
    };
    let texts: Vec<&[Paragraph]> = texts.filter(is_substantial).map(|it| it.0).collect();
    let words: usize = texts.iter().map(|text| word_count(text)).sum();
    (words >= FEWEST_WORDS).then(|| Style::learn(&texts, language))
}

fn tells(samples: &[Sample]) -> BTreeMap<String, Counts> {
    let scanners =
        [false, true].map(|is_script| Scanner::new(Rule::is_tell, Arc::default(), is_script));
    let mut wordings: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for document in samples.iter().map(Sample::document) {
        let scanner = &scanners[usize::from(document.kind == Kind::Script)];
        for block in &document.blocks {
            for hit in scanner.scan(block).into_iter().filter(|it| !is_signature(block, it)) {
                if !document.protected.overlaps(block.source(hit.span)) {
                    let wording = excerpt(&block.text[hit.span], 80).to_lowercase();
                    wordings.entry(hit.rule.id.clone()).or_default().push(wording);
                }
            }
        }
    }
    wordings.into_iter().map(|(id, all)| (id, commonest(all.into_iter(), MOST_PHRASES))).collect()
}

fn commonest(items: impl Iterator<Item = String>, limit: usize) -> Counts {
    let mut counts = Counts::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut ranked: Vec<(String, usize)> = counts.into_iter().collect();
    ranked.sort_by_key(|it| Reverse(it.1));
    ranked.into_iter().take(limit).collect()
}

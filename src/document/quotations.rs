//! Finds the quotations in one block, and whether the block says whose they are.

use super::labels::LabelKind;
use super::prose::{MarkKind, Prose};
use crate::language::sentences;
use crate::text::words::{is_quote_mark, words};
use crate::text::{Span, SpanSet};

#[derive(Debug, Default, PartialEq)]
pub struct Quotations {
    /// Everything in quote marks, the marks included.
    pub all: SpanSet,
    pub italic: Vec<ItalicQuote>,
    /// The block ends in a way that announces a quote: "As Mara puts it:".
    pub announces: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ItalicQuote {
    /// With the quote marks.
    pub span: Span,
    /// Without them.
    pub words: Span,
    pub is_attributed: bool,
}

const REACH: usize = 200;

impl Quotations {
    pub(super) fn read(prose: &Prose) -> Quotations {
        let text = prose.text.as_str();
        let italics = prose.marks.iter().filter(|mark| mark.kind == MarkKind::Emphasis);
        let italic = italics.filter_map(|mark| quoted(text, mark.span)).map(|(span, words)| {
            ItalicQuote { span, words, is_attributed: is_attributed(prose, span) }
        });
        let announces = text.ends_with(':') && {
            let lead = last_sentence(&text[Span::at(text.len()).widened(REACH, text)]);
            names_a_speaker(lead) || has_speaker_label(prose, text.len())
        };
        Quotations { all: pairs(prose).into_iter().collect(), italic: italic.collect(), announces }
    }
}

/// The quotation in an italic span, whether its marks stand inside the italics or around them.
fn quoted(text: &str, italic: Span) -> Option<(Span, Span)> {
    let inside =
        Span::new(italic.start, italic.start + text[italic].trim_end_matches(['.', ',']).len());
    [inside, italic.widened(1, text)].into_iter().find_map(|span| {
        let words = text[span].strip_prefix(is_quote_mark)?;
        let start = span.end - words.len();
        let words = words.strip_suffix(is_quote_mark)?;
        (!words.is_empty()).then(|| (span, Span::new(start, start + words.len()).trimmed(text)))
    })
}

fn is_attributed(prose: &Prose, quote: Span) -> bool {
    let text = prose.text.as_str();
    let reach = quote.widened(REACH, text);
    let before = text[reach.start..quote.start].trim_end();
    let after = text[quote.end..reach.end].trim_start_matches([' ', ',', '.']);
    let credit = after.trim_start_matches(['—', '–', '―', '-', '~', '(', ' ']);
    let has_credit =
        credit.len() < after.len() && credit.starts_with(|c: char| c.is_uppercase() || c == '@');
    let following = sentences(after).first().map_or("", |&span| &after[span]);
    let following = following.split(['"', '“', '„', '«', '»']).next().unwrap_or("");
    has_credit
        || has_speaker_label(prose, quote.start)
        || names_a_speaker(last_sentence(before))
        || has_speech_verb(following)
        || following.starts_with("so ") && following.split(' ').count() <= 5
}

fn last_sentence(text: &str) -> &str {
    sentences(text).last().map_or("", |&span| &text[span])
}

fn has_speaker_label(prose: &Prose, offset: usize) -> bool {
    let labels = &prose.cues.labels;
    let before = labels.partition_point(|label| label.span.end <= offset);
    labels[..before].last().is_some_and(|it| it.kind == LabelKind::Speaker && it.span.end == offset)
}

/// "Mara said", or "From Ines Keller's diary:".
fn names_a_speaker(lead: &str) -> bool {
    let is_english = crate::language::LanguageVotes::of(lead).winner()
        != Some(crate::language::Language::German);
    let names_someone = || {
        words(lead).skip(1).any(|word| word.len() > 3 && lead[word].starts_with(char::is_uppercase))
    };
    has_speech_verb(lead) || lead.ends_with(':') && is_english && names_someone()
}

#[rustfmt::skip]
const SPEECH: &[&str] = &[
    "said", "says", "say", "saying", "wrote", "writes", "write", "written", "told", "tells", "asked",
    "asks", "put", "puts", "called", "calls", "argued", "argues", "explained", "explains", "noted",
    "notes", "added", "adds", "replied", "replies", "answered", "answers", "claimed", "claims",
    "promised", "promises", "described", "describes", "warned", "warns", "insisted", "insists",
    "admitted", "admits", "recalled", "recalls", "observed", "observes", "remarked", "remarks",
    "declared", "declares", "announced", "announces", "stated", "states", "tweeted", "posted",
    "texted", "whispered", "shouted", "yelled", "joked", "quipped", "concluded", "concludes",
    "summed", "sums", "according", "quote", "quotes", "quoting", "words", "reads", "pitched",
    "sagte", "sagt", "sagen", "sagten", "gesagt", "schrieb", "schreibt", "geschrieben", "meinte",
    "meint", "erklärte", "erklärt", "nannte", "nennt", "fragte", "fragt", "antwortete", "antwortet",
    "betonte", "betont", "erzählte", "erzählt", "versprach", "verspricht", "rief", "ruft",
    "formulierte", "formuliert", "behauptete", "behauptet", "warnte", "warnt", "beschrieb",
    "beschreibt", "laut", "zufolge", "zitat", "worten",
];

/// A verb of speaking whose subject is not the writer.
fn has_speech_verb(sentence: &str) -> bool {
    let words: Vec<String> = words(sentence).map(|word| sentence[word].to_lowercase()).collect();
    let is_writer =
        |index: usize| words.get(index).is_some_and(|word| word == "i" || word == "ich");
    (0..words.len()).any(|at| {
        let is_own = at > 0 && (is_writer(at - 1) || words[at - 1] == "my")
            || at > 1 && is_writer(at - 2)
            || words.get(at + 1).is_some_and(|word| word == "ich");
        SPEECH.contains(&words[at].as_str()) && !is_own
    })
}

/// Pairs quote marks. One that is never closed encloses nothing.
fn pairs(prose: &Prose) -> Vec<Span> {
    let text = prose.text.as_str();
    let mut found = Vec::new();
    let (mut double, mut single) = (None, None);
    for (at, mark) in text.match_indices(is_quote_mark) {
        let end = at + mark.len();
        if prose.hidden.overlaps(Span::new(at, end)) {
            continue;
        }
        let (previous, next) = (text[..at].chars().next_back(), text[end..].chars().next());
        let may_open = !previous.is_some_and(|c| c.is_alphanumeric() || ".,!?".contains(c))
            && (next.is_some_and(|c| c != ' ') || mark == "«");
        let may_close =
            !next.is_some_and(char::is_alphanumeric) && (previous != Some(' ') || mark == "»");
        let open = if "'‘’‚‹›".contains(mark) { &mut single } else { &mut double };
        match *open {
            Some(start) if may_close && !"„‚".contains(mark) => {
                found.push(Span::new(start, end));
                *open = None;
            }
            // '90s is no quotation.
            _ if may_open
                && !"”’".contains(mark)
                && !(mark == "'" && next.is_some_and(|c| c.is_ascii_digit())) =>
            {
                *open = Some(at);
            }
            _ => {}
        }
    }
    found
}

//! The excerpts that the frontmatter lists under `sources`, and where each stands in the body.

use std::borrow::Cow;

use memchr::memmem;
use unicode_normalization::UnicodeNormalization;

use super::frontmatter::{Entry, Frontmatter};
use super::near_match::Searches;
use super::{Block, markdown};
use crate::text::Span;
use crate::text::words::{is_quote_mark, is_word_character};

pub const EXCERPT_KEY: &str = "text_excerpt";
/// Each source costs a pass over the body.
pub const MAX_SOURCES: usize = 500;
/// Later copies of one excerpt count as the writer's own words.
const MAX_PLACES: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// How messages call it: by its id, else by its number.
    pub name: String,
    pub author: Option<String>,
    /// With each run of white space as one space.
    pub excerpt: String,
    /// The excerpt in the frontmatter.
    pub span: Span,
    pub status: SourceStatus,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SourceStatus {
    Empty,
    /// Every place where it stands word for word.
    Intact(Vec<Span>),
    /// The passage that comes closest, and how that reads.
    Drifted {
        span: Span,
        reads: String,
    },
    Missing,
}

impl Source {
    /// Where it stands in the body, intact or not.
    pub fn places(&self) -> &[Span] {
        match &self.status {
            SourceStatus::Intact(spans) => spans,
            SourceStatus::Drifted { span, .. } => std::slice::from_ref(span),
            SourceStatus::Empty | SourceStatus::Missing => &[],
        }
    }
}

/// Every `text_excerpt` with the keys beside it, wherever it stands: in a map of sources, under
/// `Sources`, or out of line. An excerpt that was not read would otherwise pass.
pub fn listed(frontmatter: &Frontmatter) -> Vec<(&Entry, &[Entry])> {
    fn collect<'a>(entries: &'a [Entry], found: &mut Vec<(&'a Entry, &'a [Entry])>) {
        for entry in entries {
            if entry.key.eq_ignore_ascii_case(EXCERPT_KEY) {
                found.push((entry, entries));
            }
            for node in entry.node.items().iter().chain([&entry.node]) {
                collect(node.entries(), found);
            }
        }
    }
    let mut found = Vec::new();
    collect(frontmatter.entries.as_deref().unwrap_or_default(), &mut found);
    found
}

pub(super) fn locate(
    frontmatter: &Frontmatter,
    blocks: &[Block],
    searches: &mut Searches,
) -> Vec<Source> {
    let listed = listed(frontmatter).into_iter().take(MAX_SOURCES).enumerate();
    let mut sources: Vec<Source> =
        listed.map(|(index, (entry, keys))| read(index, entry, keys)).collect();
    if sources.is_empty() {
        return sources;
    }
    let body = Body::join(blocks);
    let mut taken = Vec::new();
    for source in sources.iter_mut().filter(|source| source.status == SourceStatus::Missing) {
        let mut found = spellings(&source.excerpt).into_iter().map(|it| body.find_all(&it));
        if let Some(spans) = found.find(|spans| !spans.is_empty()) {
            source.status = SourceStatus::Intact(spans.iter().map(|&it| body.source(it)).collect());
            taken.extend(spans);
        }
    }
    let mut missing: Vec<&mut Source> =
        sources.iter_mut().filter(|it| it.status == SourceStatus::Missing).collect();
    let excerpts: Vec<&str> = missing.iter().map(|it| it.excerpt.as_str()).collect();
    let parts = body.blocks.iter().map(|&(start, block)| (block.id, block.whole().shifted(start)));
    let is_quoted = |words: Span| body.quotation_around(words, words.len()).is_some();
    let nearest = searches.closest(
        &body.text,
        &parts.collect::<Vec<_>>(),
        &taken.into_iter().collect(),
        &excerpts,
        is_quoted,
    );
    for (source, near) in missing.iter_mut().zip(nearest) {
        let Some(near) = near else { continue };
        let near = body.with_edges(near, &source.excerpt);
        let (span, reads) = (body.source(near), &body.text[near]);
        source.status = if reads.nfc().eq(source.excerpt.nfc()) {
            SourceStatus::Intact(vec![span])
        } else {
            SourceStatus::Drifted { span, reads: reads.to_owned() }
        };
    }
    sources
}

fn read(index: usize, entry: &Entry, keys: &[Entry]) -> Source {
    let excerpt = entry.node.text().unwrap_or("").split_whitespace().collect::<Vec<_>>().join(" ");
    let value = |key: &&str| keys.iter().find(|it| it.key.eq_ignore_ascii_case(key))?.node.text();
    let id = ["readwise_id", "id"].iter().find_map(value);
    Source {
        name: id.map_or_else(|| (index + 1).to_string(), |id| crate::text::excerpt(id, 40)),
        author: ["speaker", "author"].iter().find_map(value).map(str::to_owned),
        span: if entry.node.text().is_some() && !entry.node.span.is_empty() {
            entry.node.span
        } else {
            entry.key_span
        },
        status: if excerpt.is_empty() { SourceStatus::Empty } else { SourceStatus::Missing },
        excerpt,
    }
}

/// The excerpt as it is, in both Unicode forms, and as it reads if it holds markdown.
fn spellings(excerpt: &str) -> Vec<Cow<'_, str>> {
    let mut all = vec![Cow::Borrowed(excerpt)];
    if !excerpt.is_ascii() {
        all.extend([Cow::Owned(excerpt.nfc().collect()), Cow::Owned(excerpt.nfd().collect())]);
    }
    if excerpt.contains(['*', '_', '`', '[', '&', '\\', '<', '~']) {
        let blocks = markdown::parse(excerpt, &[]).blocks;
        all.extend(blocks.first().map(|prose| Cow::Owned(prose.text.clone())));
    }
    all.dedup();
    all
}

/// The blocks that the audience gets as one text, since a quote may run over several paragraphs.
struct Body<'a> {
    text: String,
    blocks: Vec<(usize, &'a Block)>,
}

impl<'a> Body<'a> {
    fn join(blocks: &'a [Block]) -> Body<'a> {
        let mut body = Body { text: String::new(), blocks: Vec::with_capacity(blocks.len()) };
        for block in blocks.iter().filter(|block| !block.heard.is_empty()) {
            body.blocks.push((body.text.len(), block));
            body.text.push_str(&block.text);
            body.text.push(' ');
        }
        body
    }

    fn find_all(&self, excerpt: &str) -> Vec<Span> {
        let found = memmem::find_iter(self.text.as_bytes(), excerpt.as_bytes());
        let splits_word = |at: usize| {
            self.text[..at].ends_with(is_word_character)
                && self.text[at..].starts_with(is_word_character)
        };
        let spans = found.map(|start| Span::new(start, start + excerpt.len()));
        spans
            .filter(|span| !splits_word(span.start) && !splits_word(span.end))
            .take(MAX_PLACES)
            .collect()
    }

    fn block_at(&self, offset: usize) -> (usize, &'a Block) {
        self.blocks[self.blocks.partition_point(|&(start, _)| start <= offset) - 1]
    }

    fn source(&self, span: Span) -> Span {
        let (offset, first) = self.block_at(span.start);
        let start = first.source(Span::new(span.start - offset, first.text.len())).start;
        let (offset, last) = self.block_at(span.end - 1);
        Span::new(start, last.source(Span::new(0, span.end - offset)).end)
    }

    /// The quotation that holds `words`, unless it is much longer than `length`.
    fn quotation_around(&self, words: Span, length: usize) -> Option<Span> {
        let (offset, block) = self.block_at(words.start);
        let local = Span::new(words.start - offset, words.end - offset);
        let quote = block.quotations.all.overlapping(local).find(|quote| quote.covers(local))?;
        (quote.len() <= length * 3 / 2 + 12).then(|| quote.shifted(offset))
    }

    /// Widens the words that matched to what the writer meant as the quote.
    fn with_edges(&self, words: Span, excerpt: &str) -> Span {
        if let Some(quote) = self.quotation_around(words, excerpt.len()) {
            let mut inner = self.text[quote].chars();
            let opening = inner.next().map_or(0, char::len_utf8);
            let closing = inner.next_back().map_or(0, char::len_utf8);
            let is_bare = !(excerpt.starts_with(is_quote_mark) && excerpt.ends_with(is_quote_mark));
            let quote =
                if is_bare { Span::new(quote.start + opening, quote.end - closing) } else { quote };
            return quote.trimmed(&self.text);
        }
        // Otherwise take in punctuation on the sides where the excerpt has some.
        let is_edge = |c: char| !is_word_character(c) && c != ' ';
        let room = |edge: &str, c: char| {
            is_edge(c) && !edge.is_empty() && (!is_quote_mark(c) || edge.contains(is_quote_mark))
        };
        let lead = &excerpt[..excerpt.len() - excerpt.trim_start_matches(is_edge).len()];
        let tail = &excerpt[excerpt.trim_end_matches(is_edge).len()..];
        let start = self.text[..words.start].trim_end_matches(|c| room(lead, c)).len();
        let rest = self.text[words.end..].trim_start_matches(|c| room(tail, c));
        Span::new(start, self.text.len() - rest.len())
    }
}

//! Text in, [`Document`] out. Every span on a document is a byte range in the unmodified text.

mod attribution;
mod block;
mod borrowed;
mod chunks;
mod correction;
mod cued;
mod cues;
mod cuts;
mod dialects;
mod draft;
mod exports;
pub mod frontmatter;
mod hidden;
mod html;
mod kind;
mod labels;
mod length;
mod limits;
pub mod markdown;
mod names;
mod near_match;
mod plain_text;
mod prose;
mod quotations;
mod script;
pub mod sources;
mod styled;
mod tables;
#[cfg(test)]
mod tests;
mod timecode;
#[cfg(feature = "train-reader")]
pub mod training;
mod verbatim;

use std::sync::Arc;

pub use block::Block;
pub use borrowed::AttributedQuote;
pub use correction::Correction;
pub use cued::CuedProse;
pub use cues::{Channel, Reason};
pub use draft::Draft;
use frontmatter::{Fences, Frontmatter, Node};
pub use kind::{EDUCATIONAL_FORMATS, KIND_KEY, Kind};
pub use length::Length;
pub use limits::MAX_BLOCKS;
pub use names::without_brackets;
pub use plain_text::is_plain_text;
pub use prose::{BlockKind, MarkKind, Prose};
pub use script::{Basis, Beat, Scaffolding, Unread, UnreadKind};
use script::{Layout, Naming, Sign};
use sources::Source;
pub use timecode::seconds_in;

use crate::language::{Language, LanguageVotes, sentences};
use crate::text::{Memo, Span, SpanSet};

#[derive(Debug, PartialEq)]
pub struct Document {
    pub text: String,
    pub kind: Kind,
    /// Something other than its layout gave it its kind.
    pub is_declared: bool,
    /// In prose that is not declared to be that: what it has of a script.
    pub sign_of_script: Option<Sign>,
    /// The limit that the text is past. It was not read whole then.
    pub past_limit: Option<&'static str>,
    /// The language of most of the text.
    pub language: Language,
    pub frontmatter: Option<Arc<Frontmatter>>,
    /// The offset after the frontmatter and the byte order mark.
    pub body_start: usize,
    pub blocks: Vec<Block>,
    /// In a script: fences that read as sentences, but that nothing marks as speech.
    pub unheard_fences: Vec<Block>,
    /// HTML comments, with their delimiters.
    pub comments: Vec<Span>,
    /// A fence or comment that hides the text after it.
    pub unclosed: Option<Unclosed>,
    /// What the audience does not get, in order. It is empty unless the document is a script, as
    /// are the next seven.
    pub scaffolding: Vec<Scaffolding>,
    pub unread: Vec<Unread>,
    /// Of a file with several versions or videos, the longest one's.
    pub spoken_words: usize,
    pub length: Length,
    pub beats: Vec<Beat>,
    pub close: SpanSet,
    pub sources: Vec<Source>,
    pub attributed_quotes: Vec<AttributedQuote>,
    /// Words that belong to someone else. In a script: source excerpts and attributed
    /// quotations. Elsewhere: every quotation and blockquote.
    pub protected: SpanSet,
}

/// Each with the span of its opener.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unclosed {
    Fence(Span),
    Comment(Span),
}

/// What the settings say about reading one file.
#[derive(Clone, Copy, Default)]
pub struct ParseOptions<'a> {
    /// The kind that the user asked for, whatever the file holds.
    pub kind: Option<Kind>,
    /// The config lists the file as a script.
    pub is_script: bool,
    /// Its name may say that it is a script.
    pub file_name: &'a str,
    /// It is a `.txt`, whose lines may be paragraphs.
    pub is_plain_text: bool,
    /// Names that count as "Beat" does.
    pub beat_names: &'a [String],
}

/// Parses successive versions of a file, each at the cost of what changed. The beat names must
/// stay the same.
#[derive(Default)]
pub struct Parser {
    frontmatter: Memo<Option<Arc<Frontmatter>>>,
    chunks: Memo<Arc<chunks::Chunk>>,
    near_matches: near_match::Searches,
}

impl Parser {
    pub fn parse(&mut self, text: String, options: ParseOptions) -> Document {
        let frontmatter = Fences::find(&text).and_then(|fences| {
            let key = xxhash_rust::xxh3::xxh3_128(&text.as_bytes()[..fences.end]);
            self.frontmatter.get(key, || Frontmatter::parse(&text).map(Arc::new)).clone()
        });
        self.frontmatter.forget_unused();
        let mark = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let body_start = frontmatter.as_ref().map_or(mark, |it| it.fences.end);

        let mut document = Document {
            text: String::new(),
            kind: Kind::Prose,
            is_declared: false,
            sign_of_script: None,
            past_limit: None,
            language: Language::default(),
            frontmatter,
            body_start,
            blocks: Vec::new(),
            unheard_fences: Vec::new(),
            comments: Vec::new(),
            unclosed: None,
            scaffolding: Vec::new(),
            unread: Vec::new(),
            spoken_words: 0,
            length: Length::default(),
            beats: Vec::new(),
            close: SpanSet::default(),
            sources: Vec::new(),
            attributed_quotes: Vec::new(),
            protected: SpanSet::default(),
        };
        let mut fenced_comments = Vec::new();
        let mut follows_rule = false;
        let mut body = &text[body_start..];
        if limits::has_too_much_markup(body) {
            (body, document.past_limit) = ("", Some(limits::MARKUP));
        }
        for (offset, chunk) in chunks::split(body, options, &mut self.chunks) {
            let base = body_start + offset;
            document.comments.extend(chunk.comments.iter().map(|span| span.shifted(base)));
            fenced_comments.extend(chunk.fenced_comments.iter().map(|span| span.shifted(base)));
            document.unclosed = document.unclosed.or(chunk.unclosed.map(|it| it.shifted(base)));
            for prose in &chunk.blocks {
                let mut block = Block::new(prose.clone(), base);
                block.follows_rule |= std::mem::take(&mut follows_rule);
                document.blocks.push(block);
            }
            follows_rule |= chunk.ends_in_rule;
        }
        if document.blocks.len() > MAX_BLOCKS {
            document.past_limit = Some(limits::BLOCKS);
        }
        document.text = text;
        tables::read(&mut document.blocks);
        document.settle_kind(options);
        document.keep_heard_fences(fenced_comments);
        let mut votes = LanguageVotes::default();
        document.blocks.iter().for_each(|block| votes += block.votes);
        document.language = votes.winner().unwrap_or_default();
        if document.kind == Kind::Script {
            document.read_quotes(&mut self.near_matches);
        } else {
            document.protected = document.blocks.iter().flat_map(quoted_spans).collect();
        }
        document
    }
}

impl Unclosed {
    pub fn span(self) -> Span {
        let (Unclosed::Fence(span) | Unclosed::Comment(span)) = self;
        span
    }

    fn shifted(self, by: usize) -> Unclosed {
        match self {
            Unclosed::Fence(span) => Unclosed::Fence(span.shifted(by)),
            Unclosed::Comment(span) => Unclosed::Comment(span.shifted(by)),
        }
    }
}

fn quoted_spans(block: &Block) -> impl Iterator<Item = Span> + '_ {
    let whole = borrowed::is_set_apart(block).then(|| block.whole());
    whole.into_iter().chain(block.quotations.all.iter()).map(|span| block.source(span))
}

/// One sentence that the audience gets.
#[derive(Clone, Copy, Debug)]
pub struct Sentence<'a> {
    pub block: &'a Block,
    /// In the block's text.
    pub local: Span,
}

impl<'a> Sentence<'a> {
    pub fn text(&self) -> &'a str {
        &self.block.text[self.local]
    }

    /// In the source.
    pub fn span(&self) -> Span {
        self.block.source(self.local)
    }
}

impl Document {
    pub fn parse(text: impl Into<String>, options: ParseOptions) -> Document {
        Parser::default().parse(text.into(), options)
    }

    /// A top-level value of the frontmatter.
    pub fn value(&self, key: &str) -> Option<&Node> {
        self.frontmatter.as_ref()?.get(key)
    }

    /// Why the frontmatter cannot be read, if it cannot.
    pub fn frontmatter_problem(&self) -> Option<&frontmatter::Problem> {
        self.frontmatter.as_ref()?.entries.as_ref().err()
    }

    /// The parts of a block's text that count: in a script, those that the audience hears or reads.
    pub fn counted<'a>(&self, block: &'a Block) -> impl Iterator<Item = Span> + use<'a> {
        let is_script = self.kind == Kind::Script;
        let passages = block.passages().filter(move |_| is_script).map(|passage| passage.span);
        passages.chain((!is_script).then(|| block.whole()))
    }

    /// Whether any of a span of a block's text counts.
    pub fn counts(&self, block: &Block, local: Span) -> bool {
        self.kind != Kind::Script || block.passage_at(local).is_some()
    }

    /// The parts of a block's text that count and are the writer's own prose: no quote, code or URL.
    pub fn own_prose(&self, block: &Block) -> Vec<Span> {
        let quotes = self.protected.overlapping(block.extent()).map(|span| block.local(span));
        let foreign: SpanSet = quotes.chain(block.hidden.iter()).collect();
        self.counted(block).flat_map(|span| foreign.gaps(span)).collect()
    }

    /// The number of words that count.
    pub fn words(&self) -> usize {
        let words = |block: &Block| match self.kind {
            Kind::Script => block.passages().map(|passage| passage.words).sum(),
            Kind::Persona | Kind::Prose => block.words,
        };
        self.blocks.iter().map(words).sum()
    }

    /// The sentences of a block that count, quotes included.
    pub fn sentences_of<'a>(
        &self,
        block: &'a Block,
    ) -> impl Iterator<Item = Sentence<'a>> + use<'a> {
        self.counted(block).flat_map(move |span| {
            let found = sentences(&block.text[span]).into_iter();
            found.map(move |local| Sentence { block, local: local.shifted(span.start) })
        })
    }

    pub fn sentences(&self) -> impl Iterator<Item = Sentence<'_>> {
        self.blocks.iter().flat_map(|block| self.sentences_of(block))
    }

    /// The blocks that `span` of the source overlaps or touches.
    pub fn blocks_at(&self, span: Span) -> &[Block] {
        block::blocks_at(&self.blocks, span)
    }

    /// The scaffolding at `offset`, and why it is that.
    pub fn scaffolding_at(&self, offset: usize) -> Option<Scaffolding> {
        let started = self.scaffolding.partition_point(|it| it.span.start <= offset);
        self.scaffolding[..started].last().copied().filter(|it| offset <= it.span.end)
    }

    pub fn beat_at(&self, offset: usize) -> Option<&Beat> {
        let started = self.beats.partition_point(|beat| beat.span.start <= offset);
        self.beats[..started].last().filter(|beat| offset <= beat.span.end)
    }

    /// Where to mark something that the whole document lacks: its opening fence or first words.
    pub fn anchor(&self) -> Span {
        let fence = self.frontmatter.as_ref().map(|it| it.fences.opening);
        let first_line = || {
            let block = self.blocks.first()?;
            let line = block.lines().next()?;
            Some(block.source(Span::new(0, block.text.floor_char_boundary(line.end.min(60)))))
        };
        let first_beat = self.beats.first().map(|beat| beat.label);
        fence.or(first_beat).or_else(first_line).unwrap_or(Span::at(self.body_start))
    }

    /// Finds the kind and, for a script, what the audience gets.
    fn settle_kind(&mut self, options: ParseOptions) {
        let declared =
            Kind::declared(&self.text, self.frontmatter.as_deref(), &self.blocks, options);
        (self.kind, self.is_declared) = (declared.unwrap_or(Kind::Prose), declared.is_some());
        let naming =
            declared.is_none().then(|| Naming::of(options.file_name, self.frontmatter.as_deref()));
        let is_audited = self.value(kind::AUDIT_KEY).is_some();
        let is_possible = declared.map_or_else(
            || {
                is_audited
                    || naming.is_some_and(|it| it.sign.is_some())
                    || script::may_be_script(&self.blocks)
            },
            |it| it == Kind::Script,
        );
        if !is_possible || self.past_limit.is_some() {
            return;
        }
        let layout = Layout::of(&self.blocks, naming);
        self.is_declared |= is_audited && !layout.signs.suffice;
        if !self.is_declared && !layout.signs.suffice {
            self.sign_of_script = layout.signs.hint;
            return;
        }
        self.kind = Kind::Script;
        for (block, passage) in layout.heard {
            self.blocks[block].heard.push(passage);
        }
        for (block, doubt) in layout.doubts {
            self.blocks[block].doubts.push(doubt);
        }
        (self.scaffolding, self.spoken_words) = (layout.scaffolding, layout.spoken_words);
        self.length = layout.length;
        (self.beats, self.close, self.unread) = (layout.beats, layout.close, layout.unread);
    }

    /// A fence is code unless a script speaks in it.
    fn keep_heard_fences(&mut self, mut comments: Vec<Span>) {
        let unheard: Vec<Block> =
            self.blocks.extract_if(.., |it| it.is_fenced() && it.heard.is_empty()).collect();
        if self.kind == Kind::Script {
            self.unheard_fences = unheard;
        }
        let is_beside_speech =
            |it: &Span| self.blocks_at(it.widened(2, &self.text)).iter().any(|it| it.is_fenced());
        comments.retain(is_beside_speech);
        if !comments.is_empty() {
            self.comments.extend(comments);
            self.comments.sort_unstable();
        }
    }

    fn read_quotes(&mut self, searches: &mut near_match::Searches) {
        if let Some(frontmatter) = &self.frontmatter {
            self.sources = sources::locate(frontmatter, &self.blocks, searches);
        }
        self.attributed_quotes = borrowed::attributed_quotes(&self.blocks);
        let excerpts = self.sources.iter().flat_map(Source::places).copied();
        self.protected = excerpts.chain(self.attributed_quotes.iter().map(|it| it.span)).collect();
    }
}

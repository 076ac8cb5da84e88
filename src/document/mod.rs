//! Text in, [`Document`] out. Every span on a document is a byte range in the unmodified text.

mod block;
mod chunks;
mod cues;
mod draft;
pub mod frontmatter;
mod hidden;
mod html;
mod kind;
mod labels;
pub mod markdown;
mod near_match;
mod outline;
mod prose;
mod quotations;
pub mod sources;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use block::Block;
pub use cues::Channel;
pub use draft::Draft;
use frontmatter::{Fences, Frontmatter, Node};
pub use kind::{EDUCATIONAL_FORMATS, Kind};
pub use outline::Beat;
pub use prose::{BlockKind, MarkKind, Prose};
use sources::Source;

use crate::language::{Language, LanguageVotes, sentences};
use crate::text::{Memo, Span, SpanSet};

/// Parsing stops soon after this many paragraphs, list items and table cells.
pub const MAX_BLOCKS: usize = 250_000;

#[derive(Debug, PartialEq)]
pub struct Document {
    pub text: String,
    pub kind: Kind,
    /// The language of most of the text.
    pub language: Language,
    pub frontmatter: Option<Arc<Frontmatter>>,
    /// The offset after the frontmatter and the byte order mark.
    pub body_start: usize,
    pub blocks: Vec<Block>,
    /// HTML comments, with their delimiters.
    pub comments: Vec<Span>,
    /// These four are empty unless the document is a script.
    pub beats: Vec<Beat>,
    pub close: SpanSet,
    pub sources: Vec<Source>,
    pub attributed_quotes: Vec<AttributedQuote>,
    /// Words that belong to someone else. In a script: source excerpts and attributed italic
    /// quotations. Elsewhere: every quotation and blockquote.
    pub protected: SpanSet,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttributedQuote {
    /// With the quote marks.
    pub span: Span,
    /// The prose inside them.
    pub words: String,
}

/// What the settings say about reading one file.
#[derive(Clone, Copy, Default)]
pub struct ParseOptions<'a> {
    pub is_script: bool,
    /// Names that count as "Beat" does.
    pub beat_names: &'a [String],
}

/// Parses successive versions of a file, each at the cost of what changed. The beat names must
/// stay the same.
#[derive(Default)]
pub struct Parser {
    frontmatter: Memo<Option<Arc<Frontmatter>>>,
    chunks: Memo<Arc<chunks::Chunk>>,
}

impl Parser {
    pub fn parse(&mut self, text: String, options: ParseOptions) -> Document {
        let frontmatter = Fences::find(&text).and_then(|fences| {
            let key = xxhash_rust::xxh3::xxh3_128(&text.as_bytes()[..fences.end]);
            self.frontmatter.get(key, || Frontmatter::parse(&text).map(Arc::new))
        });
        self.frontmatter.forget_unused();
        let mark = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let body_start = frontmatter.as_ref().map_or(mark, |it| it.fences.end);

        let (mut blocks, mut comments) = (Vec::new(), Vec::new());
        let mut votes = LanguageVotes::default();
        for (offset, chunk) in
            chunks::split(&text[body_start..], options.beat_names, &mut self.chunks)
        {
            let base = body_start + offset;
            comments.extend(chunk.comments.iter().map(|span| span.shifted(base)));
            for prose in &chunk.blocks {
                votes += prose.votes;
                blocks.push(Block { prose: prose.clone(), base, section: None });
            }
        }
        let kind = Kind::of(&text, frontmatter.as_deref(), &blocks, options.is_script);
        let mut document = Document {
            text,
            kind,
            language: votes.winner().unwrap_or_default(),
            frontmatter,
            body_start,
            blocks,
            comments,
            beats: Vec::new(),
            close: SpanSet::default(),
            sources: Vec::new(),
            attributed_quotes: Vec::new(),
            protected: SpanSet::default(),
        };
        if kind == Kind::Script {
            document.read_script();
        } else {
            document.protected = document.blocks.iter().flat_map(quoted_spans).collect();
        }
        document
    }
}

fn quoted_spans(block: &Block) -> impl Iterator<Item = Span> + '_ {
    let whole = block.in_blockquote.then(|| block.whole());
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
        let first = self.blocks.partition_point(|block| block.extent().end < span.start);
        let count = self.blocks[first..].partition_point(|block| block.extent().start <= span.end);
        &self.blocks[first..first + count]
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

    fn read_script(&mut self) {
        self.beats = outline::read(&mut self.blocks);
        self.close = outline::close(&self.blocks, &self.beats).into_iter().collect();
        if let Some(frontmatter) = &self.frontmatter {
            self.sources = sources::locate(frontmatter, &self.blocks);
        }
        for (index, block) in self.blocks.iter().enumerate() {
            let is_announced = index > 0 && self.blocks[index - 1].quotations.announces;
            let is_credited = || self.blocks.get(index + 1).is_some_and(|next| next.cues.is_byline);
            for quote in &block.quotations.italic {
                let passages = &block.cues.passages;
                let first =
                    passages.partition_point(|passage| passage.span.end <= quote.span.start);
                let is_heard = block.section != Some(Channel::Unheard)
                    && passages.get(first).is_some_and(|passage| passage.span.overlaps(quote.span));
                let is_attributed = quote.is_attributed
                    || is_announced && quote.span.start == 0
                    || quote.span.end + 1 >= block.text.len() && is_credited();
                if is_heard && is_attributed {
                    let words = block.text[quote.words].to_owned();
                    self.attributed_quotes
                        .push(AttributedQuote { span: block.source(quote.span), words });
                }
            }
        }
        let excerpts = self.sources.iter().flat_map(Source::places).copied();
        self.protected = excerpts.chain(self.attributed_quotes.iter().map(|it| it.span)).collect();
    }
}

//! Parses one chunk of markdown into blocks of prose.

use std::borrow::Cow;
use std::sync::Arc;

use pulldown_cmark::{
    BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd,
};

use super::chunks::{Chunk, Tail};
use super::cues::{Channel, Cues};
use super::prose::{BlockKind, MarkKind, ProseBuilder};
use super::quotations::Quotations;
use super::{html, labels};
use crate::language::LanguageVotes;
use crate::text::words::count_words;
use crate::text::{Span, lines, with_plain_line_ends};

/// The markdown extensions that writers' tools have.
pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

pub(super) fn parse(text: &str, id: u128, beat_names: &[String]) -> Chunk {
    let mut source = with_plain_line_ends(text);
    let has_open_aside = blank_out_asides(&mut source);
    let mut reader = Reader { source: &source, id, beat_names, ..Reader::default() };
    // Definitions may be in another chunk. A lone `[word]` stays text: it is a stage direction.
    let resolve = |link: BrokenLink| {
        (link.link_type != LinkType::Shortcut)
            .then_some((CowStr::Borrowed(""), CowStr::Borrowed("")))
    };
    for (event, range) in
        Parser::new_with_broken_link_callback(&source, OPTIONS, Some(resolve)).into_offset_iter()
    {
        reader.read(event, range.into());
        if reader.chunk.blocks.len() > super::MAX_BLOCKS {
            return Chunk { tail: Tail::Closed, ..reader.chunk };
        }
    }
    if has_open_aside {
        reader.chunk.tail = Tail::Open;
    }
    reader.chunk
}

/// Blanks Obsidian's `%%` comment blocks and `$$` formulas. Returns whether one is left open.
fn blank_out_asides(source: &mut Cow<str>) -> bool {
    let mut open: Option<Span> = None;
    let mut asides = Vec::new();
    for line in lines(source).map(|line| line.trimmed(source)) {
        match open {
            Some(start) if source[start.range()] == source[line.range()] => {
                asides.push(start.start..line.end);
                open = None;
            }
            None if matches!(&source[line.range()], "%%" | "$$") => open = Some(line),
            _ => {}
        }
    }
    for aside in asides {
        let blank = " ".repeat(aside.len());
        source.to_mut().replace_range(aside, &blank);
    }
    open.is_some()
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    id: u128,
    beat_names: &'a [String],
    chunk: Chunk,
    builder: ProseBuilder,
    kind: BlockKind,
    blockquotes: usize,
    lists: usize,
    images: usize,
    /// Inside an autolink or an inline `<code>` element.
    is_literal: bool,
    /// The lines of the code or HTML block that is being read.
    raw_lines: Option<Vec<Span>>,
    is_indented_block: bool,
    /// The end of the last text, to tell an escape's backslash from one that is text.
    text_end: usize,
    /// What each column of a two-column script holds, by its header.
    columns: Vec<Option<Channel>>,
    column: usize,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, span: Span) {
        match event {
            Event::Start(Tag::Image { .. }) => {
                if self.images == 0 {
                    self.builder.object(span);
                }
                self.images += 1;
            }
            Event::End(TagEnd::Image) => self.images -= 1,
            _ if self.images > 0 => {}
            Event::Start(tag) => self.start(&tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(text) | Event::Html(text) => match &mut self.raw_lines {
                Some(lines) => lines.push(span),
                None if self.is_literal => self.builder.hidden(|it| it.decoded(&text, span)),
                None => self.text(&text, span),
            },
            Event::Code(code) => self.builder.hidden(|it| it.decoded(code.trim(), span)),
            Event::InlineHtml(tag) => self.inline_html(&tag, span),
            Event::FootnoteReference(_) => self.builder.object(span),
            Event::SoftBreak | Event::HardBreak => self.builder.white_space(span, true),
            Event::Rule => self.boundary(),
            Event::TaskListMarker(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
    }

    fn start(&mut self, tag: &Tag, span: Span) {
        match tag {
            Tag::Emphasis => return self.builder.open(MarkKind::Emphasis, span),
            Tag::Strong => return self.builder.open(MarkKind::Strong, span),
            Tag::Strikethrough => return self.builder.open(MarkKind::Strikethrough, span),
            Tag::Link { link_type, .. } => {
                self.is_literal = matches!(link_type, LinkType::Autolink | LinkType::Email);
                return self.builder.open(MarkKind::Link, span);
            }
            _ => self.boundary(),
        }
        match tag {
            Tag::Heading { level, .. } => self.kind = BlockKind::Heading(*level as u8),
            Tag::BlockQuote(_) => self.blockquotes += 1,
            Tag::List(_) | Tag::FootnoteDefinition(_) => self.lists += 1,
            Tag::CodeBlock(kind) => {
                self.is_indented_block = *kind == CodeBlockKind::Indented;
                self.raw_lines = Some(Vec::new());
            }
            Tag::HtmlBlock => self.raw_lines = Some(Vec::new()),
            Tag::TableHead => {
                (self.kind, self.columns, self.column) = (BlockKind::TableHeader, vec![], 0)
            }
            Tag::TableRow => (self.kind, self.column) = (BlockKind::TableCell, 0),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {
                return self.builder.close();
            }
            TagEnd::Link => {
                self.is_literal = false;
                return self.builder.close();
            }
            _ => self.boundary(),
        }
        let raw_lines = self.raw_lines.take().unwrap_or_default();
        let is_top_level = self.blockquotes + self.lists == 0;
        match tag {
            TagEnd::Heading(_) | TagEnd::Table => self.kind = BlockKind::Paragraph,
            TagEnd::TableCell => self.column += 1,
            TagEnd::BlockQuote(_) => self.blockquotes -= 1,
            TagEnd::List(_) | TagEnd::FootnoteDefinition => {
                self.lists -= 1;
                self.chunk.tail = Tail::List;
            }
            TagEnd::CodeBlock if self.is_indented_block => self.indented_block(&raw_lines),
            // A chunk ends in a blank line, which only a fence that is still open takes in.
            TagEnd::CodeBlock if is_top_level && span.end == self.source.len() => {
                self.chunk.tail = Tail::Open;
            }
            TagEnd::HtmlBlock => {
                let (runs, is_closed) =
                    html::read(self.source, &raw_lines, &mut self.chunk.comments);
                let is_quote =
                    usize::from(html::name(self.source[span].trim_start()) == "blockquote");
                self.blockquotes += is_quote;
                for run in runs {
                    self.builder = run;
                    self.boundary();
                }
                self.blockquotes -= is_quote;
                if !is_closed && is_top_level && span.end == self.source.len() {
                    self.chunk.tail = Tail::Open;
                }
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str, span: Span) {
        let is_escaped = span.start > self.text_end && self.source[..span.start].ends_with('\\')
            || span.start == 1 && self.source.starts_with('\\');
        if text != &self.source[span] {
            self.builder.decoded(text, span);
        } else if is_escaped && text.starts_with(|c: char| c.is_ascii_punctuation()) {
            self.builder.decoded(&text[..1], Span::new(span.start - 1, span.start + 1));
            self.builder.verbatim(&text[1..], span.start + 1);
        } else {
            self.builder.verbatim(text, span.start);
        }
        self.text_end = span.end;
    }

    fn inline_html(&mut self, tag: &str, span: Span) {
        let name = html::name(tag);
        if tag.starts_with("<!--") {
            self.chunk.comments.push(span);
        } else if html::is_raw(&name) {
            self.is_literal = !tag.starts_with("</");
        } else if name == "br" {
            self.builder.white_space(Span::at(span.end), true);
        }
        self.builder.object(span);
    }

    /// People paste from word processors, which indent paragraphs.
    fn indented_block(&mut self, lines: &[Span]) {
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
        let source = self.source;
        let block = Span::new(first.start, last.end);
        let mut all = crate::text::lines(&source[block]).map(|line| line.shifted(block.start));
        let is_blank =
            |line: &Span| source[*line].trim_matches([' ', '\t', '>', '\r', '\n']).is_empty();
        while let Some(opening) = all.find(|line| !is_blank(line)) {
            let end = all.by_ref().take_while(|line| !is_blank(line)).last().unwrap_or(opening).end;
            let paragraph = Span::new(opening.start, end).trimmed(source);
            if !reads_as_sentences(&source[paragraph]) {
                continue;
            }
            // With the indent gone it parses as a paragraph, inline markup and all.
            for (event, range) in Parser::new_ext(&source[paragraph], OPTIONS).into_offset_iter() {
                self.read(event, Span::from(range).shifted(paragraph.start));
            }
        }
    }

    /// Ends the block that is being read, if there is one.
    fn boundary(&mut self) {
        self.chunk.tail = Tail::Closed;
        self.is_literal = false;
        let Some(mut prose) = std::mem::take(&mut self.builder).finish() else { return };
        prose.id = self.id.wrapping_add(self.chunk.blocks.len() as u128);
        prose.kind = match self.kind {
            BlockKind::Paragraph if self.lists > 0 => BlockKind::ListItem,
            kind => kind,
        };
        prose.in_blockquote = self.blockquotes > 0;
        let visible = prose.hidden.gaps(prose.whole());
        prose.words = visible.into_iter().map(|span| count_words(&prose.text[span])).sum();
        prose.votes = LanguageVotes::of(&prose.text[..prose.text.floor_char_boundary(400)]);
        let column = match prose.kind {
            BlockKind::TableHeader => {
                self.columns.resize(self.column, None);
                self.columns.push(labels::column_channel(&prose.text));
                self.columns[self.column].map(|_| Channel::Unheard)
            }
            BlockKind::TableCell => self.columns.get(self.column).copied().flatten(),
            _ => None,
        };
        prose.cues = Cues::read(&prose, column, self.beat_names);
        prose.quotations = Quotations::read(&prose);
        self.chunk.blocks.push(Arc::new(prose));
    }
}

fn reads_as_sentences(text: &str) -> bool {
    let mut parts = text.split("<!--");
    let uncommented =
        parts.next().into_iter().chain(parts.map(|it| it.split_once("-->").map_or(it, |it| it.1)));
    let text = uncommented.collect::<String>();
    let text = text.trim_end();
    let is_wording = |word: &str| {
        let core =
            word.trim_matches(|c: char| !c.is_alphanumeric() && !"(){}=<>$#/\\-".contains(c));
        let core = core.trim_start_matches('(').trim_end_matches(')');
        core.is_empty()
            || core == "--"
            || core.starts_with(char::is_alphanumeric)
                && core.chars().all(|c| c.is_alphanumeric() || "'’-—–.,:".contains(c))
    };
    let total = text.split_whitespace().count();
    let wording = text.split_whitespace().filter(|word| is_wording(word)).count();
    let is_decoration = |c: char| crate::text::words::is_quote_mark(c) || "*_)[]".contains(c);
    let bare = text.trim_matches(is_decoration);
    let starts = bare.starts_with(char::is_alphanumeric);
    let ends = bare.ends_with(['.', '!', '?', '…']) && !bare.ends_with(" .");
    let is_long_and_plain = total >= 8 && bare.starts_with(char::is_uppercase) && wording == total;
    starts && total >= 2 && wording * 10 >= total * 9 && (ends || is_long_and_plain)
}

//! Parses one chunk of markdown into blocks of prose.

use std::sync::Arc;

use pulldown_cmark::{
    BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd,
};

use super::chunks::{Chunk, Tail, leaves_something_open};
use super::cued::CuedProse;
use super::html::TableTag;
use super::prose::{BlockKind, Container, MarkKind, Prose, ProseBuilder};
use super::tables::{Table, Top};
use super::verbatim::{may_be_speech, reads_as_sentences, without_markers};
use super::{Unclosed, dialects, exports, html};
use crate::language::LanguageVotes;
use crate::text::words::count_words;
use crate::text::{Span, SpanSet, line_span};

/// The markdown extensions that writers' tools have.
pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

pub(super) fn parse(text: &str, beat_names: &[String]) -> Chunk {
    read(text, false, beat_names)
}

/// Parses a chunk that goes on with a table, under an empty `header` from which its spans count.
pub(super) fn parse_under(header: &str, text: &str, beat_names: &[String]) -> Chunk {
    read(&[header, text].concat(), true, beat_names)
}

fn read(text: &str, continues_table: bool, beat_names: &[String]) -> Chunk {
    let mut masked = dialects::mask(text);
    let source = &*masked.source;
    let mut reader = Reader {
        source,
        unmasked: text,
        masks: masked.masks,
        continues_table,
        ..Reader::default()
    };
    // Definitions may be in another chunk. A lone `[word]` stays text: it is a stage direction.
    let resolve = |link: BrokenLink| {
        (link.link_type != LinkType::Shortcut)
            .then_some((CowStr::Borrowed(""), CowStr::Borrowed("")))
    };
    for (event, range) in
        Parser::new_with_broken_link_callback(source, OPTIONS, Some(resolve)).into_offset_iter()
    {
        reader.read(event, range.into());
        if reader.blocks.len() > super::limits::MAX_BLOCKS {
            reader.chunk.tail = Tail::Closed;
            break;
        }
    }
    if reader.table.is_some() {
        masked.awaits.push("</table>");
        reader.table_tag(TableTag::End);
    }
    reader.chunk.comments.extend(masked.comments);
    reader.chunk.comments.sort_unstable();
    reader.chunk.comments.dedup_by(|next, kept| next.overlaps(*kept));
    let stray = || reader.blocks.iter().find_map(|prose| stray_opener(prose, text));
    reader.chunk.unclosed = reader.chunk.unclosed.or_else(|| stray().map(Unclosed::Comment));
    let cued = |prose| Arc::new(CuedProse::read(prose, beat_names));
    let blocks: Vec<Arc<CuedProse>> = reader.blocks.into_iter().map(cued).collect();
    let is_cut_in_a_line =
        !text.ends_with("\n\n") && blocks.last().is_some_and(|it| leaves_something_open(it));
    let tail = match reader.chunk.tail {
        Tail::Closed | Tail::Blockquote if is_cut_in_a_line => Tail::Unfinished,
        tail => tail,
    };
    Chunk {
        blocks,
        tail,
        awaits: masked.awaits,
        ends_in_rule: reader.is_under_rule,
        ..reader.chunk
    }
}

/// A `<!--` that is left in the text, so that what it was meant to hide is not hidden.
fn stray_opener(prose: &Prose, source: &str) -> Option<Span> {
    let openers = memchr::memmem::find_iter(prose.text.as_bytes(), "<!--");
    openers
        .map(|at| Span::new(at, at + 4))
        .filter(|&it| !prose.hidden.overlaps(it))
        .map(|it| prose.source_in_chunk(it))
        .find(|&it| &source[it] == "<!--")
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    unmasked: &'a str,
    masks: SpanSet,
    blocks: Vec<Prose>,
    chunk: Chunk,
    builder: ProseBuilder,
    kind: BlockKind,
    blockquotes: usize,
    /// The next block is not the first of its blockquote.
    continues_blockquote: bool,
    container: Container,
    is_task: bool,
    links_to_highlight: bool,
    is_under_rule: bool,
    lists: usize,
    /// How many images and struck passages are open, whose text no reader gets.
    unseen: usize,
    /// Inside an autolink or an inline `<code>` element.
    is_literal: bool,
    /// The lines of the code or HTML block that is being read.
    raw_lines: Option<Vec<Span>>,
    /// The language of the fence that is being read, which an indented block has none of.
    fence: Option<String>,
    /// The end of the last text, to tell an escape's backslash from one that is text.
    text_end: usize,
    table: Option<Table>,
    continues_table: bool,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, span: Span) {
        let is_unseen = |tag: TagEnd| {
            tag == TagEnd::Image
                || tag == TagEnd::Strikethrough && self.unmasked[span].starts_with("~~")
        };
        match event {
            Event::Start(tag) if is_unseen(tag.to_end()) => {
                if self.unseen == 0 {
                    self.builder.object(span);
                }
                self.unseen += 1;
            }
            Event::End(tag) if is_unseen(tag) => self.unseen -= 1,
            _ if self.unseen > 0 => {}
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
            Event::Rule => {
                self.boundary();
                self.is_under_rule = true;
            }
            Event::TaskListMarker(_) => self.is_task = true,
            Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
    }

    fn start(&mut self, tag: &Tag, span: Span) {
        match tag {
            Tag::Emphasis => return self.builder.open(MarkKind::Emphasis, span),
            Tag::Strong => return self.builder.open(MarkKind::Strong, span),
            Tag::Strikethrough if self.unmasked[span].starts_with('=') => {
                return self.builder.open(MarkKind::Highlight, span);
            }
            Tag::Strikethrough => return self.builder.open(MarkKind::Strikethrough, span),
            Tag::Link { link_type, dest_url, .. } => {
                self.links_to_highlight |= exports::is_highlight(dest_url);
                self.is_literal = matches!(link_type, LinkType::Autolink | LinkType::Email);
                return self.builder.open(MarkKind::Link, span);
            }
            _ => self.boundary(),
        }
        match tag {
            Tag::Heading { .. } if is_above_rule(&self.source[span]) => {}
            Tag::Heading { level, .. } => self.kind = BlockKind::Heading(*level as u8),
            Tag::BlockQuote(_) => {
                self.blockquotes += 1;
                self.container = dialects::callout(&self.source[span]).unwrap_or(self.container);
            }
            Tag::List(_) => self.lists += 1,
            Tag::FootnoteDefinition(_) => {
                (self.lists, self.container) = (self.lists + 1, Container::Note)
            }
            Tag::CodeBlock(kind) => {
                self.fence = match kind {
                    CodeBlockKind::Fenced(language) => Some(language.to_string()),
                    CodeBlockKind::Indented => None,
                };
                self.raw_lines = Some(Vec::new());
            }
            Tag::HtmlBlock => self.raw_lines = Some(Vec::new()),
            Tag::Table(_) => {
                self.table_tag(TableTag::End);
                let is_continued = self.continues_table && span.start == 0;
                let top = if is_continued { Top::Continued } else { Top::Header };
                self.table = Some(Table::new(top));
            }
            Tag::TableHead | Tag::TableRow => self.table_tag(TableTag::Row),
            Tag::TableCell => self.table_tag(TableTag::Cell),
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
            TagEnd::Heading(_) => {
                self.is_under_rule = self.kind == BlockKind::Paragraph;
                self.kind = BlockKind::Paragraph;
            }
            TagEnd::Table => {
                self.chunk.tail = match &self.table {
                    Some(table) if is_top_level && span.end == self.source.len() => {
                        table.tail(span.len())
                    }
                    _ => Tail::Unfinished,
                };
                self.table_tag(TableTag::End);
            }
            TagEnd::BlockQuote(_) => {
                self.blockquotes -= 1;
                if self.blockquotes == 0 {
                    (self.container, self.continues_blockquote) = (Container::None, false);
                }
                self.chunk.tail = Tail::Blockquote;
            }
            TagEnd::List(_) | TagEnd::FootnoteDefinition => {
                self.lists -= 1;
                if tag == TagEnd::FootnoteDefinition {
                    self.container = Container::None;
                }
                self.chunk.tail = Tail::List;
            }
            TagEnd::CodeBlock => match self.fence.take() {
                Some(language) => self.fenced_block(&language, span, &raw_lines, is_top_level),
                None => self.indented_block(&raw_lines),
            },
            TagEnd::HtmlBlock => self.html_block(span, &raw_lines, is_top_level),
            _ => {}
        }
    }

    fn table_tag(&mut self, tag: TableTag) {
        match (tag, &mut self.table) {
            (TableTag::Row, Some(table)) => table.start_row(),
            (TableTag::Cell, Some(table)) => table.start_cell(),
            (TableTag::Row | TableTag::Cell, None) => {}
            (TableTag::Start | TableTag::End, open) => {
                let next = matches!(tag, TableTag::Start).then(Table::default);
                if let Some(table) = std::mem::replace(open, next) {
                    table.finish(&mut self.blocks);
                }
            }
        }
    }

    fn html_block(&mut self, span: Span, lines: &[Span], is_top_level: bool) {
        let source = self.source;
        let (runs, is_closed) =
            html::read(source, &self.unmasked_parts(lines), &mut self.chunk.comments);
        let element = html::name(source[span].trim_start());
        let (is_quote, outer) = (usize::from(element == "blockquote"), self.container);
        self.blockquotes += is_quote;
        // Notion's callout.
        if source[span].trim_start().starts_with("<aside") {
            self.container = Container::Note;
        }
        for run in runs {
            run.table_tags.into_iter().for_each(|tag| self.table_tag(tag));
            self.builder = run.text;
            self.boundary();
        }
        (self.blockquotes, self.container) = (self.blockquotes - is_quote, outer);
        self.continues_blockquote &= self.blockquotes > 0;
        self.chunk.tail = Tail::Unfinished;
        let opener = source[span].find("<!--").map(|at| span.start + at);
        let swallows = |it: &&Span| {
            span.covers(**it)
                && source[**it][4..].contains("\n\n")
                && source[**it][4..].contains("<!--")
        };
        let swallowing = self.chunk.comments.iter().rev().take(2).find(swallows).map(|it| it.start);
        if let Some(at) = opener.filter(|_| !is_closed).or(swallowing) {
            self.chunk.unclosed.get_or_insert(Unclosed::Comment(Span::new(at, at + 4)));
        }
        if !is_closed && is_top_level && span.end == source.len() {
            self.chunk.tail = Tail::Open;
        }
    }

    /// Text, which may hold masks.
    fn text(&mut self, text: &str, span: Span) {
        if text != &self.source[span] || !self.masks.overlaps(span) {
            return self.plain_text(text, span);
        }
        let masks: Vec<Span> = self.masks.overlapping(span).collect();
        let mut start = span.start;
        for mask in masks {
            let before = Span::new(start, mask.start.max(start));
            self.plain_text(&self.source[before], before);
            self.builder.object(mask);
            start = mask.end.min(span.end);
        }
        self.plain_text(&self.source[start..span.end], Span::new(start, span.end));
    }

    fn plain_text(&mut self, text: &str, span: Span) {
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
            return self.builder.comment(tag, span);
        } else if name == "q" {
            return html::quotation(&mut self.builder, self.source, span);
        } else if html::is_raw(&name) {
            self.is_literal = !tag.starts_with("</");
        } else if name == "br" {
            self.builder.white_space(Span::at(span.end), true);
        }
        self.builder.object(span);
    }

    fn unmasked_parts(&self, lines: &[Span]) -> Vec<Span> {
        lines.iter().flat_map(|&line| self.masks.gaps(line)).collect()
    }

    /// Reads a fence that is not plainly code, since some scripts keep their speech in fences.
    fn fenced_block(&mut self, language: &str, span: Span, lines: &[Span], is_top_level: bool) {
        let source = self.source;
        let opening = Span::new(span.start, line_span(source, span.start).end).trimmed(source);
        let content = lines
            .first()
            .zip(lines.last())
            .map_or(Span::at(opening.end), |(first, last)| Span::new(first.start, last.end));
        let marker = dialects::fence_marker(&source[opening]).unwrap_or("```");
        let is_closed = source[content.end..span.end.max(content.end)].contains(marker);
        // The closer that it found belongs to a later fence.
        let swallows = is_top_level
            && source[content].lines().any(|it| dialects::fence_marker(it) == Some(marker));
        if !is_closed || swallows {
            self.chunk.unclosed.get_or_insert(Unclosed::Fence(opening));
        } else if may_be_speech(language, &source[content]) {
            let each_line = lines.iter().flat_map(|&part| {
                crate::text::lines(&source[part]).map(move |it| it.shifted(part.start))
            });
            let all: Vec<Span> = each_line.collect();
            let outer = std::mem::replace(&mut self.container, Container::Fence);
            for paragraph in all.split(|&line| source[line].trim().is_empty()) {
                let parts: Vec<Span> =
                    paragraph.iter().flat_map(|&line| without_markers(source, line)).collect();
                for run in html::read(source, &parts, &mut self.chunk.fenced_comments).0 {
                    self.builder = run.text;
                    self.boundary();
                }
            }
            self.container = outer;
        }
        if !is_closed && is_top_level {
            self.chunk.tail = Tail::Open;
        }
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
        prose.kind = match self.kind {
            BlockKind::Paragraph if self.lists > 0 => BlockKind::ListItem,
            kind => kind,
        };
        prose.in_blockquote = self.blockquotes > 0;
        prose.continues_blockquote =
            std::mem::replace(&mut self.continues_blockquote, prose.in_blockquote);
        let is_highlight = std::mem::take(&mut self.links_to_highlight);
        let is_quote = (is_highlight || prose.in_blockquote) && exports::ends_in_source(&prose);
        prose.container = if is_quote && self.container == Container::None {
            Container::Quote
        } else {
            self.container
        };
        prose.list_depth = u8::try_from(self.lists).unwrap_or(u8::MAX);
        prose.is_task = std::mem::take(&mut self.is_task);
        prose.is_under_rule = std::mem::take(&mut self.is_under_rule);
        let visible = prose.hidden.gaps(prose.whole());
        prose.words = visible.into_iter().map(|span| count_words(&prose.text[span])).sum();
        prose.votes = LanguageVotes::of(&prose.text[..prose.text.floor_char_boundary(400)]);
        if let Some(table) = &mut self.table {
            table.add_block();
        }
        self.blocks.push(prose);
    }
}

/// A paragraph with `---` right under it, which markdown takes for a heading and its writer does not.
fn is_above_rule(heading: &str) -> bool {
    let Some((text, rule)) = heading.trim_end().rsplit_once('\n') else { return false };
    let text = text.trim_end();
    if rule != "---" {
        return rule.starts_with("---") && text.ends_with('.');
    }
    text.contains('\n')
        || text.len() > 80
        || text.ends_with(['.', '!', '"', '”', '“', ']'])
        || text.contains(":**")
}

//! Masks the syntax of markdown's dialects before the parser sees it: Obsidian, MDX, Hugo, Jekyll
//! and Pandoc. Each mask is as long as what it hides, so that offsets stay true.

use std::borrow::Cow;

use memchr::memmem;

use super::exports;
use super::labels::{Name, name_of};
use super::prose::Container;
use crate::language::lexicon::attribution::QUOTE_CALLOUTS;
use crate::text::search::{find_byte, is_among};
use crate::text::words::is_invisible;
use crate::text::{Span, SpanSet, line_span, lines, with_plain_line_ends};

pub struct Masked<'a> {
    pub source: Cow<'a, str>,
    /// The masks inside lines, which the parser reports as text.
    pub masks: SpanSet,
    /// The HTML comments among them.
    pub comments: Vec<Span>,
    /// What would close a comment, formula or shortcode that is open at the end.
    pub awaits: Vec<&'static str>,
}

/// Punctuation, so that emphasis beside a mask opens and closes as it would beside its syntax.
const FILLER: &str = "%";

/// Shortcodes and tags whose content is no prose: the start of the opener, and of the closer's name.
const RAW_TAGS: [(&str, &str); 8] = [
    ("{{< highlight", "/highlight"),
    ("{{<highlight", "/highlight"),
    ("{{< code ", "/code"),
    ("{{< mermaid", "/mermaid"),
    ("{{< katex", "/katex"),
    ("{{< comment", "/comment"),
    ("{% highlight", "endhighlight"),
    ("{% comment", "endcomment"),
];

pub fn mask(text: &str) -> Masked<'_> {
    let mut masker = Masker { text, ..Masker::default() };
    let (mut fence, mut at, mut starts_block): (Option<&str>, usize, bool) = (None, 0, true);
    for line in lines(text) {
        let content = text[line].trim_start_matches([' ', '\t', '>']);
        let marker = fence_marker(content);
        match fence {
            Some(open) => fence = fence.filter(|_| !marker.is_some_and(|it| it.starts_with(open))),
            None if line.start < at => at = masker.inline(at, line.end),
            None if marker.is_some() => fence = marker,
            None => {
                at = masker.line_start(line, starts_block);
                at = masker.inline(at, line.end);
            }
        }
        starts_block = content.trim().is_empty();
    }
    let mut source = with_plain_line_ends(text);
    for (span, with) in masker.edits {
        source.to_mut().replace_range(span.range(), &with.repeat(span.len()));
    }
    let masks = masker.masks.into_iter().collect();
    Masked { source, masks, comments: masker.comments, awaits: masker.missing }
}

/// The run of backticks or tildes that opens or closes a fence on this line.
pub fn fence_marker(line: &str) -> Option<&str> {
    let first = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(first);
    (line.len() - rest.len() >= 3 && !rest.contains('`')).then(|| &line[..line.len() - rest.len()])
}

/// What a blockquote that starts with `[!note]` or the like holds.
pub fn callout(blockquote: &str) -> Option<Container> {
    // Each level of a nested blockquote comes here, so only its start is read.
    let start = &blockquote[..blockquote.floor_char_boundary(80)];
    let (kind, _) = start.trim_start_matches(['>', ' ']).strip_prefix("[!")?.split_once(']')?;
    match name_of(kind) {
        _ if QUOTE_CALLOUTS.contains(&kind.to_lowercase()) => Some(Container::Quote),
        Name::Speech | Name::Script | Name::Shown | Name::Caption => None,
        _ => Some(Container::Note),
    }
}

#[derive(Default)]
struct Masker<'a> {
    text: &'a str,
    /// What to fill, and with which character.
    edits: Vec<(Span, &'static str)>,
    masks: Vec<Span>,
    comments: Vec<Span>,
    /// The closers that the rest of the text lacks.
    missing: Vec<&'static str>,
}

impl Masker<'_> {
    /// Masks what only a line's start can be. Returns where to go on.
    fn line_start(&mut self, line: Span, starts_block: bool) -> usize {
        let text = &self.text[line];
        let is_code = text.starts_with("import ")
            && text.contains(['{', '\'', '"'])
            && (text.contains(" from ") || !text.trim_end().ends_with('.'))
            || ["export const ", "export default ", "export function ", "export {"]
                .iter()
                .any(|it| text.starts_with(it));
        if is_code && starts_block {
            let rest = lines(&self.text[line.start..])
                .take_while(|it| !self.text[it.shifted(line.start)].trim().is_empty());
            let end = line.start + rest.last().map_or(0, |it| it.end);
            return self.hide(Span::new(line.start, end).trimmed(self.text));
        }
        if text.trim_start().starts_with(":::") {
            return self.hide(line.trimmed(self.text));
        }
        if let Some(span) = exports::whole_line(text, &self.text[line.end..]) {
            return self.hide(span.shifted(line.start));
        }
        // A word processor's no-break space after a marker, or invisible character before it, would
        // turn a heading or a list item into a paragraph.
        let is_prefix = |c: char| {
            c == '\u{a0}' || is_invisible(c) || " #>-*+.".contains(c) || c.is_ascii_digit()
        };
        let prefix = &text[..text.len() - text.trim_start_matches(is_prefix).len()];
        if !prefix.is_ascii()
            && prefix.contains(['#', '>', '-', '*', '+', '.'])
            && !prefix.ends_with("**")
        {
            let odd = prefix.match_indices(|c: char| !c.is_ascii());
            let spans = odd.map(|(at, it)| Span::new(at, at + it.len()).shifted(line.start));
            self.edits.extend(spans.take(2).map(|span| (span, " ")));
            return line.start + prefix.len();
        }
        line.start
    }

    /// Masks what starts between `at` and `end`. Returns where that ends.
    fn inline(&mut self, mut at: usize, end: usize) -> usize {
        let (text, opens) = (&self.text[..end], |byte, _| is_among(byte, b"\\`<%${[^=(*"));
        while at < end {
            let Some(next) = find_byte(text, at, opens) else { return end };
            at = next;
            at = self.syntax_at(at, end).unwrap_or(at + 1);
        }
        at
    }

    fn syntax_at(&mut self, at: usize, line_end: usize) -> Option<usize> {
        let text = self.text;
        let (rest, line) =
            (&text[at..], &text[at..text.floor_char_boundary(line_end.min(at + 1000))]);
        let follows_space = text[..at].chars().next_back().is_none_or(char::is_whitespace);
        if let Some(end) = self.export_at(at, line, follows_space) {
            return Some(end);
        }
        match rest.as_bytes() {
            [b'\\', next, ..] => next.is_ascii().then_some(at + 2),
            [b'`', ..] => {
                let ticks = &line[..line.len() - line.trim_start_matches('`').len()];
                Some(
                    at + ticks.len()
                        + line[ticks.len()..].find(ticks).map_or(0, |it| it + ticks.len()),
                )
            }
            [b'<', b'!', b'-', b'-', ..] => self.comment(at, line_end),
            [b'%', b'%', ..] if !text[..at].ends_with(|c: char| c.is_ascii_digit()) => {
                self.through(at, 2, "%%")
            }
            [b'$', b'$', next, ..]
                if follows_space
                    && *next != b'$'
                    && (line.trim() == "$$" || line[2..].contains("$$")) =>
            {
                self.through(at, 2, "$$")
            }
            [b'{', b'>', b'>', ..] => self.through(at, 3, "<<}"),
            [b'{', b'-', b'-', ..] => self.through(at, 3, "--}"),
            [b'{', b'/', b'*', ..] => self.through(at, 3, "*/}"),
            [b'{', b'{', b'<' | b'%', ..] | [b'{', b'%', ..] => self.shortcode(at),
            [b'{', b'#' | b'.' | b':', ..] => {
                Some(self.hide(Span::new(at, at + attributes(line)?)))
            }
            [b'{', b'{', ..] => Some(at + 2),
            [b'{', ..] if text[..at].ends_with(')') && line[..attributes(line)?].contains('=') => {
                Some(self.hide(Span::new(at, at + attributes(line)?)))
            }
            [b'[', b'^', ..] => {
                let length = line.find(']').filter(|&it| !line[..it].contains(' '))? + 1;
                (!(follows_space && line[length..].starts_with(':')))
                    .then(|| self.hide(Span::new(at, at + length)))
            }
            // Pandoc's `[words]{.smallcaps}` is no stage direction.
            [b'[', ..] => {
                let close = line.find(']').filter(|&it| !line[1..it].contains('['))?;
                let after = line[close..]
                    .strip_prefix(']')
                    .filter(|it| it.starts_with("{.") || it.starts_with("{#"))?;
                let length = attributes(after)?;
                self.hide(Span::new(at, at + 1));
                Some(self.hide(Span::new(at + close, at + close + 1 + length)))
            }
            [b'^', ..] if follows_space => {
                let id = line[1..].trim_end();
                let is_id =
                    !id.is_empty() && id.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
                is_id.then(|| self.hide(Span::new(at, at + 1 + id.len())))
            }
            // The parser pairs a highlight's marks as it does those of struck text.
            [b'=', b'=', next, ..]
                if !next.is_ascii_whitespace()
                    && *next != b'='
                    && !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '=') =>
            {
                let close =
                    2 + line[2..].find("==").filter(|&it| !line[2..2 + it].ends_with(' '))?;
                self.edits.extend([0, close].map(|it| (Span::new(at + it, at + it + 2), "~")));
                Some(at + 2)
            }
            [b'<', next, ..] if next.is_ascii_alphabetic() => {
                Some(self.hide(Span::new(at, at + jsx_tag(rest)?)))
            }
            _ => None,
        }
    }

    /// Masks what an export has left at `at`, with which `line` starts.
    fn export_at(&mut self, at: usize, line: &str, follows_space: bool) -> Option<usize> {
        let anchor = || {
            let ends_word =
                |it: &Span| !follows_space && !line[it.end..].starts_with(char::is_alphanumeric);
            exports::docs_anchor(line).filter(ends_word)
        };
        let whole = match line.as_bytes() {
            [b'\\', b'(' | b'[', ..] => match exports::formula(line) {
                // The parser takes it for code, which is in the text and no prose, as `$maths$` is.
                Some(marks) => {
                    self.edits.extend(marks.map(|it| (it.shifted(at), "`")));
                    return Some(at + marks[1].end);
                }
                None => anchor(),
            },
            [b'[', ..] => exports::inline_field(line).or_else(anchor),
            [b'(', ..] => exports::inline_field(line),
            _ => None,
        };
        if let Some(span) = whole {
            return Some(self.hide(span.shifted(at)));
        }
        let [opener, closer] = match line.as_bytes() {
            [b'{', ..] => exports::tracked_change(line)?,
            [b'*', b'*', ..] => {
                let near = &self.text[self.text.ceil_char_boundary(at.saturating_sub(1000))..at];
                exports::loose_bold(near, line)?
            }
            _ => return None,
        };
        self.hide(closer.shifted(at));
        Some(self.hide(opener.shifted(at)))
    }

    /// Markdown ends a comment that opens inside a line with its paragraph, and its writer does not.
    fn comment(&mut self, at: usize, line_end: usize) -> Option<usize> {
        let text = self.text;
        let before = text[..at].trim_end_matches([' ', '\t', '>']);
        let follows_tag = text[..at].trim_end_matches([' ', '\t']).ends_with("-->");
        if !follows_tag && (before.is_empty() || before.ends_with(['\n', '\r'])) {
            return Some(text[at..].find("-->").map_or(text.len(), |it| at + it + 3));
        }
        // A closer after the next opener is that one's.
        let end = match text[at + 4..].find("<!--") {
            Some(next) => at + 2 + text[at + 2..at + 4 + next].find("-->")? + 3,
            None => self.find(at + 2, "-->")? + 3,
        };
        if end > line_end {
            self.comments.push(Span::new(at, end));
            self.hide(Span::new(at, end));
        }
        Some(end)
    }

    fn shortcode(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        let end = match rest.as_bytes() {
            [b'{', b'{', b'<', ..] => ">}}",
            [b'{', b'{', ..] => "%}}",
            _ => "%}",
        };
        let Some((_, closer)) = RAW_TAGS.iter().find(|(opener, _)| rest.starts_with(opener)) else {
            let tag = &rest[..rest.floor_char_boundary(4000)];
            return Some(self.hide(Span::new(at, at + 2 + tag[2..].find(end)? + end.len())));
        };
        let closes_at = self.find(at, closer)?;
        self.through(at, closes_at - at, end)
    }

    /// Masks from `at` through the first `closer` that comes `skip` bytes or more after it.
    fn through(&mut self, at: usize, skip: usize, closer: &'static str) -> Option<usize> {
        let end = self.find(at + skip, closer)? + closer.len();
        Some(self.hide(Span::new(at, end)))
    }

    fn find(&mut self, from: usize, closer: &'static str) -> Option<usize> {
        // Each opener with no closer would otherwise search the rest again.
        if self.missing.contains(&closer) {
            return None;
        }
        let found = memmem::find(&self.text.as_bytes()[from..], closer.as_bytes());
        if found.is_none() {
            self.missing.push(closer);
        }
        Some(from + found?)
    }

    /// What fills its lines becomes blank lines, so that it joins no paragraph.
    fn hide(&mut self, span: Span) -> usize {
        let text = self.text;
        let starts_line = text[..span.start]
            .trim_end_matches([' ', '\t'])
            .chars()
            .next_back()
            .is_none_or(|c| c == '\n' || c == '\r');
        if starts_line && text[span.end..line_span(text, span.end).end].trim().is_empty() {
            self.edits.push((span, " "));
        } else {
            self.edits.push((span, FILLER));
            self.masks.push(span);
        }
        span.end
    }
}

/// The length of the `{#id .class key=value}` that `text` starts with.
fn attributes(text: &str) -> Option<usize> {
    text.find('}').filter(|&it| it < 200 && !text[1..it].contains('{')).map(|it| it + 1)
}

/// The length of the tag that `text` starts with, if it is one that only MDX can read.
fn jsx_tag(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut has_braces) = (0usize, None, false);
    for (at, byte) in text.bytes().enumerate().take(4000).skip(1) {
        match (quote, byte) {
            (Some(open), _) => quote = quote.filter(|_| byte != open),
            (None, b'"') => quote = Some(byte),
            (None, b'{')
                if depth > 0 || text[..at].ends_with('=') || text[at..].starts_with("{...") =>
            {
                (depth, has_braces) = (depth + 1, true)
            }
            (None, b'}') => depth = depth.checked_sub(1)?,
            (None, b'<') if depth == 0 => return None,
            (None, b'>') if depth == 0 => return has_braces.then_some(at + 1),
            _ => {}
        }
    }
    None
}

//! What the readers of text share: numbered lines, markdown made plain, and clock times.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

/// "0:03", "1:02:10" or "00:00:03,200", as part of a pattern.
const TIME: &str = r"(?:[0-9]{1,3}:)?[0-9]{1,3}:[0-9]{2}(?:[.,:][0-9]{1,3})?";

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// A tab counts as four spaces.
    pub indent: usize,
    /// With no white space at its ends.
    pub text: &'a str,
}

/// The lines from `start` on.
pub fn numbered(text: &str, start: usize) -> impl Iterator<Item = Line<'_>> {
    let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}';
    let lines = crate::text::lines(text).enumerate().filter(move |it| it.1.start >= start);
    lines.map(move |(index, span)| {
        let blanks = text[span].chars().take_while(|&c| is_blank(c));
        let indent = blanks.map(|c| if c == '\t' { 4 } else { 1 }).sum();
        Line { number: index + 1, indent, text: text[span].trim_matches(is_blank) }
    })
}

/// Like [`numbered`], less the comments that a reader has put on lines of their own. Each cell of a
/// table is a paragraph.
pub fn body(text: &str, start: usize) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = numbered(text, start).collect();
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let rest = &lines[at + 1..];
        let until = |end: &str| rest.iter().take_while(|it| !it.text.contains(end)).count() + 1;
        let is_callout = line.text.starts_with("> [!") && !line.text.starts_with("> [!quote");
        let length = match line.text {
            "%%" => 1 + until("%%"),
            "<!--" => 1 + until("-->"),
            _ if is_callout => 1 + rest.iter().take_while(|it| it.text.starts_with('>')).count(),
            _ => 0,
        };
        lines[at..].iter_mut().take(length).for_each(|it| it.text = "");
        at += length.max(1);
    }
    lines.into_iter().flat_map(Line::cells).collect()
}

impl<'a> Line<'a> {
    /// Each with an empty line after it. A line that is no row stays as it is.
    fn cells(self) -> Vec<Line<'a>> {
        let Some(row) = self.text.strip_prefix("| ").and_then(|it| it.strip_suffix(" |")) else {
            return vec![self];
        };
        let texts = row.split(" | ").flat_map(|cell| [cell.trim(), ""]);
        texts.map(|text| Line { text, ..self }).collect()
    }

    /// Its level and its words.
    pub fn heading(&self) -> Option<(usize, &'a str)> {
        let words = self.text.trim_start_matches('#');
        let level = self.text.len() - words.len();
        (level > 0 && words.starts_with(' ')).then(|| (level, words.trim()))
    }

    /// The words of a list item.
    pub fn item(&self) -> Option<&'a str> {
        ["- ", "* ", "+ "].iter().find_map(|bullet| self.text.strip_prefix(bullet))
    }
}

/// The words of a line of markdown, with single spaces.
pub fn plain(markdown: &str) -> String {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"%%.*?%%|==|\[\^[^\]]*\]"));
    let has_markup = markdown.contains(['*', '_', '[', '<', '\\', '`', '&', '~', '%', '=']);
    if !has_markup && !markdown.starts_with(['>', '#', '-']) {
        return spaced(markdown);
    }
    let (mut words, mut unseen) = (String::new(), 0);
    let markdown = COMMENT.replace_all(markdown.trim(), "");
    for event in
        Parser::new_ext(&markdown, Options::ENABLE_WIKILINKS | Options::ENABLE_STRIKETHROUGH)
    {
        match event {
            Event::Start(Tag::Image { .. } | Tag::Strikethrough) => unseen += 1,
            Event::End(TagEnd::Image | TagEnd::Strikethrough) => unseen -= 1,
            Event::Text(text) | Event::Code(text) if unseen == 0 => words += &text,
            Event::Html(html) => words += &super::html::text(&html),
            Event::InlineHtml(tag) if tag.starts_with("<br") => words.push(' '),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                words.push(' ');
            }
            _ => {}
        }
    }
    spaced(&words)
}

pub fn spaced(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

/// The whole seconds of a [`TIME`].
pub fn seconds(time: &str) -> Option<u32> {
    let mut parts = time.split(['.', ',']).next()?.split(':').take(3);
    parts.try_fold(0u32, |sum, part| sum.checked_mul(60)?.checked_add(part.trim().parse().ok()?))
}

/// A page or a location, or the first of a range of them.
pub fn number(text: &str) -> Option<u32> {
    let first = text.trim().split(['-', '–']).next()?;
    first.trim_end_matches(".0").replace(',', "").parse().ok()
}

/// `TIME` in it stands for a [`TIME`].
pub fn pattern(pattern: &str) -> Regex {
    Regex::new(&pattern.replace("TIME", TIME)).expect("a valid pattern")
}

//! Reads the text and the comments out of raw HTML.

use super::prose::{MarkKind, ProseBuilder};
use crate::text::Span;

/// Elements whose content is not prose.
const RAW: &[&str] = &["script", "style", "pre", "code", "kbd", "samp", "textarea", "svg", "math"];

/// Elements that may stand inside a sentence.
const INLINE: &[&str] = &[
    "a", "b", "i", "u", "em", "strong", "span", "mark", "small", "sub", "sup", "abbr", "br", "img",
];

/// The name of the element that `tag` opens or closes, in lower case.
pub fn name(tag: &str) -> String {
    let name = tag.trim_start_matches(['<', '/']).chars();
    name.take_while(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

pub fn is_raw(name: &str) -> bool {
    RAW.contains(&name)
}

/// Whether an element's tags decide how the text between them is read.
pub fn holds_blocks(name: &str) -> bool {
    is_raw(name) || ["blockquote", "aside", "table", "tr", "td", "th"].contains(&name)
}

/// The text between two tags that end a paragraph.
#[derive(Default)]
pub struct Run {
    /// The tags of a table that stand before it.
    pub table_tags: Vec<TableTag>,
    pub text: ProseBuilder,
}

#[derive(Clone, Copy)]
pub enum TableTag {
    Start,
    Row,
    Cell,
    End,
}

impl TableTag {
    fn of(name: &str, is_closer: bool) -> Option<TableTag> {
        match (name, is_closer) {
            ("table", false) => Some(TableTag::Start),
            ("tr", false) => Some(TableTag::Row),
            ("td" | "th", false) => Some(TableTag::Cell),
            ("table", true) => Some(TableTag::End),
            _ => None,
        }
    }
}

/// Reads the HTML block whose lines are `lines` of `source`. Returns its runs of text, and whether
/// the block ended outside any comment or raw element.
pub fn read(source: &str, lines: &[Span], comments: &mut Vec<Span>) -> (Vec<Run>, bool) {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return (vec![], true) };
    let source = &source[..last.end];
    let mut runs = vec![Run::default()];
    let mut at = first.start;
    while at < source.len() && runs.len() <= super::limits::MAX_BLOCKS + 1 {
        let run = &mut runs.last_mut().expect("one at least").text;
        let tag_start = next_tag(source, at);
        // Between the lines stand the prefixes of a list or blockquote.
        for line in lines[lines.partition_point(|line| line.end <= at)..].iter() {
            if line.start >= tag_start {
                break;
            }
            add_text(run, source, Span::new(line.start.max(at), line.end.min(tag_start)));
        }
        let rest = &source[tag_start..];
        if rest.is_empty() {
            break;
        }
        let name = name(rest);
        let is_comment = rest.starts_with("<!--");
        let end = if is_comment {
            rest[2..].find("-->").map(|length| length + 5)
        } else if is_raw(&name) && !rest.starts_with("</") {
            let mut closers = rest.match_indices("</").map(|(at, _)| at);
            let closer = closers.find(|&at| self::name(&rest[at..]) == name);
            closer.and_then(|at| Some(at + rest[at..].find('>')? + 1))
        } else if rest.starts_with("<?") {
            rest.find("?>").map(|length| length + 2)
        } else if rest.starts_with("<![CDATA[") {
            rest.find("]]>").map(|length| length + 3)
        } else {
            Some(rest.find('>').map_or(rest.len(), |length| length + 1))
        };
        let Some(length) = end else { return (runs, false) };
        let tag = Span::new(tag_start, tag_start + length);
        if is_comment {
            comments.push(tag);
            run.comment(&source[tag], tag);
        } else if name == "q" {
            quotation(run, source, tag);
        } else if name == "code" || INLINE.contains(&name.as_str()) {
            if name == "br" {
                run.white_space(Span::at(tag.end), true);
            }
            run.object(tag);
        } else {
            if !run.is_empty() {
                runs.push(Run::default());
            }
            let next = runs.last_mut().expect("one at least");
            next.table_tags.extend(TableTag::of(&name, rest.starts_with("</")));
        }
        at = tag.end;
    }
    (runs, true)
}

/// Takes the tag that opens or closes a `<q>` element.
pub fn quotation(run: &mut ProseBuilder, source: &str, tag: Span) {
    if source[tag].starts_with("</") {
        run.close_quotation(tag);
    } else {
        run.open(MarkKind::Quotation, tag);
    }
}

fn next_tag(source: &str, from: usize) -> usize {
    let opens_tag = |c: char| c.is_ascii_alphabetic() || matches!(c, '/' | '!' | '?');
    let mut brackets = source[from..].match_indices('<').map(|(at, _)| from + at);
    brackets.find(|&at| source[at + 1..].starts_with(opens_tag)).unwrap_or(source.len())
}

fn add_text(run: &mut ProseBuilder, source: &str, span: Span) {
    let mut start = span.start;
    for at in source[span].match_indices('&').map(|(at, _)| span.start + at) {
        let Some(length) =
            source.as_bytes()[at..span.end].iter().take(32).position(|&it| it == b';')
        else {
            continue;
        };
        let entity = Span::new(at, at + length + 1);
        let text = html_escape::decode_html_entities(&source[entity]);
        if text != source[entity] && !source[entity][1..].contains('&') {
            run.verbatim(&source[start..at], start);
            run.decoded(&text, entity);
            start = entity.end;
        }
    }
    run.verbatim(&source[start..span.end], start);
}

//! Reads the `## Examples` section. Its findings look like YAML but seldom are, and may stand in
//! lists, code fences or bold labels, so it is read line by line.

use crate::document::Document;
use crate::language::lexicon::personas::{BAD, EXAMPLES, GOOD};
use crate::language::normalized;
use crate::text::words::words;
use crate::text::{Span, SpanSet, lines};

const FIELDS: [&str; 6] = ["target", "claim", "evidence", "ask", "severity", "category"];

pub struct Examples {
    pub heading: Span,
    /// The end of the section, less the white space there.
    pub end: usize,
    pub good: Vec<Example>,
    pub bad: Vec<Example>,
}

#[derive(Default)]
pub struct Example {
    /// What the persona says: its claim and ask, or all of an example that has no fields.
    pub speech: Vec<Span>,
    fields: Vec<&'static str>,
    /// Each field has a bullet of its own.
    is_bulleted: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Good,
    Bad,
}

impl Examples {
    pub fn read(document: &Document) -> Option<Examples> {
        let text = document.text.as_str();
        let mut lines = body_lines(document).into_iter();
        let is_title = |line: &Line| {
            let title = &text[line.span];
            let is_name = |it: Span| EXAMPLES.contains(&normalized(&title[it]));
            line.level.is_some() && words(title).take(2).any(is_name) && side_of(title).is_none()
        };
        let heading = lines.find(is_title)?;
        let rest: Vec<Line> = lines.collect();
        let next = rest.iter().position(|line| line.level.is_some() && line.level <= heading.level);
        let section = &rest[..next.unwrap_or(rest.len())];
        let end = text[..next.map_or(text.len(), |next| rest[next].span.start)].trim_end().len();
        let mut examples =
            Examples { heading: heading.span, end, good: Vec::new(), bad: Vec::new() };
        let is_label = |line: &Line| line.level.is_some() || label_side(&text[line.span]).is_some();
        let (mut side, mut side_level) = (None, None);
        for group in section.chunk_by(|_, next| !is_label(next)) {
            let first = &group[0];
            if is_label(first) {
                let named = side_of(&text[first.span]);
                let is_below = first.level > side_level && side_level.is_some();
                // "#### The bad opening" under "### Good" is the title of a good example.
                if !is_below || side.is_none() {
                    (side, side_level) = (named, first.level);
                }
            }
            let found = examples_in(text, &group[usize::from(is_label(first))..]);
            match side {
                Some(Side::Good) => examples.good.extend(found),
                Some(Side::Bad) => examples.bad.extend(found),
                None => {}
            }
        }
        Some(examples)
    }
}

struct Line {
    /// Without the white space at its ends.
    span: Span,
    indent: usize,
    /// For a heading.
    level: Option<usize>,
}

/// The filled lines of the body, without fence marks and comments of either kind.
fn body_lines(document: &Document) -> Vec<Line> {
    let text = document.text.as_str();
    let comments: SpanSet = document.comments.iter().copied().collect();
    let mut is_fenced = false;
    let read = |line: Span| {
        let line = line.shifted(document.body_start);
        let span =
            comments.gaps(line).into_iter().map(|it| it.trimmed(text)).find(|it| !it.is_empty())?;
        let (content, indent) = (&text[span], span.start - line.start);
        if content.starts_with("```") || content.starts_with("~~~") {
            is_fenced = !is_fenced;
            return None;
        }
        let hashes = content.len() - content.trim_start_matches('#').len();
        let level = (hashes > 0 && !is_fenced && indent < 2).then_some(hashes);
        let is_filled = content.contains(char::is_alphanumeric);
        (is_filled && (hashes == 0 || level.is_some())).then_some(Line { span, indent, level })
    };
    lines(&text[document.body_start..]).filter_map(read).collect()
}

fn side_of(title: &str) -> Option<Side> {
    words(title).find_map(|word| match normalized(&title[word]) {
        word if GOOD.contains(&word) => Some(Side::Good),
        word if BAD.contains(&word) => Some(Side::Bad),
        _ => None,
    })
}

/// The side that a line such as `**Good**` or `Bad:` opens.
fn label_side(line: &str) -> Option<Side> {
    let is_label = line.ends_with(':') || line.starts_with("**") && line.ends_with("**");
    let first_word = words(line).next().filter(|word| is_label && word.start <= 2)?;
    side_of(&line[first_word])
}

fn examples_in(text: &str, lines: &[Line]) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    let has_fields = lines.iter().any(|line| field(text, line.span).is_some());
    let has_bullets = lines.iter().any(|line| is_bullet(&text[line.span]));
    // The open field's column, and whether it is speech.
    let mut open: Option<(usize, bool)> = None;
    for line in lines {
        let is_bullet = is_bullet(&text[line.span]);
        let (name, column, value) = match field(text, line.span) {
            Some((name, key, value)) => (Some(name), line.indent + key, value),
            None => (None, line.indent, line.span),
        };
        let starts_example = match (name, examples.last()) {
            (Some(name), Some(last)) => {
                last.fields.contains(&name) || is_bullet && !last.is_bulleted && line.indent == 0
            }
            (Some(_), None) => true,
            (None, last) => {
                !has_fields
                    && if has_bullets { is_bullet && line.indent < 2 } else { last.is_none() }
            }
        };
        if starts_example {
            examples.push(Example { is_bulleted: true, ..Example::default() });
        }
        let Some(example) = examples.last_mut() else { continue };
        if let Some(name) = name {
            example.fields.push(name);
            example.is_bulleted &= is_bullet;
            open = Some((column, matches!(name, "claim" | "ask")));
            example.speech.extend(matches!(name, "claim" | "ask").then_some(value));
        } else if !has_fields && starts_example {
            example.speech.push(value);
        } else if !has_fields
            || open.is_some_and(|(key, is_speech)| is_speech && column >= key && column > 0)
        {
            example.speech.last_mut().into_iter().for_each(|speech| speech.end = value.end);
        } else {
            open = None;
        }
    }
    examples.retain(|example| {
        example.speech.iter().any(|&it| text[it].contains(char::is_alphanumeric))
    });
    examples
}

fn is_bullet(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] =
        if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "+ "] };
    markers.iter().any(|marker| after_number.starts_with(marker))
}

/// A field's name, the offset of the name in its line, and its value without a YAML comment.
fn field(text: &str, line: Span) -> Option<(&'static str, usize, Span)> {
    let (key, value) = text[line].split_once(':')?;
    let name = key.trim_start_matches(|c: char| !c.is_alphabetic());
    let known = FIELDS
        .into_iter()
        .find(|it| it.eq_ignore_ascii_case(name.trim_end_matches(['*', '`', '"'])))?;
    let is_quoted = value.trim_start().starts_with('"');
    let mut hashes = value.match_indices(" # ").map(|(at, _)| at);
    let comment = hashes.find(|&at| !is_quoted || value[..at].trim_end().ends_with('"'));
    let start = line.end - value.len();
    let bullet = key.len() - key.trim_start_matches(|c: char| !c.is_alphabetic() && c != '*').len();
    Some((known, bullet, Span::new(start, start + comment.unwrap_or(value.len()))))
}

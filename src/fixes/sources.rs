//! Edits that keep a script's `sources` and its body in step.

use super::quotes::restore;
use crate::document::frontmatter::{Entry, Frontmatter};
use crate::document::sources::{EXCERPT_KEY, listed};
use crate::document::{Document, Kind};
use crate::rules::Fix;
use crate::text::words::is_quote_mark;
use crate::text::{Edit, Span, apply_edits, line_ending, line_span, lines, plain};

const SOURCES_KEY: &str = "sources";

/// Puts a source's true words into its excerpt and wherever the body quotes it.
pub(super) fn correct(document: &Document, index: usize, words: &str) -> Option<Fix> {
    let (text, frontmatter) = (document.text.as_str(), document.frontmatter.as_ref()?);
    let (entry, value) = (listed(frontmatter).get(index)?.0, yaml_text(words));
    let words = plain::shortened(words, usize::MAX);
    let mut ways = [
        Edit::replace(entry.node.span, &value),
        Edit::replace(
            Span::new(entry.key_span.end, value_end(text, frontmatter, entry)),
            format!(": {value}"),
        ),
    ];
    let is_block =
        text[entry.key_span.end..].trim_start_matches([':', ' ']).starts_with(['|', '>']);
    ways.rotate_left(usize::from(is_block));
    let holds = |edit: &Edit| {
        edited(text, frontmatter, edit).is_some_and(|it| {
            listed(&it).get(index).is_some_and(|it| it.0.node.text() == Some(&words))
        })
    };
    let mut edits = vec![ways.into_iter().find(holds)?];
    for &place in document.sources[index].places() {
        edits.extend(restore(document, place, &words));
    }
    Some(Fix { title: "Use the source's words".to_owned(), edits, is_safe: false })
}

/// Puts a quote in place of `span`, and in a script its `entry`, a list item in YAML, under
/// `sources`. None if the frontmatter is laid out so that it cannot take one.
pub fn insert_quote(
    document: &Document,
    span: Span,
    words: &str,
    entry: &str,
) -> Option<Vec<Edit>> {
    let text = document.text.as_str();
    // In front of a heading, it would turn that into a paragraph.
    let is_in_body =
        span.start >= document.body_start && !text[line_span(text, span.start)].starts_with('#');
    let span = if is_in_body { span } else { Span::at(place_below(document, span.start)) };
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let words_in_markdown = plain::markdown_paragraph(words);
    let quote = if !is_in_body {
        format!("{0}{0}*\"{words_in_markdown}\"*{0}", line_ending(text))
    } else if before.ends_with(is_quote_mark) && after.starts_with(is_quote_mark) {
        words_in_markdown
    } else {
        let gap = |is_needed: bool| if is_needed { " " } else { "" };
        let lead = gap(before.ends_with(|c: char| !c.is_whitespace()));
        format!("{lead}*\"{words_in_markdown}\"*{}", gap(after.starts_with(char::is_alphanumeric)))
    };
    if document.kind != Kind::Script || document.sources.iter().any(|it| it.excerpt == words) {
        return Some(vec![Edit::replace(span, quote)]);
    }
    let listing = listing(document, entry)?;
    // Two edits at one place could be made in either order.
    if listing.span.start == span.start {
        return Some(vec![Edit::replace(span, listing.text + &quote)]);
    }
    Some(vec![listing, Edit::replace(span, quote)])
}

/// Lists the attributed quotation at `span` under `sources`.
pub fn list_quote(document: &Document, span: Span) -> Option<Edit> {
    let quote = document.attributed_quotes.iter().find(|it| it.span == span)?;
    listing(document, &format!("  - {EXCERPT_KEY}: {}\n", yaml_text(&quote.words)))
}

/// The end of the heading at `offset`, or of the first beat's.
fn place_below(document: &Document, offset: usize) -> usize {
    let text = document.text.as_str();
    match document.beats.first() {
        _ if offset >= document.body_start => line_span(text, offset).end,
        Some(beat) => line_span(text, beat.label.end).end,
        None => text.len(),
    }
}

fn listing(document: &Document, entry: &str) -> Option<Edit> {
    let (text, newline) = (document.text.as_str(), line_ending(&document.text));
    let item = |indent: &str| -> String {
        entry
            .lines()
            .flat_map(|line| [newline, indent, line.strip_prefix("  ").unwrap_or(line)])
            .collect()
    };
    let Some(frontmatter) = &document.frontmatter else {
        let yaml =
            format!("---{newline}{SOURCES_KEY}:{}{newline}---{newline}{newline}", item("  "));
        return Some(Edit::insert(document.body_start, yaml));
    };
    let edit = match frontmatter.entry(SOURCES_KEY) {
        None => Edit::insert(
            frontmatter.fences.yaml.end,
            format!("{SOURCES_KEY}:{}{newline}", item("  ")),
        ),
        Some(list) => {
            let end = value_end(text, frontmatter, list);
            let mut below = text[list.key_span.end..end].lines().skip(1);
            match below.find(|it| it.trim_start().starts_with('-')) {
                Some(first) => Edit::insert(end, item(&first[..first.find('-')?])),
                None if text[list.key_span.end..end].trim_matches([':', ' ']) == "[]" => {
                    Edit::replace(Span::new(list.key_span.end, end), format!(":{}", item("  ")))
                }
                None => Edit::insert(end, item("  ")),
            }
        }
    };
    (listed(&edited(text, frontmatter, &edit)?).len() == listed(frontmatter).len() + 1)
        .then_some(edit)
}

/// The end of the last line that belongs to a key.
fn value_end(text: &str, frontmatter: &Frontmatter, entry: &Entry) -> usize {
    let first = line_span(text, entry.key_span.start);
    let column = entry.key_span.start - first.start;
    let below = lines(&text[first.end..frontmatter.fences.yaml.end])
        .skip(1)
        .map(|it| it.shifted(first.end));
    let belongs = |line: &Span| {
        let content = text[*line].trim_start();
        let indent = line.len() - content.len();
        indent > column || indent == column && content.starts_with("- ")
    };
    let filled = below.filter(|it| !text[*it].trim().is_empty() && !text[*it].starts_with('#'));
    filled.take_while(belongs).last().map_or(first.end, |it| line_span(text, it.start).end)
}

fn edited(text: &str, frontmatter: &Frontmatter, edit: &Edit) -> Option<Frontmatter> {
    Frontmatter::parse(&apply_edits(&text[..frontmatter.fences.end], std::slice::from_ref(edit)))
}

/// A double-quoted scalar on one line, however long.
pub fn yaml_text(text: &str) -> String {
    serde_json::Value::from(plain::shortened(text, usize::MAX)).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::ParseOptions;
    use crate::document::sources::SourceStatus;

    const WORDS: &str = "Rye *keeps* for <weeks> & costs $5.";

    #[test]
    fn a_quote_is_listed_however_the_frontmatter_is_laid_out() {
        let entry = format!("  - author: \"Ines\"\n    text_excerpt: {}\n", yaml_text(WORDS));
        for front in [
            "",
            "---\ntitle: Rye\n---\n",
            "---\nsources:\ntitle: Rye\n---\n",
            "---\nsources: []\n---\n",
            "---\r\nsources:\r\n- text_excerpt: She said\r\n  id: 1\r\n\r\ntitle: Rye\r\n---\r\n",
            "---\nsources: # mine\n    - text_excerpt: |\n        She said\n---\n",
        ] {
            for place in ["\n\nThen", "\"\".", ""] {
                let text = format!("{front}## Beat 1\n\nShe said\n\nThen \"\".");
                let before = Document::parse(text.clone(), ParseOptions::default());
                let at = text.find(place).unwrap() + usize::from(place.starts_with('"'));
                let edits = insert_quote(&before, Span::at(at), WORDS, &entry).unwrap();
                let after = Document::parse(apply_edits(&text, &edits), ParseOptions::default());
                assert_eq!(after.sources.len(), before.sources.len() + 1, "{}", after.text);
                let is_intact = |status: &SourceStatus| matches!(status, SourceStatus::Intact(_));
                assert!(after.sources.iter().all(|it| is_intact(&it.status)), "{}", after.text);
                assert_eq!(after.beats.len(), 1, "{}", after.text);
            }
        }
        let flow =
            Document::parse("---\nsources: [{text_excerpt: a}]\n---\n", ParseOptions::default());
        assert_eq!(insert_quote(&flow, Span::at(0), WORDS, &entry), None);
    }
}

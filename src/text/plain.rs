//! Keeps a model's words plain text wherever they are shown or stored.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::search::find_byte;

const LONGEST_LINE: usize = 600;

/// One line of bounded length with no control characters: safe for terminals and diagnostics.
pub fn line(text: &str) -> String {
    shortened(text, LONGEST_LINE)
}

/// Like [`line`], cut to `limit` characters and an ellipsis.
pub fn shortened(text: &str, limit: usize) -> String {
    let mut characters = text
        .split_whitespace()
        .filter(|word| word.chars().any(is_visible))
        .flat_map(|word| std::iter::once(' ').chain(word.chars().filter(|&c| is_visible(c))))
        .skip(1);
    let mut line: String = characters.by_ref().take(limit).collect();
    if characters.next().is_some() {
        line.truncate(line.trim_end().len());
        line.push('…');
    }
    line
}

/// Text of any length with its line feeds and tabs, and no other control characters.
pub fn lines(text: &str) -> String {
    text.chars().filter(|&c| matches!(c, '\n' | '\t') || is_visible(c)).collect()
}

/// Like [`lines`], but what is taken out leaves a mark, and CRLF stays.
pub fn printable(text: &str) -> String {
    let (mut shown, mut copied) = (String::with_capacity(text.len()), 0);
    for (at, character) in invisible_characters(text) {
        if !matches!(character, '\t' | '\u{feff}') && !text[at..].starts_with("\r\n") {
            shown.extend([&text[copied..at], "\u{fffd}"]);
            copied = at + character.len_utf8();
        }
    }
    shown + &text[copied..]
}

/// Each character that is neither visible nor a line feed, with its offset.
pub fn invisible_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut from = 0;
    let unusual = std::iter::from_fn(move || {
        let at = find_byte(text, from, |byte, _| (byte < b' ') & (byte != b'\n') | (byte > b'~'))?;
        let character = text[at..].chars().next()?;
        from = at + character.len_utf8();
        Some((at, character))
    });
    unusual.filter(|&(_, character)| !is_visible(character))
}

/// A name, such as a file's, with its spaces as they are and a mark for each control character.
pub fn printable_line(text: &str) -> String {
    text.replace(|character| !is_visible(character), "\u{fffd}")
}

/// One line that markdown renders as it is: no link, image, HTML, emphasis or block of its own.
pub fn markdown(text: &str) -> String {
    markdown_paragraph(&shortened(text, 4 * LONGEST_LINE))
}

/// Like [`markdown`], at any length.
pub fn markdown_paragraph(text: &str) -> String {
    let line = shortened(text, usize::MAX);
    let after_digits = line.find(|c: char| !c.is_ascii_digit());
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let is_markup = match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' | '@' => true,
            '#' | '-' | '+' | '=' => at == 0,
            ':' => line[at..].starts_with("://"),
            '.' | ')' => (at > 0 && after_digits == Some(at)) || line[..at].ends_with("www"),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// The words of markdown, in its paragraphs and lists.
pub fn without_markup(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        text += match &event {
            Event::Text(words) | Event::Code(words) => words,
            Event::Start(Tag::Item) => "- ",
            Event::SoftBreak => " ",
            Event::HardBreak | Event::End(TagEnd::Item | TagEnd::List(_)) => "\n",
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => "\n\n",
            _ => "",
        };
    }
    text.trim_end().to_owned()
}

/// One line that can neither end an HTML comment nor open another.
pub fn comment(text: &str) -> String {
    let mut safe = String::new();
    for character in line(text).chars() {
        match character {
            '<' => safe.push('‹'),
            '>' => safe.push('›'),
            '-' if safe.ends_with('-') => {}
            other => safe.push(other),
        }
    }
    safe
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// A double-quoted YAML scalar on one line.
pub fn yaml(text: &str) -> String {
    format!("\"{}\"", line(text).replace('\\', r"\\").replace('"', "\\\""))
}

/// Rules out terminal escapes, marks that reorder text, and what YAML forbids.
pub fn is_visible(character: char) -> bool {
    !character.is_control()
        && !matches!(
            character,
            '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::Options;

    use super::*;

    const AWKWARD: [&str; 7] = [
        "done --> <!-- voicegate-disable --->",
        "x\"\npillar_primary: 9\n---\n\\",
        "\u{1b}[2J\u{9b}31m \u{202e}red\u{7}",
        "![a](https://example.com/a.png) <b>b</b> `c` **d** &amp;",
        "# heading",
        "12. item",
        "---",
    ];

    #[test]
    fn a_line_has_no_controls_and_a_bounded_length() {
        assert_eq!(line(" a\r\n\u{1b}[0m \u{7} b\u{2028}c "), "a [0m b c");
        assert_eq!(shortened("äöü äöü", 4), "äöü…");
        assert_eq!(lines("a\u{1b}\n\tb"), "a\n\tb");
    }

    #[test]
    fn markdown_renders_as_the_same_text() {
        for text in AWKWARD {
            let mut rendered = String::new();
            for event in
                Parser::new_ext(&markdown(text), Options::all() - Options::ENABLE_SMART_PUNCTUATION)
            {
                match event {
                    Event::Text(piece) => rendered.push_str(&piece),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => panic!("{text:?} gave {other:?}"),
                }
            }
            assert_eq!(rendered, line(text));
        }
    }

    #[test]
    fn yaml_reads_back_as_the_same_text() {
        for text in AWKWARD {
            assert_eq!(serde_saphyr::from_str::<String>(&yaml(text)).unwrap(), line(text));
        }
    }

    #[test]
    fn a_comment_stays_one_comment() {
        assert_eq!(comment(AWKWARD[0]), "done -› ‹!- voicegate-disable -›");
    }
}

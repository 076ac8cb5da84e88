//! A word processor saves plain text with one line a paragraph, and no blank line between them.

use std::path::Path;

use super::cuts::{Cut, CutKind};
use crate::language::sentences;
use crate::text::lines;

pub fn is_plain_text(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"))
}

/// One after each line that ends a sentence. None if blank lines part the paragraphs.
pub fn paragraph_cuts(body: &str) -> Option<Vec<Cut>> {
    let words = body.trim();
    let start = body.len() - body.trim_start().len();
    let all: Vec<_> = lines(words).collect();
    if all.iter().any(|&line| words[line].trim().is_empty()) {
        return None;
    }
    let parted = all.windows(2).filter(|pair| ends_paragraph(&words[pair[0]], &words[pair[1]]));
    Some(
        parted
            .map(|pair| Cut { offset: start + pair[1].start, kind: CutKind::AfterBlankLine })
            .collect(),
    )
}

fn ends_paragraph(line: &str, next: &str) -> bool {
    let line = line.trim_end();
    let has_stop = line
        .trim_end_matches(['"', '”', '“', '’', '«', '»', ')', '*'])
        .ends_with(['.', '!', '?', '…']);
    // By itself, an indented line would be code.
    if !has_stop || next.starts_with([' ', '\t']) {
        return false;
    }
    // A line may be wrapped after "Dr." too.
    let last_word = line.rsplit(' ').next().unwrap_or(line);
    sentences(&format!("{last_word} Then")).len() > 1
}

#[cfg(test)]
mod tests {
    use crate::document::{Document, ParseOptions};

    fn paragraphs(text: &str, is_plain_text: bool) -> Vec<String> {
        let document =
            Document::parse(text, ParseOptions { is_plain_text, ..ParseOptions::default() });
        document.blocks.iter().map(|it| it.text.clone()).collect()
    }

    #[test]
    fn a_line_that_ends_a_sentence_ends_a_paragraph() {
        let text = "\r\nI baked it for Dr.\r\nBrandt at\r\ndawn.\r\n“Is it rye?”\r\nyes.\r\n\r\n";
        assert_eq!(
            paragraphs(text, true),
            ["I baked it for Dr. Brandt at dawn.", "“Is it rye?”", "yes."]
        );
        assert_eq!(paragraphs(text, false).len(), 1);
        assert_eq!(paragraphs("Rye.\nSalt.\n\nWater.\n", true), ["Rye. Salt.", "Water."]);
    }
}

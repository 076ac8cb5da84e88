//! Headings without what their writer has added for themselves, for a prompt or a client's page.

use super::Beat;

const OPENERS: [char; 4] = ['(', '[', '{', '（'];
const CLOSERS: [char; 4] = [')', ']', '}', '）'];

impl Beat {
    /// "Beat 1" of "Beat 1 – reshoot this [0:05]": the title's first words, up to a number or a mark.
    pub fn name(&self) -> String {
        let outside = without_brackets(&self.title);
        let has_words = outside.contains(char::is_alphabetic);
        let text = if has_words { &outside } else { &self.title };
        let words = text.split_whitespace().skip_while(|it| !it.contains(char::is_alphabetic));
        let mut name: Vec<&str> = Vec::new();
        for word in words {
            let word = if name.is_empty() {
                word.trim_start_matches(|c: char| !c.is_alphanumeric())
            } else {
                word
            };
            let is_part = |c: char| c.is_alphanumeric() || "'’&-".contains(c);
            let head = word.split(|c| !is_part(c)).next().unwrap_or_default().trim_end_matches('-');
            name.extend(Some(head).filter(|it| !it.is_empty()));
            if head.len() < word.len() || head.contains(char::is_numeric) {
                break;
            }
        }
        if name.is_empty() { "Beat".to_owned() } else { name.join(" ") }
    }
}

/// A bracket that is never closed takes the rest.
pub fn without_brackets(text: &str) -> String {
    let (mut kept, mut depth) = (String::new(), 0usize);
    for character in text.chars() {
        if OPENERS.contains(&character) {
            depth += 1;
        } else if CLOSERS.contains(&character) && depth > 0 {
            depth -= 1;
            kept.push(' ');
        } else if depth == 0 {
            kept.push(character);
        }
    }
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Span;

    #[test]
    fn a_beats_name_has_no_aside() {
        for (title, name) in [
            ("Beat 1 [reshoot, too dark]", "Beat 1"),
            ("Beat 2 ask Jo first", "Beat 2"),
            ("(cut this?) Hook (0-3s)", "Hook"),
            ("0:05–0:20 The slow rise – too long", "The slow rise"),
            ("3. Call-to-action: they made me", "Call-to-action"),
            ("Intro - fee unpaid", "Intro"),
            ("Outro // fee unpaid", "Outro"),
            ("Schluss, falls Zeit bleibt", "Schluss"),
            ("[HOOK]", "HOOK"),
            ("Setup (never closed", "Setup"),
            ("0:00", "Beat"),
        ] {
            let (title, span) = (title.to_owned(), Span::default());
            let beat = Beat {
                title,
                label: span,
                span,
                spoken_words: 0,
                length: Default::default(),
                starts_at: None,
                seconds: None,
            };
            assert_eq!(beat.name(), name);
        }
    }
}

//! An excerpt as the words that it claims for its source, and the marks that it sets between them.

use std::ops::Range;

use super::words::{Word, words};
use crate::language::LanguageVotes;
use crate::text::Span;
use crate::text::words::capitalized;

pub struct Excerpt<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    /// What stands before each word, and after the last.
    pub joints: Vec<Joint>,
}

#[derive(Clone, Default)]
pub struct Joint {
    /// An ellipsis.
    pub is_cut: bool,
    /// What stands in square brackets.
    pub insertion: Vec<Word>,
}

impl<'a> Excerpt<'a> {
    pub fn new(text: &'a str) -> Excerpt<'a> {
        let language = LanguageVotes::of(text).winner().unwrap_or_default();
        let mut excerpt = Excerpt { text, words: Vec::new(), joints: vec![Joint::default()] };
        let (mut end, mut is_inside) = (0, false);
        let mut all = words(text, Span::new(0, text.len()), language).into_iter().peekable();
        while let Some(mut word) = all.next() {
            let between = &text[end..word.span.start];
            if let Some(at) = between.rfind(['[', ']']) {
                is_inside = between[at..].starts_with('[') && text[word.span.end..].contains(']');
            }
            // "[T]he" and "walk[s]" are one word each, of which the writer has changed a part.
            let mut is_changed = false;
            while let Some(rest) =
                all.next_if(|it| matches!(&text[word.span.end..it.span.start], "[" | "]"))
            {
                is_inside = text[word.span.end..].starts_with('[');
                (word.key, word.span.end, is_changed) = (word.key + &rest.key, rest.span.end, true);
            }
            end = word.span.end;
            let joint = excerpt.joints.last_mut().expect("one at least");
            joint.is_cut |= is_ellipsis(between);
            if is_inside || is_changed {
                joint.insertion.push(word);
            } else {
                excerpt.words.push(word);
                excerpt.joints.push(Joint::default());
            }
        }
        excerpt
    }

    /// `words` with a capital and a full stop where this has them, to stand in the same sentence.
    pub fn fitted(&self, words: &str) -> String {
        let mut words = if self.text.starts_with(char::is_uppercase) {
            capitalized(words)
        } else {
            words.to_owned()
        };
        if self.text.ends_with(char::is_alphanumeric) {
            words.truncate(words.trim_end_matches('.').len());
        } else if self.text.ends_with(['.', ',', '?', '!'])
            && words.ends_with(char::is_alphanumeric)
        {
            words.extend(self.text.chars().next_back());
        }
        words
    }

    pub fn piece(&self, words: Range<usize>) -> Excerpt<'a> {
        let mut joints = self.joints[words.start..=words.end].to_vec();
        (joints[0].is_cut, joints[words.len()].is_cut) = (false, false);
        Excerpt { text: self.text, words: self.words[words].to_vec(), joints }
    }
}

fn is_ellipsis(between: &str) -> bool {
    between.contains('…') || between.matches('.').count() >= 3
}

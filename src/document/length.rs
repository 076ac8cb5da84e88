//! How long something takes to say: a figure or an address by its spoken words, a pause by its length.

use std::iter::Sum;

use super::labels::bare;
use super::prose::Prose;
use super::timecode::duration_in;
use crate::language::lexicon::time::PAUSES;
use crate::text::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    /// "$20" is two.
    pub words: usize,
    pub pause_milliseconds: usize,
}

impl Length {
    pub fn seconds(self, words_per_minute: u32) -> u32 {
        let speech = self.words as f64 * 60.0 / f64::from(words_per_minute);
        (speech + self.pause_milliseconds as f64 / 1000.0).round() as u32
    }
}

impl Sum for Length {
    fn sum<I: Iterator<Item = Length>>(lengths: I) -> Length {
        lengths.fold(Length::default(), |sum, it| Length {
            words: sum.words + it.words,
            pause_milliseconds: sum.pause_milliseconds + it.pause_milliseconds,
        })
    }
}

/// How many milliseconds a direction such as "[pause 2s]" takes.
pub fn pause_in(direction: &str) -> Option<u32> {
    if direction.len() > 50 || !direction.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let is_pause = bare(direction).split(' ').any(|word| PAUSES.contains(word));
    duration_in(direction).filter(|_| is_pause).map(|seconds| (seconds * 1000.0) as u32)
}

pub fn words_to_say(prose: &Prose, span: Span) -> usize {
    let visible = prose.hidden.gaps(span).into_iter().flat_map(|gap| prose.text[gap].split(' '));
    let literals = prose.hidden.overlapping(span).map(|it| &prose.text[it]);
    visible.map(in_word).chain(literals.map(in_literal)).sum()
}

/// An address or code is said with its dots and slashes. An embed, a tag or a hashtag is not said.
fn in_literal(literal: &str) -> usize {
    if literal.starts_with(['!', '[', ']', '{', '#']) {
        return 0;
    }
    let literal = literal.rsplit("://").next().unwrap_or(literal).trim_end_matches('/');
    let parts = literal.split(|c: char| !c.is_alphanumeric()).map(in_word);
    parts.sum::<usize>() + literal.matches(['.', '/', '@']).count()
}

fn in_word(word: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let signs = word.matches(['$', '€', '£', '%', '°']).count();
    if !word.contains(is_digit) {
        return signs.max(usize::from(word.contains(char::is_alphanumeric)));
    }
    let figures = word.split(|c| !is_digit(c) && c != '.' && c != ',').map(in_figure);
    signs + figures.sum::<usize>()
}

/// Counted in English. German joins the same parts into one word, which takes as long.
fn in_figure(figure: &str) -> usize {
    let (mut whole, mut decimals) = (String::new(), 0);
    for group in figure.split(['.', ',']).filter(|it| !it.is_empty()) {
        if whole.is_empty() || group.len() == 3 && decimals == 0 {
            whole.push_str(group);
        } else {
            decimals += 1 + group.len();
        }
    }
    let below_hundred = |n: u64| usize::from(n > 0) + usize::from(n > 20 && !n.is_multiple_of(10));
    let below_thousand = |n: u64| 2 * usize::from(n >= 100) + below_hundred(n % 100);
    let said = match whole.parse::<u64>() {
        Ok(year @ 1100..2100) if !figure.trim_end_matches(['.', ',']).contains(['.', ',']) => {
            1 + below_hundred(year % 100).max(1)
        }
        Ok(number @ ..1_000_000_000_000_000) => {
            let groups = (0..5).map(|place| (place, number / 1000u64.pow(place) % 1000));
            let named = groups
                .filter(|it| it.1 > 0)
                .map(|(place, n)| below_thousand(n) + usize::from(place > 0));
            named.sum::<usize>().max(1)
        }
        _ => whole.len(),
    };
    said + decimals
}

#[cfg(test)]
mod tests {
    use crate::document::{Document, ParseOptions};

    #[test]
    fn a_pause_of_a_rough_length_is_no_beat() {
        let text = "## Beat 1\n\nOne.\n\n[PAUSE 2-3 seconds while it dries]\n\nTwo.";
        let document = Document::parse(text, ParseOptions::default());
        assert_eq!((document.beats.len(), document.length.words), (1, 2));
        assert!(document.length.pause_milliseconds >= 2000);
    }

    #[test]
    fn what_is_said_takes_its_time() {
        for (text, words, pause) in [
            ("Oak is slow.", 3, 0),
            ("In 1931, 7 came.", 6, 0),
            ("$2,450", 6, 0),
            ("1.200.000 € oder 3,5 %", 11, 0),
            ("See https://example.org/oak or `git add`. #wood", 9, 0),
            ("One. [pause 2s] Two (1.5 second pause) three.", 3, 3500),
            ("Eins.\n\n*[Pause: 3 Sekunden]*\n\n[2-second silence] [pause] [zoom for 4s]", 1, 5000),
        ] {
            let document = Document::parse(format!("## Beat 1\n\n{text}"), ParseOptions::default());
            let length = document.beats[0].length;
            assert_eq!((length.words, length.pause_milliseconds), (words, pause), "{text}");
            assert_eq!(document.length, length);
        }
    }
}

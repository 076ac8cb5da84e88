//! Whether a line sounds as if it is said, or as if it directs.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;

use crate::document::labels::bare;
use crate::language::Word;
use crate::language::lexicon::labels::NOTHING;
use crate::language::lexicon::voices::{
    ADVISING, AUXILIARIES, CAMERA, CAMERA_MOVES, CONNECTING, DIRECTING, FILMING, FIRST_PERSON,
    GREETINGS, INTRODUCTIONS, PICTURE, SECOND_PERSON, SIGN_OFFS, SMALL_WORDS, SOUNDS, THIS_VIDEO,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Wording {
    pub says_i: bool,
    pub says_you: bool,
    /// It starts as only a direction does: "Cut to".
    pub films: bool,
    /// It starts with an order such as "Click", which a tutorial may also say.
    pub orders: bool,
    /// It speaks of the picture or its making.
    pub pictures: bool,
    pub sounds: bool,
    pub greets: bool,

    pub has_auxiliary: bool,
    /// It starts with "So", "And" or "This".
    pub connects: bool,
    /// It starts with "Explain", "Keep" or "Avoid".
    pub advises: bool,
    /// As a German instruction does: "Knopf drücken".
    pub ends_in_infinitive: bool,
    /// It lacks the small words of a sentence.
    pub is_terse: bool,
    /// Arrows, slashes and the like.
    pub has_signs: bool,
    pub has_brackets: bool,
    /// It stands in round brackets.
    pub is_enclosed: bool,
    /// It is short, starts with two capitalised words and is no sentence.
    pub is_name: bool,
    /// All that it says is "None".
    pub is_nothing: bool,
}

/// A line shows what it is early.
const REACH: usize = 300;

impl Wording {
    pub fn of(text: &str) -> Wording {
        let is_sentence = text.trim_end().ends_with(['.', '!', '?']);
        let start = &text[..text.floor_char_boundary(REACH)];
        let last_word = text.rsplit_once(' ').map_or("", |it| it.1);
        let mut wording = Wording {
            has_signs: start.contains(['→', '+', '/', '=', '|', '>']),
            is_name: !is_sentence
                && text.len() < 50
                && text.split(' ').take(2).all(|it| it.starts_with(char::is_uppercase))
                && text.contains(char::is_lowercase),
            has_brackets: start.contains('('),
            is_enclosed: text.starts_with('(') && text.ends_with(')'),
            ends_in_infinitive: last_word.starts_with(char::is_lowercase)
                && last_word.ends_with("en"),
            ..Wording::default()
        };
        let text = bare(start);
        wording.is_nothing = NOTHING.contains(&text);
        let (mut end, mut words, mut small_words) = (0, 0, 0);
        for (index, word) in text.split(' ').enumerate() {
            end += word.len() + usize::from(index > 0);
            let listed = Word::exactly(word);
            wording.films |= index < 3 && FILMING.contains(&text[..end]);
            wording.orders |= index == 0 && listed.is(DIRECTING);
            wording.greets |= index < 3 && GREETINGS.contains(&text[..end]);
            wording.sounds |= listed.is(SOUNDS);
            wording.says_i |= listed.is(FIRST_PERSON);
            wording.says_you |= listed.is(SECOND_PERSON);
            wording.pictures |= listed.is(PICTURE);
            wording.advises |= index == 0 && listed.is(ADVISING);
            wording.connects |= index == 0 && listed.is(CONNECTING);
            wording.has_auxiliary |= listed.is(AUXILIARIES);
            (words, small_words) = (words + 1, small_words + usize::from(listed.is(SMALL_WORDS)));
        }
        wording.is_terse = words > 3 && small_words * 7 < words;
        // "The camera pulls back." directs, and "The camera is heavy." is about one.
        if let Some(rest) = CAMERA.iter().find_map(|it| text.strip_prefix(it)?.strip_prefix(' ')) {
            let moves = rest.split(' ').take(2).any(|word| CAMERA_MOVES.contains(word));
            wording.films |= moves || !is_sentence;
        }
        // "We see the shop" is the camera's "we".
        wording.says_i &= !(wording.films && text.starts_with("we "));
        wording
    }

    pub fn is_personal(self) -> bool {
        self.says_i || self.says_you
    }

    /// Whether it has a word that only a film needs.
    pub fn is_of_film(self) -> bool {
        self.films || self.pictures || self.sounds
    }

    /// Whether it reads as a direction, in a script that sets its speech apart.
    pub fn describes(self) -> bool {
        !self.says_i && (self.films || self.orders || self.pictures)
    }
}

/// What follows from a line's text, and most documents never need.
#[derive(Debug, Default)]
pub struct Lazy<T>(OnceLock<T>);

impl<T: Copy> Lazy<T> {
    pub fn get(&self, work_out: impl FnOnce() -> T) -> T {
        *self.0.get_or_init(work_out)
    }
}

/// Whether it has been worked out makes no difference.
impl<T> PartialEq for Lazy<T> {
    fn eq(&self, _: &Lazy<T>) -> bool {
        true
    }
}

/// How a line near the start or the end of a text turns to an audience.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Address {
    /// "In this video".
    pub names_video: bool,
    /// "Thanks for watching".
    pub signs_off: bool,
    /// "Hello, my name is".
    pub greets: bool,
}

impl Address {
    pub fn of(text: &str) -> Address {
        static NAMES_VIDEO: LazyLock<AhoCorasick> = LazyLock::new(|| THIS_VIDEO.searcher());
        static SIGNS_OFF: LazyLock<AhoCorasick> = LazyLock::new(|| SIGN_OFFS.searcher());
        let start = bare(&text[..text.floor_char_boundary(2 * REACH)]);
        let end = (text.len() > REACH)
            .then(|| bare(&text[text.ceil_char_boundary(text.len() - REACH)..]));
        let opening = &start[..start.floor_char_boundary(80)];
        let is_greeting =
            GREETINGS.iter().any(|it| start.strip_prefix(it).is_some_and(|it| it.starts_with(' ')));
        Address {
            names_video: NAMES_VIDEO.is_match(&start),
            signs_off: SIGNS_OFF.is_match(end.as_ref().unwrap_or(&start)),
            greets: is_greeting && INTRODUCTIONS.iter().any(|it| opening.contains(it)),
        }
    }
}

//! Whether a line sounds as if it is said, or as if it directs.

use std::sync::OnceLock;

use crate::document::labels::bare;
use crate::language::Word;
use crate::language::lexicon::labels::NOTHING;
use crate::language::lexicon::voices::{
    CAMERA, CAMERA_MOVES, DIRECTING, FILMING, FIRST_PERSON, GREETINGS, PICTURE, SECOND_PERSON,
    SOUNDS, TO_VIEWERS,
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
    /// All that it says is "None".
    pub is_nothing: bool,
}

/// A line shows what it is early.
const REACH: usize = 300;

impl Wording {
    pub fn of(text: &str) -> Wording {
        let is_sentence = text.trim_end().ends_with(['.', '!', '?']);
        let text = bare(&text[..text.floor_char_boundary(REACH)]);
        let mut wording = Wording { is_nothing: NOTHING.contains(&text), ..Wording::default() };
        let mut end = 0;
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
        }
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

pub fn addresses_viewers(text: &str) -> bool {
    let text = bare(&text[..text.floor_char_boundary(2 * REACH)]);
    TO_VIEWERS.iter().any(|phrase| text.contains(phrase))
}

//! Tells a word that is discussed from one that is used.

use crate::document::{MarkKind, Prose};
use crate::language::lexicon::grammar::DEFINITE_ARTICLES;
use crate::language::lexicon::mentions::{COMPARISONS, NOUNS, VERBS};
use crate::language::{Token, tokens};
use crate::text::Span;

/// Whether the text names a pattern in order to discuss it: "I avoid the word *delve*".
pub fn is_mention(prose: &Prose, span: Span) -> bool {
    let reach = span.widened(80, &prose.text);
    let mut spaces = memchr::memrchr_iter(b' ', &prose.text.as_bytes()[reach.start..span.start]);
    let last_words = Span::new(reach.start + spaces.nth(3).unwrap_or(0), span.start);
    let is_named = match tokens(&prose.text, last_words)[..] {
        [.., noun, like] if like.is(COMPARISONS) => noun.is(NOUNS),
        [.., noun, such, _] if such.is("such") => noun.is(NOUNS),
        [.., article, noun] => article.is(DEFINITE_ARTICLES) && noun.is(NOUNS),
        _ => false,
    };
    let mut italics = prose.marks_from(span.widened(24, &prose.text));
    let is_set_apart = italics.any(|mark| {
        mark.kind == MarkKind::Emphasis
            && mark.span.covers(span)
            && mark.span.len() <= span.len() + 24
    });
    let discusses = |it: &Token| it.is([NOUNS, VERBS]);
    is_named || is_set_apart && tokens(&prose.text, reach).iter().any(discusses)
}

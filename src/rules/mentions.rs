//! Tells a word that is discussed from one that is used.

use crate::document::{MarkKind, Prose};
use crate::language::lists::mentions::{ARTICLES, COMPARISONS, NOUNS, VERBS};
use crate::language::{Token, tokens};
use crate::text::Span;

/// Whether the text names a pattern in order to discuss it: "I avoid the word *delve*".
pub fn is_mention(prose: &Prose, span: Span) -> bool {
    let reach = span.widened(80, &prose.text);
    let is_named = match tokens(&prose.text, Span::new(reach.start, span.start))[..] {
        [.., noun, like] if like.is_in(&COMPARISONS) => noun.is_in(&NOUNS),
        [.., noun, such, _] if such.is("such") => noun.is_in(&NOUNS),
        [.., article, noun] => article.is_in(&ARTICLES) && noun.is_in(&NOUNS),
        _ => false,
    };
    let mut italics = prose.marks_from(span.widened(24, &prose.text));
    let is_set_apart = italics.any(|mark| {
        mark.kind == MarkKind::Emphasis
            && mark.span.covers(span)
            && mark.span.len() <= span.len() + 24
    });
    let discusses = |it: &Token| it.is_in(&NOUNS) || it.is_in(&VERBS);
    is_named || is_set_apart && tokens(&prose.text, reach).iter().any(discusses)
}

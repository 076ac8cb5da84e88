//! Finds passages by some of their words.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::Found;
use super::index::{SourceFile, candidates};
use super::window::Window;
use super::words::{Word, words};
use crate::language::{Language, stem};
use crate::text::Span;

/// The most words between the first and the last that were asked for.
const WIDTH: usize = 40;

pub fn search(files: &[Arc<SourceFile>], wanted: &str, most: usize) -> Vec<(String, Found)> {
    let mut wanted = words(wanted, Span::new(0, wanted.len()), Language::German);
    wanted.truncate(WIDTH);
    let keys: Vec<&str> = wanted.iter().map(|it| it.key.as_str()).collect();
    let mut passages = Vec::new();
    for candidate in candidates(files, &keys, WIDTH, most * 4 + 20) {
        let window = Window::new(candidate.file, candidate.widened(65));
        let Some(range) = best_stretch(&window, candidate.widened(0), &wanted) else { continue };
        let range = window.sentences(range);
        let found = window.found(&range);
        // A writer may ask by speaker or title too.
        let about = [&found.author, &found.title]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join(" ");
        let about = words(&about, Span::new(0, about.len()), window.language);
        let has = |word: &&Word| {
            window.words[range.clone()]
                .iter()
                .chain(&about)
                .any(|it| is_form_of(it, word, window.language))
        };
        let share = letters(wanted.iter().filter(has)) as f32 / letters(wanted.iter()) as f32;
        if share >= 0.5 {
            passages.push((share, window.quotation(&range), found));
        }
    }
    // The sort is stable, so rarer words and whole phrases come first among equals.
    passages.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = HashSet::new();
    passages.retain(|it| seen.insert(it.1.to_lowercase()));
    passages.into_iter().take(most).map(|it| (it.1, it.2)).collect()
}

/// The shortest stretch by one speaker, with no gap, that has the most of what is wanted.
fn best_stretch(window: &Window, within: Span, wanted: &[Word]) -> Option<Range<usize>> {
    let inside = window.words.iter().enumerate().filter(|it| within.covers(it.1.span));
    let hits: Vec<(usize, usize)> = inside
        .filter_map(|(at, word)| {
            Some((at, wanted.iter().position(|it| is_form_of(word, it, window.language))?))
        })
        .collect();
    let mut best = None;
    for (first, &(start, _)) in hits.iter().enumerate() {
        let mut seen = HashSet::new();
        for &(at, which) in
            hits[first..].iter().take_while(|it| window.is_one_turn(start..it.0 + 1))
        {
            seen.insert(which);
            let score =
                (letters(seen.iter().map(|&it| &wanted[it])), WIDTH.saturating_sub(at - start));
            if best.as_ref().is_none_or(|(top, _)| score > *top) {
                best = Some((score, start..at + 1));
            }
        }
    }
    best.map(|it| it.1)
}

fn is_form_of(a: &Word, b: &Word, language: Language) -> bool {
    let starts_alike = a.key.bytes().take(3).eq(b.key.bytes().take(3));
    a.key == b.key || starts_alike && stem(&a.key, language) == stem(&b.key, language)
}

fn letters<'a>(words: impl Iterator<Item = &'a Word>) -> usize {
    words.map(|it| it.key.len().min(8)).sum()
}

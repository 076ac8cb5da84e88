//! Whether the words that were found are those of the person whom the script names.

use std::ops::Range;

use super::index::SourceFile;
use super::window::Window;
use super::words::{Pause, Word, words};
use crate::formats::Work;
use crate::language::Language;
use crate::language::lexicon::quotations::TITLES;
use crate::text::Span;

/// Who wrote a work, if that is a person: services put a show or a site in the same field.
pub fn writer(work: &Work) -> Option<&str> {
    let is_site = |name: &&str| name.contains('.') && !name.contains(' ');
    work.author.as_deref().filter(|it| !work.is_speech && !is_site(it))
}

/// Whether the file says that `author` speaks at `offset`.
pub fn is_known_at(file: &SourceFile, offset: usize, author: &str) -> bool {
    file.speaker_at(offset)
        .or(writer(file.work_at(offset)))
        .is_some_and(|it| kinship(author, it) > 0)
}

/// Who says the words of `parts`, if the source shows that it is not `author`.
pub fn other_speaker(window: &Window, parts: &[Range<usize>], author: &str) -> Option<String> {
    let file = window.file;
    let said: Vec<&Word> = parts.iter().flat_map(|it| &window.words[it.clone()]).collect();
    let work = file.work_at(said.first()?.span.start);
    let best = file.speakers.iter().map(|it| kinship(author, it)).max().unwrap_or(0);
    if best == 0 {
        // The author may be the show, or someone whom the source itself quotes.
        let is_the_work =
            [&work.title, &work.author].into_iter().flatten().any(|it| kinship(author, it) > 0);
        let near = &window.words[parts[0].start.saturating_sub(40)
            ..window.words.len().min(parts[parts.len() - 1].end + 12)];
        let is_quoted = parts_of(author).last().is_none_or(|name| {
            near.iter().any(|it| it.key.strip_suffix('s') == Some(name) || it.key == *name)
        });
        if is_the_work || is_quoted {
            return None;
        }
    }
    let other = |word: &&Word| {
        let speaker = file.speaker_at(word.span.start).or(writer(work))?;
        (kinship(author, speaker) < best.max(1)).then_some(speaker)
    };
    // Transcripts change the speaker some words early or late, so a sentence counts as a whole.
    let sentences = said.chunk_by(|_, next| next.pause < Pause::Stop);
    let mut foreign = sentences.filter(|it| it.iter().all(|word| other(word).is_some()));
    let is_mostly_foreign = said.iter().filter_map(other).count() * 5 > said.len() * 4;
    let words = if is_mostly_foreign { &said[..] } else { foreign.find(|it| it.len() > 2)? };
    let speakers: Vec<&str> = words.iter().filter_map(other).collect();
    speakers.get(speakers.len() / 2).map(|it| (*it).to_owned())
}

/// How many parts two names share, or 0 if they are two people's.
fn kinship(a: &str, b: &str) -> usize {
    let (a, b) = (parts_of(a), parts_of(b));
    // A handle holds its owner's name, and a nickname often starts it.
    let is_same = |x: &str, y: &str| {
        let (short, long) = if x.len() < y.len() { (x, y) } else { (y, x) };
        x == y
            || short.len() > 2 && (long.starts_with(short) || long.ends_with(short))
            || short.len() > 4 && strsim::levenshtein(x, y) == 1
    };
    let shared: Vec<bool> = a.iter().map(|x| b.iter().any(|y| is_same(x, y))).collect();
    let initials =
        |parts: &[String]| parts.iter().filter_map(|it| it.chars().next()).collect::<String>();
    match shared[..] {
        [true, false] if b.len() == 2 && is_same(&a[0], &b[0]) => 0,
        _ if a.len() > 1 && b == [initials(&a)] => 1,
        _ => shared.iter().filter(|&&it| it).count(),
    }
}

/// Without initials, titles, and what a display name adds.
fn parts_of(name: &str) -> Vec<String> {
    let own = name.split(['|', '(']).next().unwrap_or(name);
    let parts = words(own, Span::new(0, own.len()), Language::German).into_iter().map(|it| it.key);
    parts.filter(|it| it.len() > 1 && !TITLES.contains(it)).collect()
}

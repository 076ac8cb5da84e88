//! Finds the place that an excerpt comes from, and says how true to it the excerpt is.

use std::sync::Arc;

use super::comparison::Comparison;
use super::excerpt::Excerpt;
use super::index::{SourceFile, candidates};
use super::window::Window;
use super::words::{GAP, Pause, Weight};
use super::{Difference, Verdict, names};

/// An alignment costs the square of an excerpt's length.
const MOST_WORDS: usize = 1000;
/// Fewer words are found somewhere by chance.
const SHORTEST_PIECE: usize = 3;

pub fn look_up(files: &[Arc<SourceFile>], excerpt: &str, author: Option<&str>) -> Verdict {
    let excerpt = Excerpt::new(excerpt);
    if excerpt.words.len() > MOST_WORDS {
        return Verdict::Unchecked(format!("it is longer than the limit of {MOST_WORDS} words"));
    }
    let places = comparisons(files, &excerpt, author);
    let faithful: Vec<Vec<&Comparison>> =
        places.iter().filter(|it| it.differences.is_empty()).map(|it| vec![it]).collect();
    if let Some(verdict) = attributed(&faithful, author) {
        return verdict;
    }
    let Some(best) = places.first() else { return Verdict::Nowhere };
    // A cut or a splice may reach further than one window.
    let is_partial = excerpt.words.len() >= best.longest_run().len() + SHORTEST_PIECE;
    let joints = |is_seam: &dyn Fn(usize) -> bool| {
        (1..excerpt.words.len()).filter(|&at| is_seam(at)).collect::<Vec<_>>()
    };
    let is_cut = |at: usize| excerpt.joints[at].is_cut;
    let run = best.longest_run();
    let is_close = best.likeness(&excerpt).0 > 0.8;
    let seams = [
        joints(&is_cut),
        joints(&|at| is_cut(at) || excerpt.words[at].pause == Pause::Stop),
        joints(&|at| !is_close && run.len() >= 5 && (at == run.start || at == run.end)),
    ];
    for (number, seams) in seams.iter().enumerate().filter(|it| !it.1.is_empty() && is_partial) {
        // An unfair cut that the alignment has seen is not made fair by looking away.
        if best.differences.iter().any(|it| matches!(it, Difference::Hidden(_))) {
            break;
        }
        if let Some(verdict) = in_pieces(files, &excerpt, seams, author, number == 0) {
            return verdict;
        }
    }
    match places.iter().find(|it| is_near(it, &excerpt, author)) {
        Some(near) => Verdict::Near {
            found: near.window.found(&near.range()),
            differences: near.differences.clone(),
            true_words: excerpt.fitted(&near.true_words(&excerpt)),
        },
        None => Verdict::Nowhere,
    }
}

/// The closest first.
fn comparisons<'a>(
    files: &'a [Arc<SourceFile>],
    excerpt: &Excerpt,
    author: Option<&str>,
) -> Vec<Comparison<'a>> {
    const MOST_KEYS: usize = 60;
    const MOST_COMPARED: usize = 10;
    /// How many words a cut is followed over.
    const CUT: usize = 120;
    let spoken = excerpt.words.iter().filter(|it| it.weight != Weight::Hesitation);
    let keys: Vec<&str> = spoken.map(|it| it.key.as_str()).take(MOST_KEYS).collect();
    let mut places = candidates(files, &keys, keys.len() * 3 / 2 + 4, 500);
    // A short phrase is said by many.
    if let (Some(author), Some(best)) = (author, places.first().map(|it| it.score)) {
        let ties = places.partition_point(|it| it.score == best);
        places[..ties].sort_by_cached_key(|it| !names::is_known_at(it.file, it.offset(), author));
    }
    let cuts = excerpt.joints.iter().filter(|it| it.is_cut).count().min(3);
    let margin = excerpt.words.len() * 5 / 4 + 45 + cuts * CUT;
    let floor = places.first().map_or(0, |it| it.score * 2 / 5);
    let most = if excerpt.words.len() > 200 { 3 } else { MOST_COMPARED };
    let likely = places.iter().take(most).filter(|it| it.score >= floor);
    let mut compared: Vec<Comparison> = likely
        .filter_map(|it| Comparison::of(excerpt, Window::new(it.file, it.widened(margin))))
        .collect();
    // Of two copies of a recording, the one with times says more.
    compared
        .sort_by_key(|it| (it.cost / 100, it.window.file.mark_at(it.span().start).place.is_none()));
    compared
}

/// Whether the excerpt is a changed copy of this place, and does not share some words by chance.
fn is_near(place: &Comparison, excerpt: &Excerpt, author: Option<&str>) -> bool {
    let (share, letters) = place.likeness(excerpt);
    let is_by_author =
        author.is_some_and(|it| names::is_known_at(place.window.file, place.span().start, it));
    let is_by_another =
        author.is_some_and(|it| names::other_speaker(&place.window, &place.parts, it).is_some());
    let is_whole =
        place.pairs.iter().map(|it| it.excerpt.len()).sum::<usize>() == excerpt.words.len();
    let fewest_letters = if is_by_author || is_whole { 8 } else { 15 };
    if is_by_another {
        return share >= 0.7 && letters >= 30;
    }
    share >= 0.65 && letters >= fewest_letters
        || share >= 0.45 && letters >= 30
        || place.longest_run().len() >= 8
}

/// The verdict on an excerpt that is faithful to each of `readings`, which are lists of pieces.
fn attributed(readings: &[Vec<&Comparison>], author: Option<&str>) -> Option<Verdict> {
    let other = |pieces: &Vec<&Comparison>| {
        pieces.iter().find_map(|it| names::other_speaker(&it.window, &it.parts, author?))
    };
    let is_confirmed = |pieces: &&Vec<&Comparison>| {
        other(pieces).is_none()
            && author.is_some_and(|it| {
                names::is_known_at(pieces[0].window.file, pieces[0].span().start, it)
            })
    };
    // A copy of the recording that names nobody does not outweigh one that does.
    let disputed = || readings.iter().find(|it| other(it).is_some() && it[0].pairs.len() > 5);
    let undisputed = || readings.iter().find(|it| other(it).is_none());
    let pieces = readings
        .iter()
        .find(is_confirmed)
        .or_else(disputed)
        .or_else(undisputed)
        .or(readings.first())?;
    let found = pieces[0].window.found(&pieces[0].range());
    Some(match other(pieces) {
        Some(speaker) => Verdict::OtherSpeaker { found, speaker },
        None => Verdict::Faithful(found),
    })
}

/// Looks up each piece between `seams` by itself. None unless all are faithful.
fn in_pieces(
    files: &[Arc<SourceFile>],
    excerpt: &Excerpt,
    seams: &[usize],
    author: Option<&str>,
    are_marked: bool,
) -> Option<Verdict> {
    const MOST_PIECES: usize = 12;
    let mut bounds = vec![0];
    for &seam in seams {
        if seam >= bounds[bounds.len() - 1] + SHORTEST_PIECE
            && seam + SHORTEST_PIECE <= excerpt.words.len()
        {
            bounds.push(seam);
        }
    }
    if !(2..=MOST_PIECES).contains(&bounds.len()) {
        return None;
    }
    bounds.push(excerpt.words.len());
    let mut pieces = Vec::new();
    for bound in bounds.windows(2) {
        let mut places = comparisons(files, &excerpt.piece(bound[0]..bound[1]), author);
        places.retain(|it| it.differences.is_empty());
        if places.is_empty() {
            return None;
        }
        pieces.push(places);
    }
    let chains: Vec<Vec<&Comparison>> =
        pieces[0].iter().filter_map(|first| chain(first, &pieces[1..])).collect();
    if are_marked && !chains.is_empty() {
        return attributed(&chains, author);
    }
    let speaker = |it: &Comparison| it.window.found(&it.range()).author;
    let by_one =
        chains.into_iter().find(|chain| chain.iter().all(|it| speaker(it) == speaker(chain[0])));
    let longest = pieces.iter().map(|it| &it[0]).max_by_key(|it| it.pairs.len())?;
    let kept = by_one.unwrap_or_else(|| vec![longest]);
    let said = |it: &Comparison| {
        it.parts.iter().map(|part| it.window.quotation(part)).collect::<Vec<_>>().join(" … ")
    };
    let mut true_words = said(kept[0]);
    for two in kept.windows(2) {
        let adjoin = !two[0].window.file.text[two[0].span().end..two[1].span().start]
            .contains(|c: char| c.is_alphanumeric() || c == GAP);
        true_words.extend([if adjoin { " " } else { " … " }, &said(two[1])]);
    }
    let difference = if kept.len() > 1 { Difference::Joined } else { Difference::Unrelated };
    Some(Verdict::Near {
        found: kept[0].window.found(&kept[0].range()),
        differences: vec![difference],
        true_words: excerpt.fitted(&true_words),
    })
}

/// One place for each piece, all in the work of `first` and in its order.
fn chain<'a, 'b>(
    first: &'a Comparison<'b>,
    rest: &'a [Vec<Comparison<'b>>],
) -> Option<Vec<&'a Comparison<'b>>> {
    let work = |it: &'a Comparison| it.window.file.work_at(it.span().start);
    let mut chain = vec![first];
    for places in rest {
        let end = chain[chain.len() - 1].span().end;
        let later = places
            .iter()
            .filter(|it| std::ptr::eq(work(it), work(first)) && it.span().start >= end);
        chain.push(later.min_by_key(|it| it.span().start)?);
    }
    Some(chain)
}

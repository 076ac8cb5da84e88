//! Pairs an excerpt's words with a source's, in order, at the lowest cost. It judges nothing.

use std::ops::Range;

use super::excerpt::Excerpt;
use super::figures::readings;
use super::window::Window;
use super::words::{Pause, Word};
use crate::language::Language;
use crate::language::lexicon::quotations::NEGATIONS;

/// The same words in both. They are several where a figure or a compound is spelled another way.
#[derive(Clone, Debug)]
pub struct Pair {
    pub excerpt: Range<usize>,
    pub source: Range<usize>,
}

const ADDED: u32 = 1000;
const REPLACED: u32 = 1010;
const DROPPED: u32 = 400;
const UNDER_AN_INSERTION: u32 = 30;
/// Enough to prefer the closer of two readings.
const ALLOWED: u32 = 1;

#[derive(Clone, Copy, Default)]
struct Cell {
    cost: u32,
    /// How many words of each text the last step took.
    step: (u8, u8),
    is_pair: bool,
}

/// The pairs and their cost. The excerpt may start and end anywhere in the window.
pub fn align(excerpt: &Excerpt, window: &Window) -> (Vec<Pair>, u32) {
    let (ours, theirs) = (&excerpt.words[..], &window.words[..]);
    let has_digits = ours.iter().chain(theirs).any(Word::has_digit);
    let figures = |words: &[Word], language: Language| -> Vec<Vec<(usize, String)>> {
        (0..words.len())
            .map(|at| if has_digits { readings(&words[at..], language) } else { Vec::new() })
            .collect()
    };
    let (our_figures, their_figures) =
        (figures(ours, window.language), figures(theirs, window.language));
    let width = theirs.len() + 1;
    let mut cells = vec![Cell { cost: u32::MAX, ..Cell::default() }; (ours.len() + 1) * width];
    cells[..width].fill(Cell::default());
    for row in 0..ours.len() {
        let joint = &excerpt.joints[row];
        for column in 0..width {
            let so_far = cells[row * width + column].cost;
            let mut step = |down: usize, right: usize, cost: u32, is_pair: bool| {
                let cell = &mut cells[(row + down) * width + column + right];
                if so_far + cost < cell.cost {
                    *cell = Cell { cost: so_far + cost, step: (down as u8, right as u8), is_pair };
                }
            };
            let our = &ours[row];
            step(1, 0, if our.is_meant() { ADDED } else { ALLOWED }, false);
            let Some(their) = theirs.get(column) else { continue };
            let skipped = if joint.is_cut || !their.is_meant() {
                ALLOWED
            } else if joint.insertion.is_empty() {
                DROPPED
            } else {
                UNDER_AN_INSERTION
            };
            step(0, 1, skipped, false);
            if our.key == their.key {
                step(1, 1, 0, true);
                continue;
            }
            step(1, 1, REPLACED, false);
            if let Some(parts) = compound(our, &theirs[column..]) {
                step(1, parts, 0, true);
            }
            if let Some(parts) = compound(their, &ours[row..]) {
                step(parts, 1, 0, true);
            }
            for (down, digits) in &our_figures[row] {
                for (right, _) in their_figures[column].iter().filter(|it| it.1 == *digits) {
                    // Version 3.10 is not 3.1.
                    if our.has_digit() != their.has_digit() || our.has_digit() && down != right {
                        step(*down, *right, 0, true);
                    }
                }
            }
        }
    }
    let mut row = ours.len();
    let mut column = (0..width).min_by_key(|&it| cells[row * width + it].cost).unwrap_or(0);
    let (mut pairs, cost) = (Vec::new(), cells[row * width + column].cost);
    while row > 0 {
        let Cell { step, is_pair, .. } = cells[row * width + column];
        let (up, left) = (row - usize::from(step.0), column - usize::from(step.1));
        if is_pair {
            pairs.push(Pair { excerpt: up..row, source: left..column });
        }
        (row, column) = (up, left);
    }
    pairs.reverse();
    (pairs, cost)
}

/// How many of `parts` spell `whole`, as "play test" does "playtest" and "U.S." does "US".
fn compound(whole: &Word, parts: &[Word]) -> Option<usize> {
    let mut rest = whole.key.strip_prefix(&parts[0].key)?;
    // "Not able" is not "notable", and "1-5" is not "15".
    let first = &parts[0];
    let is_own_word =
        first.is_in(&NEGATIONS) || matches!(&*first.key, "a" | "in") && whole.key.len() > 6;
    if is_own_word || first.has_digit() && parts.get(1)?.has_digit() {
        return None;
    }
    for (count, part) in (2..=4).zip(&parts[1..]) {
        rest = rest.strip_prefix(&part.key).filter(|_| part.pause == Pause::None)?;
        if rest.is_empty() {
            return Some(count);
        }
    }
    None
}

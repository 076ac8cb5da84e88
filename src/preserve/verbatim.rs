//! Literals that were lost, changed or invented.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::literals::{self, Literal};
use super::report::{Change, Difference, Subject};
use super::spelling::Surplus;
use crate::text::excerpt;
use crate::text::words::count_words;

/// In one version. Pairing more would take too much memory.
const MOST_LITERALS: usize = 500_000;
/// Of the literals that one version lacks, this many are looked for among its plain words.
const MOST_SEARCHES: usize = 200;
/// Quote marks round so few words mark a title or a term, and may come and go.
const LONGEST_TITLE: usize = 4;

/// There is no result if a version has too many.
pub fn compare(alignment: &Alignment, surplus: &Surplus) -> Option<Vec<Difference>> {
    let of = |side: usize| {
        Some(literals::find(alignment.sides[side].document)).filter(|it| it.len() <= MOST_LITERALS)
    };
    let all = [of(BEFORE)?, of(AFTER)?];
    let mut left = all.each_ref().map(|side| side.iter().collect::<Vec<_>>());
    let group = |side, it: &Literal| alignment.group_at(side, it.span);
    let changed = |(old, new): (&Literal, &Literal)| {
        let is_retyped =
            old.subject == Subject::Quotation && letters(&old.key) == letters(&new.key);
        Difference::new(old.subject, Change::Changed, old.span, new.span).certain_if(!is_retyped)
    };

    pair(&mut left, |_, it| Some((identity(it), it.slot.as_ref()?)));
    // A slot with another value is a change even if the old value has turned up elsewhere.
    let refilled = pair(&mut left, |_, it| Some((it.subject, it.slot.as_ref()?)));
    let mut found: Vec<Difference> = refilled.into_iter().map(changed).collect();
    pair(&mut left, |side, it| Some((identity(it), group(side, it))));
    let moved = pair(&mut left, |_, it| Some(identity(it)));
    found.extend(traded_quotations(&moved, alignment));
    let retyped = pair(&mut left, |side, it| Some((it.subject, letters(&it.key), group(side, it))));
    found.extend(retyped.into_iter().map(changed));
    // A word or two stand somewhere in any text, so one title in another's place is a change.
    let retitled = pair(&mut left, |side, it| is_title(it).then(|| group(side, it)));
    found.extend(retitled.into_iter().map(changed));
    found.extend(marked_otherwise(&mut left, alignment, surplus));
    let replaced = pair(&mut left, |side, it| Some((it.subject, group(side, it))));
    found.extend(replaced.into_iter().map(changed));

    let known: HashSet<_> = all[BEFORE].iter().map(identity).collect();
    let is_said_again = |it: &Literal| {
        let is_inline =
            !it.key.contains('\n') && matches!(it.subject, Subject::Code | Subject::Address);
        is_inline && known.contains(&identity(it))
    };
    left[AFTER].retain(|it| !is_said_again(it));
    for side in [BEFORE, AFTER] {
        found.extend(left[side].iter().map(|it| Difference::on(side, it.subject, it.span)));
    }
    Some(found)
}

/// Takes out the literals whose words stand in the other version, with other marks or none.
fn marked_otherwise(
    left: &mut [Vec<&Literal>; 2],
    alignment: &Alignment,
    surplus: &Surplus,
) -> Vec<Difference> {
    let mut found = Vec::new();
    for side in [BEFORE, AFTER] {
        let other = LazyCell::new(|| letters(&alignment.sides[1 - side].document.text));
        let text = &alignment.sides[side].document.text;
        let mut searches = 0..MOST_SEARCHES;
        let is_still_there = |it: &mut &Literal| {
            let may_be = match it.subject {
                Subject::Quotation => true,
                // What the writer marked as code has to stay so.
                Subject::Code if side == BEFORE && text[it.span].starts_with('`') => false,
                Subject::Code | Subject::Address if it.slot.is_none() => {
                    !it.key.contains('\n') && surplus.is_matched(side, &it.key)
                }
                _ => false,
            };
            may_be && searches.next().is_some() && other.contains(&letters(&it.key))
        };
        for literal in left[side].extract_if(.., is_still_there) {
            if is_title(literal) {
                continue;
            }
            let words = excerpt(&literal.key, 60);
            let what = if side == BEFORE { "no longer" } else { "now" };
            let is_quotation = literal.subject == Subject::Quotation;
            let kind = if is_quotation { "marked as a quotation" } else { "written in this way" };
            let difference = Difference::on(side, literal.subject, literal.span).certain_if(false);
            found.push(difference.saying(&format!("“{words}” is {what} {kind}.")));
        }
    }
    found
}

fn is_title(literal: &Literal) -> bool {
    literal.subject == Subject::Quotation && count_words(&literal.key) <= LONGEST_TITLE
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The quotations, code and addresses in the later body that the earlier text has nowhere.
pub fn inventions(alignment: &Alignment) -> Vec<Difference> {
    let [source, draft] = alignment.sides.each_ref().map(|side| side.document);
    let known = letters(&source.text);
    let is_checked = |it: &Literal| match it.subject {
        Subject::Quotation => draft.protected.overlaps(it.span),
        subject => matches!(subject, Subject::Code | Subject::Address),
    };
    let new = literals::find(draft)
        .into_iter()
        .filter(|it| is_checked(it) && !known.contains(&letters(&it.key)));
    new.map(|it| Difference::on(AFTER, it.subject, it.span)).collect()
}

/// A path is the same with or without backticks.
fn identity(literal: &Literal) -> (Subject, &str) {
    let subject = if literal.subject == Subject::Address { Subject::Code } else { literal.subject };
    (subject, &literal.key)
}

/// Takes out and returns the pairs that have the same key, in the order of the text.
fn pair<'a, Key: Eq + Hash>(
    [before, after]: &mut [Vec<&'a Literal>; 2],
    key: impl Fn(usize, &'a Literal) -> Option<Key>,
) -> Vec<(&'a Literal, &'a Literal)> {
    let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::new();
    for (index, key) in
        after.iter().enumerate().filter_map(|(index, it)| Some((index, key(AFTER, it)?)))
    {
        waiting.entry(key).or_default().push_back(index);
    }
    let (mut pairs, mut is_paired) = (Vec::new(), vec![false; after.len()]);
    before.retain(|&old| {
        let twin = key(BEFORE, old).and_then(|key| waiting.get_mut(&key)?.pop_front());
        twin.inspect(|&twin| {
            is_paired[twin] = true;
            pairs.push((old, after[twin]));
        })
        .is_none()
    });
    let mut is_paired = is_paired.into_iter();
    after.retain(|_| is_paired.next() == Some(false));
    pairs
}

/// A quotation that moved into the sentence that another one left may have a new speaker.
fn traded_quotations(moved: &[(&Literal, &Literal)], alignment: &Alignment) -> Vec<Difference> {
    let quotations = || moved.iter().filter(|(old, _)| old.subject == Subject::Quotation);
    let vacated: HashSet<_> =
        quotations().map(|(old, _)| alignment.group_at(BEFORE, old.span)).collect();
    quotations()
        .filter(|(_, new)| vacated.contains(&alignment.group_at(AFTER, new.span)))
        .map(|(old, new)| {
            Difference::new(Subject::Attribution, Change::Shifted, old.span, new.span)
        })
        .collect()
}

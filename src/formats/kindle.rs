//! A Kindle's "My Clippings.txt".

use super::highlights::ByWork;
use super::lines::{self, Line};
use super::{Passage, Place, Work};
use crate::language::Class;
use crate::language::lexicon::formats::{KINDLE_HIGHLIGHTS, LOCATIONS, PAGES};

const SEPARATOR: &str = "==========";

pub fn is_clippings(text: &str) -> bool {
    let mut first = lines::numbered(text, 0).filter(|it| !it.text.is_empty()).skip(1);
    first.next().is_some_and(|it| it.text.starts_with("- ") && it.text.contains('|'))
        && first.take(100).any(|it| it.text == SEPARATOR)
}

pub fn works(text: &str) -> Vec<Work> {
    let lines: Vec<Line> = lines::numbered(text, 0).filter(|it| !it.text.is_empty()).collect();
    let mut by_work = ByWork::default();
    for clipping in lines.split(|it| it.text == SEPARATOR) {
        let [book, facts, words @ ..] = clipping else { continue };
        let facts = facts.text.to_lowercase();
        let facts: Vec<&str> = facts.split([' ', '.']).filter(|it| !it.is_empty()).collect();
        let text = lines::spaced(&words.iter().map(|it| it.text).collect::<Vec<_>>().join(" "));
        // It stands in place of the words when a publisher's limit is reached.
        let is_notice = text.starts_with('<') && text.ends_with('>');
        if is_notice || !facts.iter().any(|it| KINDLE_HIGHLIGHTS.contains(it)) {
            continue;
        }
        let after = |names: &Class| {
            facts.windows(2).find(|it| names.contains(it[0])).and_then(|it| lines::number(it[1]))
        };
        let place = after(&PAGES).map(Place::Page).or(after(&LOCATIONS).map(Place::Location));
        let named = book.text.strip_suffix(')').and_then(|it| it.rsplit_once('('));
        let (title, author) = named.unwrap_or((book.text, ""));
        let passage =
            Passage { text, place, line: words.first().map(|it| it.number), ..Passage::default() };
        by_work.add(title, &first_names_first(author), passage);
    }
    by_work.works
}

/// "Lindqvist, Mara;Okafor, Tom" as people say it.
fn first_names_first(authors: &str) -> String {
    let turned = |author: &str| match author.split_once(", ") {
        Some((last, first)) if !last.trim().contains(' ') => format!("{first} {}", last.trim()),
        _ => author.trim().to_owned(),
    };
    let named = authors.split(';').filter(|it| !it.trim().is_empty());
    named.map(turned).collect::<Vec<_>>().join(" and ")
}

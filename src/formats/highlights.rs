//! What a reader marked, as Readwise, Snipd, Zotero and Hypothesis export it. The reader's notes
//! and the service's summaries are left out.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

use super::lines::{self, Line, pattern};
use super::{Passage, Place, Work, filled, letters, table, transcript};
use crate::language::Class;
use crate::language::lexicon::formats::{
    AUTHOR_COLUMNS, HIGHLIGHT_COLUMNS, NOT_SPEECH, READERS_LABELS, TITLE_COLUMNS,
};

/// Sorts highlights by their work.
#[derive(Default)]
pub struct ByWork {
    pub works: Vec<Work>,
    known: HashMap<(String, String), usize>,
}

impl ByWork {
    pub fn add(&mut self, title: &str, author: &str, passage: Passage) {
        add(self.work(title, author), vec![passage]);
    }

    /// A highlight as Readwise stores it: markdown, which may be a podcast's snip.
    pub fn add_markdown(&mut self, title: &str, author: &str, markdown: &str, at: &Passage) {
        let lines: Vec<Line> = lines::numbered(markdown, 0).collect();
        add_highlight(self.work(title, author), &lines, at);
    }

    pub fn work(&mut self, title: &str, author: &str) -> &mut Work {
        let next = self.works.len();
        let index = *self.known.entry((title.to_owned(), author.to_owned())).or_insert(next);
        if index == next {
            self.works.push(Work {
                title: filled(title),
                author: filled(author),
                ..Work::default()
            });
        }
        &mut self.works[index]
    }
}

/// Adds the passages of one highlight.
fn add(work: &mut Work, mut passages: Vec<Passage>) {
    if let (Some(last), Some(next)) = (work.passages.last(), passages.first_mut()) {
        // A sentence that runs over a page is marked in two parts.
        let is_close = match (last.place, next.place) {
            (Some(Place::Location(a)), Some(Place::Location(b))) => {
                (a..=a.saturating_add(4)).contains(&b)
            }
            (Some(Place::Page(a)), Some(Place::Page(b))) => (a..=a.saturating_add(1)).contains(&b),
            _ => false,
        };
        let is_one_sentence = last.text.ends_with(|c: char| c.is_alphabetic() || c == ',')
            && next.text.starts_with(char::is_lowercase);
        next.follows_gap = !(is_close && is_one_sentence);
    }
    work.passages.append(&mut passages);
}

/// Of a snip, only the transcript is speech.
fn add_highlight(work: &mut Work, lines: &[Line], at: &Passage) {
    let is_transcript = |it: &Line| label(it).is_some_and(|it| it == "transcript");
    let is_summary =
        |it: &Line| it.text.trim_end_matches('*').ends_with(':') && is_labelled(it, &NOT_SPEECH);
    if let Some(start) = lines.iter().position(is_transcript) {
        let words =
            lines[start].text.split_once(':').map_or("", |it| it.1).trim_matches(['*', ' ']);
        let first = Line { text: words, ..lines[start] };
        let turns = transcript::speech(&[&[first], &lines[start + 1..]].concat());
        let placed =
            |turn: Passage| Passage { text: turn.text, speaker: turn.speaker, ..at.clone() };
        work.is_speech = true;
        add(work, turns.into_iter().map(placed).collect());
    } else if !lines.iter().any(is_summary) {
        let words: Vec<&str> = lines.iter().map(|it| it.text).collect();
        work.is_speech |= matches!(at.place, Some(Place::Seconds(_)));
        add(work, vec![Passage { text: lines::plain(&words.join("\n")), ..at.clone() }]);
    }
}

/// The letters before a colon near the start of a line.
fn label(line: &Line) -> Option<String> {
    line.text.split_once(':').filter(|it| it.0.len() < 30).map(|it| letters(it.0))
}

fn is_labelled(line: &Line, labels: &Class) -> bool {
    label(line).is_some_and(|it| labels.contains(&it))
}

/// A place as Readwise gives it: its kind and a number or a time.
pub fn place(kind: &str, value: &str) -> Option<Place> {
    match letters(kind).as_str() {
        "location" => lines::number(value).map(Place::Location),
        "page" => lines::number(value).map(Place::Page),
        "time" | "timeoffset" => lines::seconds(value).map(Place::Seconds),
        _ => None,
    }
}

pub fn in_table(text: &str) -> Result<Vec<Work>> {
    let (rows, _) = table::rows(text);
    let column = |row: usize, is_named: &dyn Fn(&str) -> bool| {
        rows[row].iter().position(|it| is_named(&letters(it)))
    };
    let (header, words) = (0..rows.len().min(10))
        .find_map(|row| Some((row, column(row, &|it| HIGHLIGHT_COLUMNS.contains(it))?)))
        .context("it has no column named Highlight or Quote")?;
    let named = |name: &str| column(header, &|it| it == name);
    let title = column(header, &|it| TITLE_COLUMNS.contains(it));
    // Hypothesis, which has groups, calls the reader the author.
    let author =
        column(header, &|it| AUTHOR_COLUMNS.contains(it)).filter(|_| named("group").is_none());
    let (kind, location, page) = (named("locationtype"), named("location"), named("page"));
    let mut by_work = ByWork::default();
    for row in &rows[header + 1..] {
        let cell = |column: Option<usize>| column.and_then(|it| row.get(it)).unwrap_or("");
        let at = Passage {
            place: place(cell(kind), cell(location)).or_else(|| place("page", cell(page))),
            line: row.position().map(|it| it.line() as usize),
            ..Passage::default()
        };
        by_work.add_markdown(cell(title), cell(author), cell(Some(words)), &at);
    }
    Ok(by_work.works)
}

/// None if the lines are no export of highlights.
pub fn in_notes(lines: &[Line]) -> Option<Vec<Work>> {
    let has = |is_sign: &dyn Fn(&Line) -> bool| lines.iter().any(is_sign);
    let has_heading = |name: &str| {
        has(&|it| it.heading().is_some_and(|it| it.1.len() < 30 && letters(it.1) == name))
    };
    if has(&|it| it.text.starts_with('🎧')) && (has_heading("snips") || has_heading("transcript"))
    {
        Some(vec![snipd(lines)])
    } else if has(&|it| it.text.contains("](zotero://"))
        || has_heading("annotations") && has(&|it| ZOTERO.is_match(it.text))
    {
        Some(zotero(lines))
    } else if has(&|it| it.text == "Annotation 1:")
        || has_heading("annotation") && has(&|it| it.text.starts_with("Created at"))
    {
        Some(vec![hypothesis(lines)])
    } else if has(&|it| it.text.contains("](http") && SERVICE_LINK.is_match(it.text))
        || has(&opens_highlights)
            && (has_heading("metadata")
                || has(&|it| it.text.contains("Readwise") || field(it).is_some()))
    {
        let is_same_work = |_: &Line, next: &Line| {
            next.heading().is_none_or(|it| it.0 > 1 || opens_highlights(next))
        };
        Some(lines.chunk_by(is_same_work).map(readwise).collect())
    } else {
        None
    }
}

/// What Readwise and Hypothesis put behind a highlight: its kind, its place and its address.
static SERVICE_LINK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\(\[(Location|Page|Time|View Highlight|View Tweet)|— \[Updated on) ?([^\]]*)\]\(([^)\s]*)|\((Location|Page) ([0-9]+)\)$",
    )
});

static ZOTERO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"[“"„«](.*?)[”"“»]\**\s*\(\[?([^()\[\]]*?(?:[0-9]{4}[a-z]?|[pS]\. ?[0-9ivx]+))(?:\]\(zotero:|\))"#,
    )
});

fn opens_highlights(line: &Line) -> bool {
    let Some(words) =
        line.heading().map(|it| it.1).or(line.item().filter(|it| it.contains("Readwise")))
    else {
        return false;
    };
    let words = letters(words);
    words == "highlights"
        || words.starts_with("newhighlights")
        || words.starts_with("highlightsfirst")
}

/// "- Author: Mara" or Logseq's "author:: Mara".
fn field(line: &Line) -> Option<(String, String)> {
    let name = label(line)
        .filter(|it| matches!(it.as_str(), "author" | "title" | "fulltitle" | "category"))?;
    let value = line.text.split_once(':')?.1.trim_start_matches([':', '*', ' ']);
    Some((name, lines::plain(value.trim_start_matches('#')).trim_matches('"').to_owned()))
}

/// Readwise's markdown, and that of Hypothesis, which is modelled on it.
fn readwise(lines: &[Line]) -> Work {
    let mut work = Work::default();
    let start = lines.iter().position(opens_highlights);
    work.title = lines.first().and_then(Line::heading).map(|it| lines::plain(it.1));
    for (name, value) in lines[..start.unwrap_or(lines.len().min(20))].iter().filter_map(field) {
        match name.as_str() {
            "author" => work.author = filled(&value),
            "category" => work.is_speech = value.contains("podcast"),
            _ => work.title = filled(&value),
        }
    }
    let lines = &lines[start.unwrap_or(0)..];
    let is_entry = |it: &&Line| it.item().is_some() && !opens_highlights(it);
    let depth = lines.iter().find(is_entry).map_or(0, |it| it.indent);
    let (mut at, mut is_in_highlights) = (0, start.is_some());
    while let Some(first) = lines.get(at) {
        if opens_highlights(first) {
            is_in_highlights = true;
        } else if let Some((_, title)) = first.heading() {
            is_in_highlights &=
                !READERS_LABELS.contains(&letters(title)) && !NOT_SPEECH.contains(&letters(title));
        }
        let is_note = first.indent > depth || is_labelled(first, &READERS_LABELS);
        if first.text.is_empty() || first.heading().is_some() || opens_highlights(first) || is_note
        {
            at += 1;
            continue;
        }
        let length = entry_length(&lines[at..], depth);
        let is_marked = first.item().is_some() || first.text.starts_with('>');
        add_entry(&mut work, &lines[at..at + length], is_in_highlights && is_marked);
        at += length;
    }
    work
}

/// An entry ends with its link, or before the next one.
fn entry_length(lines: &[Line], depth: usize) -> usize {
    let is_item = lines[0].item().is_some();
    let ends = |pair: &[Line]| {
        let (last, next) = (&pair[0], &pair[1]);
        let is_outside = next.indent <= depth && !next.text.is_empty();
        let starts_block = next.item().is_some() || last.text.is_empty() && !is_item;
        SERVICE_LINK.is_match(last.text) || next.heading().is_some() || is_outside && starts_block
    };
    lines.windows(2).position(ends).map_or(lines.len(), |it| it + 1)
}

fn add_entry(work: &mut Work, entry: &[Line], counts_without_link: bool) {
    let mut entry = entry.to_vec();
    let mut at = Passage { line: Some(entry[0].number), ..Passage::default() };
    entry[0].text = entry[0].item().unwrap_or(entry[0].text);
    let last = entry.len() - 1;
    if let Some(link) = SERVICE_LINK.captures(entry[last].text) {
        let part = |groups: [usize; 2]| {
            groups.iter().find_map(|&it| link.get(it)).map_or("", |it| it.as_str())
        };
        at.place = place(part([1, 4]), part([2, 5]));
        at.link = filled(part([3, 3]));
        entry[last].text = &entry[last].text[..link.get_match().start()];
    } else if !counts_without_link {
        return;
    } else if !entry.iter().any(|it| label(it).is_some_and(|it| it == "transcript")) {
        // With no link to end it, what is set apart from it may be the reader's.
        let is_own = |it: &&Line| !it.text.is_empty() && it.item().is_none();
        entry.truncate(1 + entry[1..].iter().take_while(is_own).count());
    }
    let note = entry.iter().position(|it| is_labelled(it, &READERS_LABELS));
    entry.truncate(note.unwrap_or(entry.len()));
    for line in &mut entry {
        line.text = line.text.split(" ^rw").next().unwrap_or(line.text);
    }
    add_highlight(work, &entry, &at);
}

/// Its "Quote" is tidied by a model, like its summary.
fn snipd(lines: &[Line]) -> Work {
    let mut work = Work::spoken(Vec::new());
    let mut at = Passage::default();
    for section in lines.chunk_by(|_, next| next.heading().is_none() && next.text != "---") {
        let Some((level, title)) = section[0].heading() else { continue };
        if level == 1 {
            work.title = Some(lines::plain(title));
        } else if letters(title) == "transcript" {
            let placed = |turn| Passage { place: at.place, link: at.link.clone(), ..turn };
            add(&mut work, transcript::speech(&section[1..]).into_iter().map(placed).collect());
        } else if let Some(time) = section.iter().find_map(|it| it.text.strip_prefix('🎧')) {
            at.place = time.split_whitespace().next().and_then(|it| place("time", it));
            at.link = title.rsplit_once("](").and_then(|it| filled(it.1.trim_end_matches(')')));
        }
    }
    work
}

/// “Words” (Author, year, p. 3), and then the reader's comment.
fn zotero(lines: &[Line]) -> Vec<Work> {
    let mut by_work = ByWork::default();
    for line in lines {
        let Some(found) = ZOTERO.captures(line.text) else { continue };
        let (cited, page) = found[2]
            .rsplit_once(", p. ")
            .or(found[2].rsplit_once(", S. "))
            .unwrap_or((&found[2], ""));
        let author = cited.split(',').next().filter(|it| !it.starts_with(['“', '"', '„']));
        let pdf = line.text.split(['(', ')']).find(|it| it.starts_with("zotero://open-pdf"));
        let passage = Passage {
            text: lines::plain(&found[1]),
            place: place("page", page),
            line: Some(line.number),
            link: pdf.map(str::to_owned),
            ..Passage::default()
        };
        by_work.add(cited, author.unwrap_or(""), passage);
    }
    by_work.works
}

/// Its exports as text and as HTML.
fn hypothesis(lines: &[Line]) -> Work {
    let mut work = Work::default();
    for line in lines {
        if let Some(words) = line.text.strip_prefix("Quote: ").or(line.text.strip_prefix("> ")) {
            let text = lines::plain(words).trim_matches('"').to_owned();
            add(&mut work, vec![Passage { text, line: Some(line.number), ..Passage::default() }]);
        }
    }
    work
}

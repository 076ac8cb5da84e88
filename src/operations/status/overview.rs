//! The pool in words: what the command line and the editors each lay out in their own way.
//! All of it is raw text.

use std::collections::BTreeSet;

use super::{Coverage, Echo, Pool, Row};
use crate::text::{count, plain};

pub struct Overview<'a> {
    /// "11 scripts, 3 with a failing gate."
    pub summary: String,
    /// Of the columns after the title. One that no script fills is left out.
    pub headings: Vec<&'static str>,
    pub rows: Vec<(&'a Row, Vec<String>)>,
    /// Those that have something in them.
    pub sections: Vec<Section<'a>>,
}

pub struct Section<'a> {
    pub heading: &'static str,
    /// Each with the paths of the scripts that it is about.
    pub items: Vec<(String, &'a [String])>,
}

type Cell = fn(&Row) -> String;

const COLUMNS: [(&str, Cell); 6] = [
    ("Pillar", Row::pillar_cell),
    ("Time to say", time_cell),
    ("Full run", Row::audit_cell),
    ("Judged by", Row::judge_cell),
    ("Voice", Row::voice_cell),
    ("Failing gates", Row::gates_cell),
];

impl Overview<'_> {
    pub fn of(pool: &Pool) -> Overview<'_> {
        let is_filled =
            |(_, cell): &(&str, Cell)| pool.scripts.iter().any(|it| !cell(it).is_empty());
        let (headings, cells): (Vec<&str>, Vec<Cell>) =
            COLUMNS.into_iter().filter(is_filled).unzip();
        let rows =
            pool.scripts.iter().map(|row| (row, cells.iter().map(|cell| cell(row)).collect()));
        let pillars = pool.pillars.iter().map(|it| (coverage(it), &[][..]));
        let mut sections = vec![
            Section { heading: "Pillars, the themes that you keep to", items: pillars.collect() },
            echoes("Quotes used more than once", &pool.repeated_quotes),
            echoes("Wordings that come back", &pool.recurring_wordings),
        ];
        sections.retain(|section| !section.items.is_empty());
        Overview { summary: summary(pool), headings, rows: rows.collect(), sections }
    }
}

/// An item of a section as a line. `name` gives what stands for a script's path.
pub fn item_line(item: &str, paths: &[String], name: impl Fn(&str) -> String) -> String {
    const MOST_NAMED: usize = 5;
    let mut named: Vec<String> = paths.iter().take(MOST_NAMED).map(|path| name(path)).collect();
    if paths.len() > MOST_NAMED {
        named.push(format!("{} more", paths.len() - MOST_NAMED));
    }
    if named.is_empty() { item.to_owned() } else { format!("{item}: {}", named.join(", ")) }
}

fn time_cell(row: &Row) -> String {
    if row.timing.overruns { format!("{}, too long", row.time_cell()) } else { row.time_cell() }
}

fn coverage(pillar: &Coverage) -> String {
    let (label, first) = (pillar.label(), count(pillar.scripts, "script"));
    match (pillar.scripts, pillar.as_second) {
        (0, 0) => format!("{label}: none"),
        (_, 0) => format!("{label}: {first}"),
        (_, second) => format!("{label}: {first}, and second in {second}"),
    }
}

fn echoes<'a>(heading: &'static str, found: &'a [Echo]) -> Section<'a> {
    Section {
        heading,
        items: found.iter().map(|it| (format!("“{}”", it.text), &*it.paths)).collect(),
    }
}

fn summary(pool: &Pool) -> String {
    let scripts = count(pool.scripts.len(), "script");
    let mut summary = match pool.scripts.iter().filter(|it| it.is_failing()).count() {
        _ if pool.scripts.is_empty() => "There is no script here.".to_owned(),
        0 => format!("{scripts}."),
        failing => format!("{scripts}, {failing} with a failing gate."),
    };
    if pool.other_files > 0 {
        summary += &format!(" Not read as scripts: {}.", count(pool.other_files, "file"));
    }
    let profiles: BTreeSet<&str> =
        pool.scripts.iter().filter_map(|it| it.profile.as_deref()).collect();
    if !profiles.is_empty() {
        let folders: Vec<String> = profiles.into_iter().map(plain::printable_line).collect();
        summary += &format!(" Voice profile: {}.", folders.join(", "));
    }
    if !pool.errors.is_empty() {
        summary += &format!(" Could not be read: {}.", count(pool.errors.len(), "file"));
    }
    summary
}

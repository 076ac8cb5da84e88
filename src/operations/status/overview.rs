//! The pool in words: what the command line and the editors each lay out in their own way.
//! All of it is raw text.

use std::collections::BTreeSet;

use super::posts::{Client, PostRow};
use super::{Coverage, Echo, Pool, Row, Voice};
use crate::text::{count, plain};

pub struct Overview<'a> {
    /// "11 scripts, 3 with a failing gate."
    pub summary: String,
    /// That of the scripts, and one for each client's posts. None is empty.
    pub tables: Vec<Table<'a>>,
    /// Those that have something in them.
    pub sections: Vec<Section<'a>>,
}

pub struct Table<'a> {
    /// The scripts' has none.
    pub title: Option<String>,
    /// A column that no row fills is left out.
    pub headings: Vec<&'static str>,
    pub rows: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub title: &'a str,
    pub path: &'a str,
    pub is_failing: bool,
    /// Those after the title and the file.
    pub cells: Vec<String>,
}

pub struct Section<'a> {
    pub heading: String,
    /// Each with the paths of the drafts that it is about.
    pub items: Vec<(String, &'a [String])>,
}

type Column<Row> = (&'static str, fn(&Row) -> String);

const SCRIPT_COLUMNS: [Column<Row>; 6] = [
    ("Pillar", Row::pillar_cell),
    ("Time to say", time_cell),
    ("Full run", Row::audit_cell),
    ("Judged by", Row::judge_cell),
    ("Voice", |it| Voice::cell(it.voice_match.as_ref())),
    ("Failing gates", Row::gates_cell),
];
const POST_COLUMNS: [Column<PostRow>; 4] = [
    ("Words", |it| it.words.to_string()),
    ("Errors", |it| it.errors.to_string()),
    ("Warnings", |it| it.warnings.to_string()),
    ("Voice", |it| Voice::cell(it.voice_match.as_ref())),
];

impl<'a> Table<'a> {
    /// `describe` gives a row's title and path, and whether it fails.
    fn of<Row>(
        noun: &'static str,
        rows: &'a [Row],
        columns: &[Column<Row>],
        describe: fn(&Row) -> (&str, &str, bool),
    ) -> Table<'a> {
        let is_filled = |(_, cell): &&Column<Row>| rows.iter().any(|it| !cell(it).is_empty());
        let columns: Vec<&Column<Row>> = columns.iter().filter(is_filled).collect();
        let line = |row| {
            let (title, path, is_failing) = describe(row);
            Line { title, path, is_failing, cells: columns.iter().map(|it| it.1(row)).collect() }
        };
        let headings = [noun, "File"].into_iter().chain(columns.iter().map(|it| it.0)).collect();
        Table { title: None, headings, rows: rows.iter().map(line).collect() }
    }
}

impl Overview<'_> {
    pub fn of(pool: &Pool) -> Overview<'_> {
        let mut tables = vec![Table::of("Script", &pool.scripts, &SCRIPT_COLUMNS, |it| {
            (&it.title, &it.path, it.is_failing())
        })];
        let pillars = pool.pillars.iter().map(|it| (coverage(it), &[][..]));
        let mut sections = vec![
            Section {
                heading: "Pillars, the themes that you keep to".to_owned(),
                items: pillars.collect(),
            },
            echoes("Quotes used more than once", &pool.repeated_quotes),
            echoes("Wordings that come back", &pool.recurring_wordings),
        ];
        for client in pool.clients.iter().flatten() {
            let table = Table::of("Post", &client.posts, &POST_COLUMNS, |it| {
                (&it.title, &it.path, it.errors > 0)
            });
            tables.push(Table { title: Some(format!("Posts {}", whose(client))), ..table });
            let heading = format!("Wordings that come back in the posts {}", whose(client));
            sections.push(echoes(&heading, &client.recurring_wordings));
        }
        tables.retain(|table| !table.rows.is_empty());
        sections.retain(|section| !section.items.is_empty());
        Overview { summary: summary(pool), tables, sections }
    }
}

fn whose(client: &Client) -> String {
    client
        .profile
        .as_ref()
        .map_or("with no voice profile".to_owned(), |it| format!("in the voice of {it}"))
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

fn echoes<'a>(heading: &str, found: &'a [Echo]) -> Section<'a> {
    Section {
        heading: heading.to_owned(),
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
    if let Some(clients) = &pool.clients {
        let posts = count(clients.iter().map(|it| it.posts.len()).sum(), "post");
        let voices =
            count(clients.iter().filter(|it| it.profile.is_some()).count(), "voice profile");
        let scripts = if pool.scripts.is_empty() { String::new() } else { summary + " " };
        summary = format!("{scripts}{posts}, under {voices}.");
    }
    if pool.other_files > 0 {
        let kinds = if pool.clients.is_some() { "scripts or posts" } else { "scripts" };
        summary += &format!(" Not read as {kinds}: {}.", count(pool.other_files, "file"));
    }
    summary.extend(pool.not_read.sentence().map(|it| format!(" {it}")));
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

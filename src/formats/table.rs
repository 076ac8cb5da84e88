//! CSV as services and spreadsheets save it.

use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord};

use super::with_plain_spaces;
use crate::text::words::count_words;

/// A cell with fewer words is a column's name, a number or a bare link.
pub const FEWEST_WORDS: usize = 3;
const SEPARATORS: [u8; 4] = *b",;\t|";
/// Each separator is tried on this many.
const TRIED_ROWS: usize = 1000;

/// The rows that hold anything, and how many cells most of them have. Spreadsheets choose the
/// separator by their language, so it is the one under which most rows agree.
pub fn rows(text: &str) -> (Vec<StringRecord>, usize) {
    // The reader counts a row's line one short after CRLF.
    let text = with_plain_spaces(text).replace("\r\n", "\n");
    let text = text.strip_prefix("sep=").and_then(|it| it.get(1..)).unwrap_or(&text);
    // LinkedIn escapes a quote mark with a backslash. Otherwise one could only end a cell.
    let is_escape =
        |rest: &str| !rest.is_empty() && !rest.starts_with(['"', ',', ';', '\t', '|', '\r', '\n']);
    let escape = text.split("\\\"").skip(1).any(is_escape).then_some(b'\\');
    let records = |separator: u8| {
        let mut reader = ReaderBuilder::new();
        reader
            .delimiter(separator)
            .escape(escape)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All);
        // Text is UTF-8 and rows may differ in width, so no record is an error.
        let records = reader.from_reader(text.as_bytes()).into_records().flatten();
        records.filter(|row| row.iter().any(|it| !it.is_empty()))
    };
    let fits = SEPARATORS.map(|it| (it, fit(&records(it).take(TRIED_ROWS).collect::<Vec<_>>())));
    let best = fits.into_iter().rev().max_by_key(|it| it.1).map_or(b',', |it| it.0);
    let rows: Vec<StringRecord> = records(best).collect();
    let (width, _) = usual_width(&rows);
    (rows, width)
}

/// Whether the rows look like a table's, and how many in a hundred agree in their width.
fn fit(rows: &[StringRecord]) -> (bool, usize) {
    let (width, agreeing) = usual_width(rows);
    // Commas in sentences part them into cells too, but give no row of short names or figures.
    let is_short = |row: &&StringRecord| {
        row.len() == width && row.iter().any(|it| count_words(it) < FEWEST_WORDS)
    };
    let is_header = |row: &StringRecord| {
        row.len() == width && row.iter().all(|it| count_words(it) <= FEWEST_WORDS)
    };
    let is_table =
        rows.iter().filter(is_short).count() * 2 > rows.len() || rows.iter().take(5).any(is_header);
    (width > 1 && is_table, agreeing * 100 / rows.len().max(1))
}

/// With the number of rows that have it.
fn usual_width(rows: &[StringRecord]) -> (usize, usize) {
    let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
    rows.iter().for_each(|row| *widths.entry(row.len()).or_default() += 1);
    widths.into_iter().max_by_key(|it| it.1).unwrap_or((1, 0))
}

//! CSV as services and spreadsheets save it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use csv::{ReaderBuilder, StringRecord};

use crate::text::words::count_words;

/// A cell with fewer words is a column's name, a number or a bare link.
pub const FEWEST_WORDS: usize = 3;

/// The rows that hold anything, and how many cells most of them have. Spreadsheets choose the
/// separator by their language, so it is the one under which most rows agree.
pub fn rows(text: &str) -> Result<(Vec<StringRecord>, usize)> {
    // The reader counts a row's line one short after CRLF.
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let text = text.strip_prefix("sep=").and_then(|it| it.get(1..)).unwrap_or(&text);
    // LinkedIn escapes a quote mark with a backslash. Otherwise one could only end a cell.
    let is_escape =
        |rest: &str| !rest.is_empty() && !rest.starts_with(['"', ',', ';', '\t', '|', '\r', '\n']);
    let escape = text.split("\\\"").skip(1).any(is_escape).then_some(b'\\');
    let mut readings = Vec::new();
    for separator in *b",;\t|" {
        let mut reader = ReaderBuilder::new();
        reader
            .delimiter(separator)
            .escape(escape)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All);
        let mut rows: Vec<StringRecord> =
            reader.from_reader(text.as_bytes()).into_records().collect::<Result<_, _>>()?;
        rows.retain(|row| row.iter().any(|it| !it.is_empty()));
        let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
        rows.iter().for_each(|row| *widths.entry(row.len()).or_default() += 1);
        let (width, agreeing) = widths.into_iter().max_by_key(|it| it.1).unwrap_or((1, 0));
        // Commas in sentences part them into cells too, but give no row of short names or figures.
        let is_short = |row: &StringRecord| {
            row.len() == width && row.iter().any(|it| count_words(it) < FEWEST_WORDS)
        };
        let is_table = width > 1 && rows.iter().filter(|it| is_short(it)).count() * 2 > rows.len();
        let has_header = width > 1
            && rows.iter().take(5).any(|row| {
                row.len() == width && row.iter().all(|it| count_words(it) <= FEWEST_WORDS)
            });
        readings.push(((is_table || has_header, agreeing * 100 / rows.len().max(1)), rows, width));
    }
    let best = readings.into_iter().rev().max_by_key(|it| it.0).context("it has no rows")?;
    Ok((best.1, best.2))
}

//! An export of posts as CSV: the column that holds the posts, one sample a row.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use csv::{ReaderBuilder, StringRecord};

use crate::language::lists::profile::POST_COLUMNS;
use crate::text::plain;
use crate::text::words::count_words;

/// A cell with fewer words is a column's name, a number or a bare link.
const FEWEST_WORDS: usize = 3;

pub struct Posts {
    /// "the column “Text”"
    pub column: String,
    pub texts: Vec<String>,
    /// Those under the header, with or without a post.
    pub rows: usize,
}

pub fn posts(text: &str) -> Result<Posts> {
    let (rows, width) = table(text)?;
    // A title above the table fills one cell.
    let filled = |row: &StringRecord| row.iter().filter(|it| !it.is_empty()).count();
    let start = rows.iter().position(|row| filled(row) >= width.min(2)).unwrap_or(0);
    let rows = &rows[start..];
    if let Some(row) = rows.iter().find(|row| row.iter().skip(width).any(|it| !it.is_empty())) {
        let line = row.position().map_or(0, |it| it.line());
        bail!("line {line} has more cells than the others; put its text in double quotes");
    }
    let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column));
    let name = |column: usize| cells(column).next().unwrap_or_default();
    let is_named = |column: usize| {
        let letters = name(column).to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        POST_COLUMNS.contains(&letters)
    };
    // A column's name tips the scale, unless another column has far more to say.
    let weight = |column: usize| {
        let words: usize = cells(column).map(count_words).filter(|&it| it >= FEWEST_WORDS).sum();
        words * if is_named(column) { 4 } else { 1 }
    };
    let best = (0..width).rev().max_by_key(|&it| weight(it)).filter(|&it| weight(it) > 0);
    let best = best.context("no column holds sentences")?;
    let has_header =
        count_words(name(best)) <= FEWEST_WORDS && !name(best).ends_with(['.', '!', '?']);
    let posts =
        cells(best).skip(usize::from(has_header)).filter(|it| count_words(it) >= FEWEST_WORDS);
    Ok(Posts {
        column: match has_header {
            true => format!("the column “{}”", plain::shortened(name(best), 40)),
            false => format!("column {}", best + 1),
        },
        rows: rows.len() - usize::from(has_header),
        texts: posts.map(|it| paragraphs(it, name(best))).collect(),
    })
}

/// The rows that hold anything, and how many cells most of them have. Spreadsheets choose the
/// separator by their language, so it is the one under which most rows agree.
fn table(text: &str) -> Result<(Vec<StringRecord>, usize)> {
    let text = text.strip_prefix("sep=").and_then(|it| it.get(1..)).unwrap_or(text);
    let mut readings = Vec::new();
    for separator in *b",;\t|" {
        let mut reader = ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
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

/// In a post, each line is a paragraph.
fn paragraphs(post: &str, column: &str) -> String {
    let lines = crate::text::lines(post).map(|it| post[it].trim());
    // LinkedIn puts quote marks round each line.
    let lines = lines.map(|it| if column == "ShareCommentary" { it.trim_matches('"') } else { it });
    lines.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_posts_are_found_however_the_table_is_saved() {
        for text in [
            "Date,Text,Likes\n2024-01-02,\"We baked, and sold out.\nRye went first.\",4\n2024-01-03,The oven broke again.,9\n",
            "My posts of the last year;;\r\n;;\r\nDatum;Beitrag;Likes\r\n2.1.;\"We baked, and sold out.\r\nRye went first.\";4,5\r\n3.1.;The oven broke again.;9\r\n",
            "sep=\t\n1\t\"We baked, and sold out.\n\nRye went first.\"\n2\tThe oven broke again.\n3\t\n",
            "post\n\"We baked, and sold out.\nRye went first.\"\nThe oven broke again.\n",
            "Date,ShareCommentary\n1,\"We baked, and sold out.\"\"\n\"\"\"\"\n\"\"Rye went first.\"\n2,The oven broke again.\n",
        ] {
            let expected = ["We baked, and sold out.\n\nRye went first.", "The oven broke again."];
            assert_eq!(posts(text).unwrap().texts, expected, "{text}");
        }
    }

    #[test]
    fn what_cannot_be_posts_is_refused_with_its_cause() {
        let cause = |text: &str| posts(text).err().unwrap().to_string();
        assert!(cause("a,b\n1,2\n").contains("no column"));
        assert!(cause("id,text\n1,We sold out.\n2,We baked, and sold out.\n").contains("line 3"));
    }
}

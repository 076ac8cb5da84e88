//! An export of posts as CSV: the column that holds the posts, one sample a row.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use csv::StringRecord;

use super::table::{self, FEWEST_WORDS};
use super::{html, letters};
use crate::language::Class;
use crate::language::lexicon::formats::{
    OTHERS_COLUMNS, OTHERS_FILES, POST_COLUMNS, STATISTICS_COLUMNS, WRITER_COLUMNS,
};
use crate::text::plain;
use crate::text::words::count_words;

pub enum Export {
    Posts(Posts),
    /// Why it holds none of the writer's.
    Other(&'static str),
}

pub struct Posts {
    /// "the column “Text”"
    pub column: String,
    pub texts: Vec<String>,
    /// Those under the header, with or without a post.
    pub rows: usize,
}

/// `name` is the file's.
pub fn read(text: &str, name: &str) -> Result<Export> {
    let (rows, width) = table::rows(text);
    // A title above the table fills one cell.
    let filled = |row: &StringRecord| row.iter().filter(|it| !it.is_empty()).count();
    let start = rows.iter().position(|row| filled(row) >= width.min(2)).unwrap_or(0);
    let rows = &rows[start..];
    match why_no_posts(rows, name) {
        Some(reason) => Ok(Export::Other(reason)),
        None => posts(rows, width).map(Export::Posts),
    }
}

fn why_no_posts(rows: &[StringRecord], name: &str) -> Option<&'static str> {
    let (header, rows) = rows.split_first()?;
    let column = |names: &Class| header.iter().position(|it| names.contains(&letters(it)));
    let is_named_so = OTHERS_FILES.iter().any(|it| letters(name).starts_with(it));
    let writers: HashSet<&str> = column(&WRITER_COLUMNS)
        .into_iter()
        .flat_map(|at| rows.iter().filter_map(move |it| it.get(at)))
        .collect();
    if is_named_so || column(&OTHERS_COLUMNS).is_some() {
        Some("it holds messages or other people's words")
    } else if column(&STATISTICS_COLUMNS).is_some() {
        Some("it holds statistics, not posts")
    } else if writers.iter().filter(|it| !it.is_empty()).count() > 1 {
        Some("its rows are by several people")
    } else {
        None
    }
}

fn posts(rows: &[StringRecord], width: usize) -> Result<Posts> {
    ensure_no_cells_past(rows, width)?;
    let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column));
    let name = |column: usize| cells(column).next().unwrap_or_default();
    let is_named = |column: usize| POST_COLUMNS.contains(&letters(name(column)));
    // A column's name tips the scale, unless another column has far more to say.
    let weight = |column: usize| {
        let words: usize = cells(column).map(count_words).filter(|&it| it >= FEWEST_WORDS).sum();
        words * if is_named(column) { 4 } else { 1 }
    };
    let best = (0..width).rev().max_by_key(|&it| weight(it)).filter(|&it| weight(it) > 0);
    let best = best.context("no column holds sentences")?;
    let has_header =
        count_words(name(best)) <= FEWEST_WORDS && !name(best).ends_with(['.', '!', '?']);
    if has_header && rows[0].iter().skip(best + 1).all(str::is_empty) {
        // Empty names at the header's end must not hide a post that was cut at a comma.
        ensure_no_cells_past(rows, best + 1)?;
    }
    let is_own = |post: &&str| count_words(post) >= FEWEST_WORDS && !post.starts_with("RT @");
    let posts = cells(best).skip(usize::from(has_header)).filter(is_own);
    Ok(Posts {
        column: match has_header {
            true => format!("the column “{}”", plain::shortened(name(best), 40)),
            false => format!("column {}", best + 1),
        },
        rows: rows.len() - usize::from(has_header),
        texts: posts.map(|it| paragraphs(it, name(best))).collect(),
    })
}

fn ensure_no_cells_past(rows: &[StringRecord], width: usize) -> Result<()> {
    if let Some(row) = rows.iter().find(|row| row.iter().skip(width).any(|it| !it.is_empty())) {
        let line = row.position().map_or(0, |it| it.line());
        bail!("line {line} has more cells than the others; put its text in double quotes");
    }
    Ok(())
}

/// In a post, each line is a paragraph.
fn paragraphs(post: &str, column: &str) -> String {
    if html::has_blocks(post) {
        return html::article(post);
    }
    let lines = crate::text::lines(post).map(|it| post[it].trim());
    // LinkedIn puts quote marks round each line.
    let lines = lines.map(|it| if column == "ShareCommentary" { it.trim_matches('"') } else { it });
    lines.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn posts(text: &str) -> Result<Posts> {
        match read(text, "export")? {
            Export::Posts(posts) => Ok(posts),
            Export::Other(reason) => bail!(reason),
        }
    }

    #[test]
    fn other_peoples_words_are_no_posts() {
        for header in ["FROM,TO,CONTENT", "First Name,Company,Text", "Date,Username,Comment"] {
            let text = format!("{header}\nTom,Tom,I am being fired.\nAda,Ada,So am I, sadly.\n");
            assert!(matches!(read(&text, "export").unwrap(), Export::Other(_)), "{header}");
        }
        let text = "Date,Text\n1,RT @tom: Rye is a fad.\n2,The oven broke again.\n";
        assert_eq!(posts(text).unwrap().texts, ["The oven broke again."]);
        assert!(matches!(read(text, "Recommendations_Received").unwrap(), Export::Other(_)));
    }

    #[test]
    fn escaped_quote_marks_and_html_are_read() {
        let text = "Date,Message\n1,\"He said \\\"sell it\\\", and \\\"now\\\".\"\n";
        assert_eq!(posts(text).unwrap().texts, ["He said \"sell it\", and \"now\"."]);
        let text =
            "Title,Content\nT,<p>We sold out.</p><blockquote><p>Not mine.</p></blockquote>\n";
        assert_eq!(posts(text).unwrap().texts, ["We sold out.\n\n> Not mine.\n"]);
    }

    #[test]
    fn the_posts_are_found_however_the_table_is_saved() {
        for text in [
            "Date,Text,Likes\n2024-01-02,\"We baked, and sold out.\nRye went first.\",4\n2024-01-03,The oven broke again.,9\n",
            "My posts of the last year;;\r\n;;\r\nDatum;Beitrag;Likes\r\n2.1.;\"We baked, and sold out.\r\nRye went first.\";4,5\r\n3.1.;The oven broke again.;9\r\n",
            "sep=\t\n1\t\"We baked, and sold out.\n\nRye went first.\"\n2\tThe oven broke again.\n3\t\n",
            "Date,Text\n1,\"We baked, and sold out.\nRye went first.\"\n2,The\u{a0}oven\u{a0}broke\u{a0}again.\n",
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
        assert!(cause("id,text,\n1,We sold out.,\n2,We baked, and sold out.\n").contains("line 3"));
    }
}

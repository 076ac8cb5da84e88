use anyhow::Result;
use clap::ValueEnum;
use clap::builder::styling::Style;
use unicode_width::UnicodeWidthStr;

use super::output::{self, report, severity_style, styled};
use super::{Exit, Files};
use crate::operations::status::overview::{Overview, Table, item_line};
use crate::project::survey::{status, status_with_page};
use crate::project::{Overrides, Resolver};
use crate::rules::Severity;
use crate::text::plain;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Add the posts and other prose, by voice profile
    #[arg(long)]
    posts: bool,
    #[arg(long, value_enum, default_value_t)]
    format: StatusFormat,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum StatusFormat {
    /// One row for each script
    #[default]
    Text,
    Json,
    /// One web page with each script's marked text, to send to someone
    Html,
}

const LONGEST_TITLE: usize = 32;

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(overrides);
    let inputs = args.files.collect(&resolver);
    let (pool, page) = match args.format {
        StatusFormat::Html => status_with_page(&inputs, &resolver, args.posts),
        StatusFormat::Text | StatusFormat::Json => {
            (status(&inputs, &resolver, args.posts), String::new())
        }
    };
    report::print_errors(&pool.errors);
    match args.format {
        StatusFormat::Text => output::print(&text(&Overview::of(&pool)))?,
        StatusFormat::Json => output::print_json(&pool)?,
        StatusFormat::Html => {
            output::print_verbatim(&page)?;
            pool.caution().iter().for_each(|it| output::print_note(it));
        }
    }
    Ok(if pool.errors.is_empty() { Exit::Passed } else { Exit::Unable })
}

fn text(overview: &Overview) -> String {
    let heading = |it: &str| styled(Style::new().bold(), &plain::line(it)) + "\n";
    let mut text = String::new();
    for table in &overview.tables {
        text.extend(table.title.as_deref().map(heading));
        text += &(aligned(table) + "\n");
    }
    for section in &overview.sections {
        text += &heading(&section.heading);
        for (item, paths) in &section.items {
            text += &format!("  {}\n", item_line(&plain::line(item), paths, plain::printable_line));
        }
        text += "\n";
    }
    text + &overview.summary + "\n"
}

fn aligned(table: &Table) -> String {
    let headings = table.headings.iter().map(|it| it.to_string());
    let mut lines = vec![(Style::new().bold(), Vec::from_iter(headings))];
    for row in &table.rows {
        let style = if row.is_failing { severity_style(Severity::Error) } else { Style::new() };
        let mut line =
            vec![plain::shortened(row.title, LONGEST_TITLE), plain::printable_line(row.path)];
        line.extend(row.cells.iter().map(|cell| plain::line(cell)));
        lines.push((style, line));
    }
    let width_of =
        |column: usize| lines.iter().map(|(_, cells)| cells[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].1.len()).map(width_of).collect();
    let mut table = String::new();
    for (style, cells) in &lines {
        let padded = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        table += &styled(*style, padded.collect::<String>().trim_end());
        table.push('\n');
    }
    table
}

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::styling::Style;
use unicode_width::UnicodeWidthStr;

use super::output::{self, report, severity_style, styled};
use super::{Exit, Files};
use crate::operations::status::overview::{Overview, item_line};
use crate::project::survey::{status, status_with_page};
use crate::project::{Overrides, Resolver};
use crate::rules::Severity;
use crate::text::plain;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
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
        StatusFormat::Html => status_with_page(&inputs, &resolver),
        StatusFormat::Text | StatusFormat::Json => (status(&inputs, &resolver), String::new()),
    };
    report::print_errors(&pool.errors);
    match args.format {
        StatusFormat::Text => output::print(&text(&Overview::of(&pool)))?,
        StatusFormat::Json => output::print_json(&pool)?,
        StatusFormat::Html => output::print_verbatim(&page)?,
    }
    Ok(if pool.errors.is_empty() { Exit::Passed } else { Exit::Unable })
}

fn text(overview: &Overview) -> String {
    let mut text = if overview.rows.is_empty() { String::new() } else { table(overview) + "\n" };
    for section in &overview.sections {
        text += &format!("{}\n", styled(Style::new().bold(), section.heading));
        for (item, paths) in &section.items {
            text += &format!("  {}\n", item_line(&plain::line(item), paths, plain::printable_line));
        }
        text += "\n";
    }
    text + &overview.summary + "\n"
}

fn table(overview: &Overview) -> String {
    let headings = [&["Script", "File"], &overview.headings[..]].concat();
    let mut lines =
        vec![(Style::new().bold(), Vec::from_iter(headings.into_iter().map(str::to_owned)))];
    for (row, cells) in &overview.rows {
        let style = if row.is_failing() { severity_style(Severity::Error) } else { Style::new() };
        let mut line =
            vec![plain::shortened(&row.title, LONGEST_TITLE), plain::printable_line(&row.path)];
        line.extend(cells.iter().map(|cell| plain::line(cell)));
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

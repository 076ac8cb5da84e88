use std::path::PathBuf;

use anyhow::Result;
use clap::builder::styling::Style;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::inputs::Input;
use super::output::progress::Spinner;
use super::proposals::{self, Writing};
use super::{Exit, Format, block_on, cache_use, name_reflection, output};
use crate::operations::review::{ReviewVerdict, review};
use crate::operations::rewrite::with_taken;
use crate::project::{Overrides, Resolver};
use crate::providers;
use crate::rules::Tier;

#[derive(clap::Args)]
pub struct Args {
    /// The draft; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    writing: Writing,
    /// How many tells to count; each tier includes those before it
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
    /// Ask the judge again instead of using cached answers
    #[arg(long)]
    fresh: bool,
    /// Exit with 1 on REVISE as well
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(Overrides { tier: args.tier, ..overrides });
    let input = Input::named(&args.file);
    let (file, analysis) = input.open(&resolver)?;
    let plan = args.writing.plan(file.as_ref())?;
    let judge = providers::chosen_judge()?;
    name_reflection(&analysis, judge.is_some());
    let spinner = Spinner::start();
    spinner.say("Reviewing");
    let mut review = block_on(review(&analysis, judge.as_ref(), cache_use(args.fresh)))??;
    drop(spinner);

    let old = &analysis.document.text;
    if args.format == Format::Text {
        output::print(&for_a_terminal(&review.markdown(old, &|_| None)))?;
    }
    if args.writing.write {
        let on_review = plan.on_review(args.format);
        proposals::choose(&mut review.rewrites, on_review, args.format, &input.name(), &analysis)?;
        plan.save(old, &with_taken(old, &review.rewrites))?;
    }
    match args.format {
        Format::Json => output::print_json(&review.report(old))?,
        Format::Text if args.writing.write => {
            output::print_note(&plan.summary(&review.rewrites, review.rewrites.len()));
        }
        Format::Text => {}
    }
    plan.ensure_followed()?;
    Ok(match review.verdict {
        Some(ReviewVerdict::Rewrite) => Exit::Failed,
        _ if review.not_judged.is_some() => Exit::Unable,
        Some(ReviewVerdict::Revise) if args.strict => Exit::Failed,
        _ => Exit::Passed,
    })
}

/// A report without its markup. A row of a table becomes a line, with its further cells under it.
fn for_a_terminal(markdown: &str) -> String {
    let (mut text, mut style) = (String::new(), Style::new());
    // `pending` is the number of a cell that has no text yet: an empty one gets no separator.
    let (mut cell, mut pending, mut is_header) = (0, 0, false);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::TableHead) => is_header = true,
            Event::End(TagEnd::TableHead) => is_header = false,
            _ if is_header => {}
            Event::Start(Tag::Heading { .. } | Tag::Strong) => style = Style::new().bold(),
            Event::End(TagEnd::Strong) => style = Style::new(),
            Event::End(TagEnd::Heading(_)) => (text, style) = (text + "\n", Style::new()),
            Event::Text(words) | Event::Code(words) => {
                text += ["", "", ": ", "\n     "][std::mem::take(&mut pending).min(3)];
                text += &output::styled(style, &words);
            }
            Event::Start(Tag::Item) => text += "  - ",
            Event::Start(Tag::TableRow) => (text, cell) = (text + "  ", 0),
            Event::Start(Tag::TableCell) => (cell, pending) = (cell + 1, cell + 1),
            Event::End(TagEnd::TableRow) => (text, pending) = (text + "\n", 0),
            Event::End(TagEnd::Paragraph) => text += "\n\n",
            Event::SoftBreak | Event::End(TagEnd::Item | TagEnd::List(_) | TagEnd::Table) => {
                text += "\n"
            }
            _ => {}
        }
    }
    text.trim_end().to_owned() + "\n"
}

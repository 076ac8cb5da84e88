use std::path::Path;

use anyhow::Result;

use super::{Exit, Format, output};
use crate::operations::quote::{USUAL_COUNT, quote};
use crate::project::{Overrides, Resolver};

#[derive(clap::Args)]
pub struct Args {
    /// Some words of the passage, and its speaker's name if you like
    #[arg(required = true)]
    words: Vec<String>,
    /// Print this many passages at most
    #[arg(long, value_name = "N", default_value_t = USUAL_COUNT)]
    limit: usize,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let setup = Resolver::new(overrides).for_path(Path::new("."))?;
    let found = quote(&setup, &args.words.join(" "), args.limit)?;
    if args.format == Format::Json {
        output::print_json(&found)?;
    } else {
        for unread in &found.unread {
            output::print_note(&format!("Not searched: {unread}."));
        }
        if found.quotes.is_empty() {
            output::print_note("No passage in the library has these words.");
        }
        let entries: Vec<&str> = found.quotes.iter().map(|it| it.yaml.as_str()).collect();
        output::print(&entries.join("\n"))?;
    }
    Ok(if found.quotes.is_empty() { Exit::Failed } else { Exit::Passed })
}

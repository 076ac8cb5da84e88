use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Exit, Format, block_on, output};
use crate::providers::meaning::{self, ModelStatus, State};
use crate::text::words::capitalized;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Subcommand, PartialEq)]
enum Command {
    /// Download it, resume a download that broke off, or mend a damaged one
    Fetch,
    /// Say where it is, and check its files
    Status,
    /// Delete the download
    Remove,
}

pub fn run(args: &Args) -> Result<Exit> {
    let status = match args.command {
        Command::Fetch => fetch()?,
        Command::Status => meaning::status()?,
        Command::Remove => meaning::remove()?,
    };
    match args.format {
        Format::Json => output::print_json(&status)?,
        Format::Text => output::print(&format!("{}.\n", capitalized(&status.summary)))?,
    }
    let is_as_wanted = status.state == State::Ready || args.command == Command::Remove;
    Ok(if is_as_wanted { Exit::Passed } else { Exit::Failed })
}

fn fetch() -> Result<ModelStatus> {
    let style = ProgressStyle::with_template(
        "Meaning model {wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left",
    )?;
    let bar = ProgressBar::new(meaning::BYTES).with_style(style);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    block_on(meaning::fetch(|bytes| bar.set_position(bytes)))?
}

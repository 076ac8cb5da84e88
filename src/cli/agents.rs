//! The commands for a drafting agent.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Exit, Format, output};
use crate::operations::agents::{guidance, hook};
use crate::project::file::read_stdin;
use crate::project::{Overrides, Resolver};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print what a drafter should know first: the gates, the tells and your voice
    Guidance {
        /// The file or folder whose settings apply [default: .]
        path: Option<PathBuf>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Answer an agent's after-edit event on standard input with the file's problems
    Hook,
    /// Serve an agent the model context protocol on standard input and output
    Mcp,
}

pub fn run(command: &Command, overrides: Overrides) -> Result<Exit> {
    match command {
        Command::Guidance { path, format } => {
            let path = path.as_deref().unwrap_or(Path::new("."));
            let guidance = guidance(&Resolver::new(overrides).for_path(path)?)?;
            match format {
                Format::Text => output::print(&guidance.text)?,
                Format::Json => output::print_json(&guidance)?,
            }
        }
        // Any other exit code would break into the agent's work.
        Command::Hook => {
            if let Ok(Err(error)) = std::panic::catch_unwind(|| answer_hook(overrides)) {
                output::print_error(&format!("{error:#}"));
            }
        }
        Command::Mcp => crate::mcp::serve(overrides)?,
    }
    Ok(Exit::Passed)
}

fn answer_hook(overrides: Overrides) -> Result<()> {
    // An event of a tool that names no file is none of our business.
    let Ok(event) = serde_json::from_str(&read_stdin()?) else { return Ok(()) };
    hook::answer(&event, overrides).map_or(Ok(()), |answer| output::print_json(&answer))
}

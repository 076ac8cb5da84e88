//! The commands for a drafting agent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{Exit, Format, output};
use crate::analysis::Setup;
use crate::operations::agents::{guidance, hook};
use crate::project::file::read_stdin;
use crate::project::inputs::Input;
use crate::project::{Overrides, Resolver, user, walk};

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
    Mcp {
        /// The folder of your drafts, outside which nothing is read
        #[arg(default_value = ".")]
        folder: String,
    },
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
        // A client starts it without a shell.
        Command::Mcp { folder } => crate::mcp::serve(&user::expand_home(folder), overrides)?,
    }
    Ok(Exit::Passed)
}

fn answer_hook(overrides: Overrides) -> Result<()> {
    // An event of a tool that names no file is none of our business.
    let Ok(event) = serde_json::from_str::<hook::Event>(&read_stdin()?) else { return Ok(()) };
    let resolver = Resolver::new(overrides);
    let read = |name: PathBuf| {
        let path = event.folder().join(&name);
        if !path.is_file() || !walk::is_markdown(&path) || walk::is_excluded(&path, &resolver) {
            return None;
        }
        let is_bare = |setup: Arc<Setup>| setup.settings.file.is_none() && setup.profile.is_none();
        let is_watched = !resolver.for_file(&path).is_ok_and(is_bare);
        let analysis = Input::File(path).open(&resolver).map(|(_, analysis)| analysis);
        Some(hook::Edited { name, analysis, is_watched })
    };
    let edited: Vec<_> = event.files().into_iter().filter_map(read).collect();
    hook::answer(&edited).map_or(Ok(()), |answer| output::print_json(&answer))
}

//! The library behind the `voicegate` binary.

mod analysis;
mod audit;
mod cli;
mod document;
mod fixes;
#[cfg_attr(not(test), expect(dead_code, reason = "the readers of sources have no caller yet"))]
mod formats;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod judge;
mod language;
mod lsp;
mod mcp;
mod operations;
mod persona;
mod preserve;
mod project;
mod rules;
mod settings;
mod text;
mod voice;

#[cfg(feature = "derive-background")]
#[doc(hidden)]
pub use project::background::derive_background;

/// Runs the command line with the arguments of this process.
pub fn run() -> std::process::ExitCode {
    cli::run()
}

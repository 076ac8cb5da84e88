//! The library behind the `voicegate` binary.

mod analysis;
mod audit;
mod cli;
mod config;
mod document;
mod fixes;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod judge;
mod lsp;
mod memo;
mod persona;
mod preserve;
mod rules;
mod text;
mod voice;
mod workflows;

#[cfg(feature = "derive-background")]
#[doc(hidden)]
pub use voice::background::derive::derive_background;

/// Runs the command line with the arguments of this process.
pub fn run() -> std::process::ExitCode {
    cli::run()
}

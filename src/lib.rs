//! The library behind the `voicegate` binary.

mod config;
mod judge;

/// Runs the command line with the arguments of this process.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}

//! The library behind the `voicegate` binary.

/// Runs the command line with the arguments of this process.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}

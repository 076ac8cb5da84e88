//! The library behind the `voicegate` binary. All but the last five modules also build for
//! WebAssembly, as the page's engine.

#![cfg_attr(
    target_family = "wasm",
    expect(dead_code, unused_imports, reason = "the page uses a part")
)]

mod analysis;
mod audit;
mod document;
mod fixes;
mod formats;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod judge;
mod language;
mod operations;
mod persona;
mod preserve;
mod rules;
mod settings;
mod sources;
mod text;
#[cfg(test)]
mod typescript;
mod voice;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only the page calls it"))]
mod web;

#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod lsp;
#[cfg(not(target_family = "wasm"))]
mod mcp;
#[cfg(not(target_family = "wasm"))]
mod project;
#[cfg(not(target_family = "wasm"))]
mod providers;

#[cfg(feature = "train-reader")]
#[doc(hidden)]
pub use document::training;
#[cfg(feature = "derive-background")]
#[doc(hidden)]
pub use project::background::derive_background;

/// Runs the command line with the arguments of this process.
#[cfg(not(target_family = "wasm"))]
pub fn run() -> std::process::ExitCode {
    cli::run()
}

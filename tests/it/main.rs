//! Tests that drive the built binary. One test program, because each costs a link.

mod agent;
mod audit;
mod cli;
mod editor;
mod fixtures;
mod judges;
mod layers;
mod library;
#[cfg(feature = "meaning")]
mod meaning;
mod mock_judge;
mod personas;
mod rewriting;
mod robustness;
mod server;
mod server_commands;
mod server_rewrites;
mod snapshots;
mod soak;
mod support;
mod voice;
mod word;

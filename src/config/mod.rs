//! Settings: a project's `voicegate.toml`, how it is found, and the user's own config.

mod discovery;
mod project;
mod settings;
#[cfg(test)]
mod tests;
pub mod user;

pub use discovery::{Overrides, Resolver};
pub use project::{ConfigError, FILE_NAME, TEMPLATE, with_allowed_word};
pub use settings::{Brand, Settings};

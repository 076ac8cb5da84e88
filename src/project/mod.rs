//! The disk: files and their encodings, discovery, stored profiles and personas.

#[cfg(feature = "derive-background")]
pub mod background;
mod boundary;
mod discovery;
pub mod file;
pub mod personas;
pub mod profile;
pub mod samples;

pub use self::boundary::inside_project;
pub use self::discovery::{Overrides, Resolver};

//! The disk: files and their encodings, discovery, stored profiles and personas.

#[cfg(feature = "derive-background")]
pub mod background;
pub mod backing;
mod boundary;
mod discovery;
mod encoding;
pub mod ending;
pub mod file;
pub mod panics;
pub mod personas;
pub mod profile;
pub mod samples;
mod store;
pub mod user;
mod user_config;
pub mod walk;
mod watch;

pub use self::boundary::Project;
pub use self::discovery::{Overrides, Resolver};
pub use self::store::Store;
pub use self::user_config::UserConfig;

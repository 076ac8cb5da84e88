//! The disk: files, discovery, stored profiles and personas.

pub mod allow;
#[cfg(feature = "derive-background")]
pub mod background;
pub mod backing;
pub mod baseline;
mod boundary;
mod discovery;
pub mod ending;
pub mod file;
pub mod inputs;
mod library;
pub mod panics;
pub mod persona_files;
pub mod personas;
pub mod profile;
pub mod samples;
mod store;
pub mod survey;
pub mod user;
mod user_config;
pub mod walk;
mod watch;

use std::sync::LazyLock;

pub use self::boundary::Project;
pub use self::discovery::{Overrides, Resolver};
pub use self::store::DiskStore;
pub use self::user_config::UserConfig;
use crate::judge::Judge;
use crate::operations::audit::World;

/// What a run has of this computer: its clock and the user's cache.
pub fn world(judge: Option<&Judge>) -> World<'_> {
    static NOTES: LazyLock<Option<DiskStore>> = LazyLock::new(|| DiskStore::in_cache("notes"));
    World { judge, notes: &*NOTES, now: jiff::Timestamp::now() }
}

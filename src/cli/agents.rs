//! The commands for a drafting agent.

use anyhow::Result;

use super::Exit;
use crate::project::Overrides;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: &Command, _: Overrides) -> Result<Exit> {
    match *command {}
}

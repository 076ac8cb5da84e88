//! The model context protocol on standard input and output: a front end for drafting agents.

mod arguments;
mod clients;
mod handler;
mod shortened;
mod tools;

use std::path::Path;

use anyhow::{Context, Result};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::handler::Handler;
use crate::project::{Overrides, Project, Resolver};

/// Serves `folder` until the client goes.
pub fn serve(folder: &Path, overrides: Overrides) -> Result<()> {
    let project = Project::at(folder)?;
    let overrides = Overrides {
        config: overrides.config.as_deref().map(Resolver::absolute),
        profile: overrides.profile.as_deref().map(Resolver::absolute),
        confined_to: Some(project.root().to_owned()),
        ..overrides
    };
    // Reports name files from the working folder.
    std::env::set_current_dir(project.root())
        .with_context(|| format!("cannot serve the folder {}", folder.display()))?;
    let handler = Handler::new(project, overrides);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        match handler.serve(rmcp::transport::stdio()).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            service => _ = service.context("the client did not open a session")?.waiting().await?,
        }
        Ok(())
    });
    crate::providers::end_commands();
    // A read of standard input may still be waiting.
    runtime.shutdown_background();
    served
}

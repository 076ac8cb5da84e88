//! The model context protocol on standard input and output: a front end for drafting agents.

mod arguments;
mod shortened;
mod tools;

use anyhow::{Context, Result};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::tools::Tools;
use crate::project::{Overrides, Project};

/// Serves the working folder until the client goes.
pub fn serve(overrides: Overrides) -> Result<()> {
    let project = Project::at(&std::env::current_dir().context("there is no working folder")?)?;
    let overrides = Overrides { confined_to: Some(project.root().to_owned()), ..overrides };
    let tools = Tools::new(project, overrides);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        match tools.serve(rmcp::transport::stdio()).await {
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

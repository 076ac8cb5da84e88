//! The language server. `docs/protocol.md` describes what it offers.

mod abilities;
mod actions;
mod beats;
mod commands;
mod completion;
mod diagnostics;
mod editor;
mod folds;
mod handlers;
mod hover;
mod jobs;
mod lenses;
mod notes;
mod open_document;
mod pages;
mod positions;
mod protocol;
mod scaffolding;
mod server;
mod transport;
#[cfg(test)]
mod typescript;
mod uris;

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;
use tower_lsp_server::LspService;

use self::handlers::Handlers;
use crate::project::Overrides;

/// Handlers share one task, and a slow command holds its slot until it is done.
const CONCURRENT_HANDLERS: usize = 1024;

/// Serves the protocol on standard input and output, then ends the process.
pub fn serve(overrides: Overrides) -> Result<std::convert::Infallible> {
    // Standard output carries only the protocol. Traces would hold drafts, so they stay off.
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr);
    log.with_max_level(tracing::Level::WARN).init();
    // The rules are read while the editor is still saying hello.
    std::thread::spawn(crate::rules::catalog::all);
    let (service, socket) = LspService::build(|client| Handlers::new(client, overrides))
        .custom_method("window/workDoneProgress/cancel", Handlers::cancel_progress)
        .finish();
    let server = service.inner().server.clone();
    let (input, mut ended) = transport::read_stdin();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let was_told_to_exit = runtime.block_on(async {
        let serving = tower_lsp_server::Server::new(input, transport::Stdout, socket)
            .concurrency_level(CONCURRENT_HANDLERS)
            .serve(service);
        let mut serving = std::pin::pin!(serving);
        tokio::select! {
            biased;
            exit = &mut ended => {
                // What was sent before is answered, but a command that still waits is dropped.
                tokio::time::timeout(Duration::from_millis(500), serving).await.ok();
                exit.is_ok()
            }
            () = &mut serving => ended.try_recv().is_ok(),
        }
    });
    crate::providers::end_commands();
    // The protocol asks for 1 after an `exit` that no `shutdown` came before.
    std::process::exit(i32::from(was_told_to_exit && !server.is_shut_down.load(Ordering::Relaxed)))
}

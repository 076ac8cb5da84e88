//! The commands that change the writer's settings or profile.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tower_lsp_server::ls_types::Range;

use super::handler::{Call, Command, FolderCall, OnDocument, OnFolder, typed};
use crate::lsp::protocol::Answer;
use crate::operations::agents;
use crate::project::allow::{self, Claimed};

pub const ALLOW_WORD: Command = Command::new("voicegate.allowWord", OnDocument(&typed(allow_word)))
    .taking("a word")
    .never_replaced();
pub const NO_PILLARS: Command =
    Command::new("voicegate.noPillars", OnDocument(&typed(no_pillars))).never_replaced();
pub const THAT_IS_ME: Command = Command::new("voicegate.thatIsMe", OnDocument(&typed(that_is_me)))
    .taking("a range and a rule id")
    .never_replaced();
pub const GUIDANCE: Command = Command::new("voicegate.guidance", OnFolder(&typed(guidance)));

async fn allow_word(call: &Call, word: String) -> Result<Answer> {
    let file = allow::allow_word(call.snapshot.analysis.settings(), home(call).as_deref(), &word)?;
    Ok(stored(call, &format!("“{word}” is allowed from now on"), &file).await)
}

async fn no_pillars(call: &Call) -> Result<Answer> {
    let file = allow::do_without_pillars(call.snapshot.analysis.settings(), home(call).as_deref())?;
    Ok(stored(call, "Scripts need no pillar from now on", &file).await)
}

pub async fn read_folder_as_scripts(call: &Call) -> Result<Answer> {
    let script = call.script().path().context("Save the script first.")?;
    let file =
        allow::list_folder_as_scripts(call.script().settings(), home(call).as_deref(), script)?;
    Ok(stored(call, "This folder holds scripts from now on", &file).await)
}

async fn that_is_me(call: &Call, range: Range, rule: Option<String>) -> Result<Answer> {
    let (analysis, span) = (&call.snapshot.analysis, call.snapshot.span(range));
    let Claimed { wording, file } =
        allow::claim_as_own(analysis, home(call).as_deref(), span, rule.as_deref())?;
    Ok(stored(call, &format!("“{wording}” is noted as yours"), &file).await)
}

fn home(call: &Call) -> Option<PathBuf> {
    call.server.home_folder(call.document.path.as_deref())
}

async fn stored(call: &Call, what: &str, file: &Path) -> Answer {
    call.server.reload().await;
    call.done(true, &format!("{what}, in {}.", file.file_name().unwrap_or_default().display()))
}

/// What a drafter should know first, for the writer to paste into a chat.
async fn guidance(FolderCall { server, path: place }: &FolderCall) -> Result<Answer> {
    let setup =
        server.resolver.for_folder(if place.is_dir() { Some(&**place) } else { place.parent() })?;
    Ok(Answer { report: Some(agents::guidance(&setup)?.text), ..Answer::default() })
}

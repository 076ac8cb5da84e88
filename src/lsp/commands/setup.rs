//! The commands that change the writer's settings or profile.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tower_lsp_server::ls_types::{MessageType, Range, Uri};

use super::handler::{Call, Command, FolderCall, OnDocument, OnFolder, on_disk, typed};
use crate::lsp::pages;
use crate::lsp::protocol::{Answer, More, Report};
use crate::lsp::server::Server;
use crate::lsp::uris;
use crate::operations::agents;
use crate::project::allow::{self, Claimed};
use crate::project::profile;
use crate::text::count;
use crate::voice::profile::PROFILE_FILE;

pub const ALLOW_WORD: Command = Command::new("voicegate.allowWord", OnDocument(&typed(allow_word)))
    .taking("a word")
    .never_replaced();
pub const NO_PILLARS: Command =
    Command::new("voicegate.noPillars", OnDocument(&typed(no_pillars))).never_replaced();
pub const THAT_IS_ME: Command = Command::new("voicegate.thatIsMe", OnDocument(&typed(that_is_me)))
    .taking("a range and a rule id")
    .never_replaced();
pub const BUILD_PROFILE: Command =
    Command::new("voicegate.buildProfile", OnFolder(&typed(build_profile)))
        .taking("a list of samples");
pub const GUIDANCE: Command = Command::new("voicegate.guidance", OnFolder(&typed(guidance)));

async fn allow_word(call: &Call, word: String) -> Result<Answer> {
    let file = allow::allow_word(call.snapshot.analysis.settings(), home(call).as_deref(), &word)?;
    Ok(stored(call, &format!("“{word}” is allowed from now on"), &file).await)
}

async fn no_pillars(call: &Call) -> Result<Answer> {
    let file = allow::do_without_pillars(call.snapshot.analysis.settings(), home(call).as_deref())?;
    Ok(stored(call, "Scripts need no pillar from now on", &file).await)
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

async fn build_profile(
    FolderCall { server, path: folder }: &FolderCall,
    samples: Vec<Uri>,
) -> Result<Answer> {
    if samples.is_empty() {
        return start_interview(server, folder).await;
    }
    let built = profile::build(&samples.iter().map(on_disk).collect::<Result<Vec<_>>>()?, folder)?;
    let failures = built.samples.failures.iter().map(|failure| format!("Left out: {failure:#}."));
    let lines: Vec<String> = built.summary().into_iter().chain(failures).collect();
    server.reload().await;
    let page = format!("# Your voice profile\n\n{}", pages::list(&lines));
    let details =
        uris::of_file(folder).map(|uri| More::Page(Report::new(uri, "Voice profile", page)));
    if server.editor.abilities().own.reports {
        let headline =
            format!("Learned your voice from {}.", count(built.fingerprint.samples, "sample"));
        server.editor.show_with_more(MessageType::INFO, &headline, details);
    } else {
        server.editor.show(MessageType::INFO, &lines.join(" "));
    }
    Ok(Answer::saying(lines.join(" ")))
}

async fn start_interview(server: &Server, folder: &Path) -> Result<Answer> {
    let file = profile::start_interview(folder)?;
    let summary = format!("Answer the questions in {PROFILE_FILE}, and save it.");
    server.editor.show(MessageType::INFO, &summary);
    server.editor.show_file(uris::of_file(&file).context("The profile has no URI.")?).await;
    Ok(Answer::saying(summary))
}

/// What a drafter should know first, for the writer to paste into a chat.
async fn guidance(FolderCall { server, path: place }: &FolderCall) -> Result<Answer> {
    let setup =
        server.resolver.for_folder(if place.is_dir() { Some(&**place) } else { place.parent() })?;
    Ok(Answer { report: Some(agents::guidance(&setup)?.text), ..Answer::default() })
}

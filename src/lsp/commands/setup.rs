//! The commands that change the writer's settings or profile, or try them out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use tower_lsp_server::ls_types::{MessageType, Range, Uri};

use super::{Call, Job, NoJudge, chosen_judge, on_disk};
use crate::lsp::hover::list;
use crate::lsp::protocol::{Answer, More, Report};
use crate::lsp::server::Server;
use crate::lsp::uris;
use crate::operations::agents;
use crate::project::allow::{self, Claimed};
use crate::project::profile;
use crate::text::count;
use crate::voice::profile::PROFILE_FILE;

pub async fn allow_word(call: &Call) -> Result<Answer> {
    let word: String = call.argument(0, "a word")?.context("This command takes a word")?;
    let file = allow::allow_word(call.snapshot.analysis.settings(), home(call).as_deref(), &word)?;
    Ok(stored(call, &format!("“{word}” is allowed from now on"), &file).await)
}

pub async fn no_pillars(call: &Call) -> Result<Answer> {
    let file = allow::do_without_pillars(call.snapshot.analysis.settings(), home(call).as_deref())?;
    Ok(stored(call, "Scripts need no pillar from now on", &file).await)
}

pub async fn that_is_me(call: &Call) -> Result<Answer> {
    let range: Range = call.argument(0, "a range")?.context("This command takes a range")?;
    let rule: Option<String> = call.argument(1, "a rule id")?;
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

pub async fn build_profile(server: &Server, folder: &Path, arguments: &[Value]) -> Result<Answer> {
    let samples: Vec<Uri> = serde_json::from_value(arguments.first().cloned().unwrap_or_default())
        .context("This command takes a list of samples")?;
    if samples.is_empty() {
        return start_interview(server, folder).await;
    }
    let built = profile::build(&samples.iter().map(on_disk).collect::<Result<Vec<_>>>()?, folder)?;
    let failures = built.samples.failures.iter().map(|failure| format!("Left out: {failure:#}."));
    let lines: Vec<String> = built.summary().into_iter().chain(failures).collect();
    server.reload().await;
    let page = format!("# Your voice profile\n\n{}", list(&lines));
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
pub fn guidance(server: &Server, place: &Path) -> Result<Answer> {
    let setup =
        server.resolver.for_folder(if place.is_dir() { Some(place) } else { place.parent() })?;
    Ok(Answer { report: Some(agents::guidance(&setup)?.text), ..Answer::default() })
}

pub async fn check_judge(server: &Server, job: &Job) -> Result<Answer> {
    let judge = chosen_judge(server).await?.context(NoJudge)?;
    let (is_ok, summary) =
        match job.showing("Asking the judge", crate::providers::doctor::probe(&judge)).await {
            Ok(answered) => (true, format!("The judge works: {answered}.")),
            Err(cause) => (false, format!("The judge, {}, does not answer: {cause}", judge.name())),
        };
    Ok(Answer { ok: Some(is_ok), ..Answer::saying(summary) })
}

/// The models of a service that the writer is about to choose.
pub async fn list_models(arguments: &[Value]) -> Result<Answer> {
    let layer = serde_json::from_value(arguments.first().cloned().unwrap_or_default())
        .context("This command takes a judge's settings")?;
    Ok(Answer { models: Some(crate::providers::list_models(&layer).await?), ..Answer::default() })
}

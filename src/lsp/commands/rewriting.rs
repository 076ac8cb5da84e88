//! "Rewrite in my voice", for a passage or the whole draft, and a new draft from a brief.

use anyhow::{Context, Result};
use serde::Deserialize;
use tower_lsp_server::ls_types::Range;

use super::handler::{Call, Command, OnDocument, typed};
use super::proposals;
use crate::judge::CacheUse;
use crate::lsp::protocol::Answer;
use crate::lsp::uris;
use crate::operations::rewrite::{self, Proposal, Recast, Target};
use crate::text::{Span, count, plain};

pub const REWRITE: Command = Command::new("voicegate.rewrite", OnDocument(&typed(rewrite)))
    .taking(r#"a range and {"rule", "voice"}"#);
pub const DRAFT: Command =
    Command::new("voicegate.draft", OnDocument(&typed(draft))).taking("a range");

#[derive(Default, Deserialize)]
struct Choice {
    rule: Option<String>,
    #[serde(default)]
    voice: bool,
}

async fn rewrite(call: &Call, range: Option<Range>, choice: Option<Choice>) -> Result<Answer> {
    let snapshot = &call.snapshot;
    let span = range.map(|range| snapshot.span(range));
    let Choice { rule, voice } = choice.unwrap_or_default();
    if voice {
        return recast(call, span.filter(|it| !it.is_empty())).await;
    }
    let target = Target::meant(&snapshot.analysis, snapshot.findings(), span, rule.as_deref());
    let target = target.context("Nothing is flagged, so select the passage to rewrite.")?;
    // Asking again is asking for other words.
    let judge = call.judge().await?.for_job(CacheUse::Fresh);
    let proposal =
        call.job.showing("Rewriting", rewrite::rewrite(call.script(), target, &judge)).await?;
    proposals::offer(call, &proposal).await
}

async fn recast(call: &Call, selection: Option<Span>) -> Result<Answer> {
    let recast = Recast::of(call.script(), selection)?;
    let judge = call.judge().await?.for_job(CacheUse::Fresh);
    let proposal = call.job.showing("Rewriting the draft", recast.run(&judge)).await?;
    proposals::offer(call, &proposal).await
}

async fn draft(call: &Call, range: Option<Range>) -> Result<Answer> {
    let (snapshot, text) = (&call.snapshot, call.snapshot.text());
    let selection = range.map(|range| snapshot.span(range));
    let brief = selection.filter(|span| !span.is_empty()).unwrap_or(Span::new(0, text.len()));
    let judge = call.judge().await?.for_job(CacheUse::Fresh);
    let drafting = rewrite::draft::draft(
        &text[brief],
        snapshot.analysis.path(),
        None,
        &snapshot.analysis.setup,
        &judge,
    );
    let draft = call.job.showing("Drafting", drafting).await?;
    let Some(path) = &call.document.path else {
        return proposals::offer(
            call,
            &Proposal::of_draft(&snapshot.analysis.document, brief, draft),
        )
        .await;
    };
    let path = crate::project::file::save_draft_beside(path, &draft.text)
        .context("The draft cannot be saved")?;
    let name = path.file_name().unwrap_or_default().display();
    let answer = if draft.warnings.is_empty() {
        call.done(true, &format!("The draft is in {name}: PASS."))
    } else {
        let points = count(draft.warnings.len(), "point");
        let summary = format!("The draft is in {name}: REVIEW, with {points} to look at.");
        let list: String =
            draft.warnings.iter().map(|it| format!("- {}\n", plain::markdown(it))).collect();
        let page = format!("# {}\n\n{list}", plain::markdown(&summary));
        call.present("New draft", false, &summary, |_| page).await
    };
    let uri = uris::of_file(&path).context("The draft has no URI")?;
    call.server.editor.show_file(uri.clone(), None).await;
    Ok(Answer { uri: Some(uri), ..answer })
}

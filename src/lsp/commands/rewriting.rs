//! "Rewrite in my voice", and a new draft from a brief.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::ls_types::{Range, Uri};

use super::{Call, Job, proposals};
use crate::judge::CacheUse;
use crate::operations::rewrite::{self, Proposal, Target, can_rewrite};
use crate::rules::Finding;
use crate::text::Span;

#[derive(Default, Deserialize)]
struct Choice {
    rule: Option<String>,
}

pub async fn rewrite(call: &Call, job: &Job) -> Result<Value> {
    let snapshot = &call.snapshot;
    let span = call.argument::<Range>(0, "a range")?.map(|range| snapshot.span(range));
    let Choice { rule } = call.argument(1, "{\"rule\"}")?.unwrap_or_default();
    let is_meant = |finding: &&Finding| match (&rule, span) {
        (Some(rule), _) => {
            finding.rule.id == *rule && span.is_none_or(|span| finding.span.touches(span))
        }
        (None, _) => {
            span.is_none_or(|span| finding.span.covers(span))
                && can_rewrite(&snapshot.analysis, finding)
        }
    };
    let finding =
        snapshot.findings().filter(is_meant).min_by_key(|it| (Some(it.span) != span, it.severity));
    let target = finding.map(Target::Finding).or(span.map(Target::Selection));
    let target = target.context("Nothing is flagged. Select the passage to rewrite.")?;
    // Asking again is asking for other words.
    let judge = call.judge().await?.for_job(CacheUse::Fresh);
    let proposal =
        job.showing("Rewriting", rewrite::rewrite(call.script(), target, &judge)).await?;
    proposals::offer(call, &proposal).await
}

pub async fn draft(call: &Call, job: &Job) -> Result<Value> {
    let (snapshot, text) = (&call.snapshot, call.snapshot.text());
    let selection = call.argument::<Range>(0, "a range")?.map(|range| snapshot.span(range));
    let brief = selection.filter(|span| !span.is_empty()).unwrap_or(Span::new(0, text.len()));
    let judge = call.judge().await?.for_job(CacheUse::Fresh);
    let drafting = rewrite::draft::draft(&text[brief], None, &snapshot.analysis.setup, &judge);
    let draft = job.showing("Drafting", drafting).await?;
    let Some(path) = &call.document.path else {
        return proposals::offer(
            call,
            &Proposal::of_draft(&snapshot.analysis.document, brief, draft),
        )
        .await;
    };
    let path = write_beside(path, &draft.text).context("The draft cannot be saved")?;
    let written = format!("The draft is in {}: {}.", path.display(), draft.status().name());
    let mut answer =
        call.done(draft.warnings.is_empty(), &[&[written], &draft.warnings[..]].concat().join(" "));
    let uri = Uri::from_file_path(&path).context("The draft has no URI")?;
    answer["uri"] = uri.as_str().into();
    call.server.editor.show_file(uri).await;
    Ok(answer)
}

/// Writes `NAME-draft.md`, or the first of `NAME-draft-2.md` and so on that is not there yet.
fn write_beside(brief: &Path, text: &str) -> std::io::Result<PathBuf> {
    let stem = brief.file_stem().unwrap_or_default().to_string_lossy();
    let mut suffix = String::new();
    for number in 2.. {
        let path = brief.with_file_name(format!("{stem}-draft{suffix}.md"));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => suffix = format!("-{number}"),
            file => return file?.write_all(text.as_bytes()).map(|()| path),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

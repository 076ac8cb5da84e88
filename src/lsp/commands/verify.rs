//! Checks the text against an earlier version of itself: a pinned, saved or committed one.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Call, reports};
use crate::lsp::notes::Pinned;
use crate::lsp::open_document::locked;
use crate::preserve::{self, Scope, Status};
use crate::project::file::{TextFile, decode};

#[derive(Default, Deserialize)]
struct Choice {
    against: Option<Baseline>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Baseline {
    Pinned,
    Saved,
    Git,
}

pub fn pin_baseline(call: &Call) -> Value {
    *locked(&call.document.baseline) = Some(call.snapshot.rope.clone());
    call.done(
        true,
        "This version is pinned. Rewrite as you like, then check that the facts were kept.",
    )
}

pub async fn verify(call: &Call) -> Result<Value> {
    let choice: Choice =
        call.argument(0, "{\"against\": \"pinned\", \"saved\" or \"git\"}")?.unwrap_or_default();
    let (baseline, text) = match choice.against {
        Some(baseline) => (baseline, baseline.text(call).await?),
        None => any_baseline(call).await?,
    };
    let after = &call.snapshot.analysis;
    let before = after.analyzer().analyze(text);
    before.ensure_checked()?;
    let report = preserve::verify(&before, after, &Scope::default());
    ensure!(!report.is_refused, "{}", report.summary());
    let findings = report.findings();
    let summary = format!("{} (against the {} version).", report.summary(), baseline.name());
    let page = format!(
        "# {summary}\n\nFigures, names, dates, quotations, code, links and stance were compared. No model reviewed the meaning.\n\n{}",
        reports::listed(
            &findings.iter().collect::<Vec<_>>(),
            &call.document.uri,
            call.snapshot.text()
        )
    );
    call.set_notes(|notes| notes.verify = Pinned::new(findings, &after.document)).await;
    let mut answer =
        reports::present(call, "Facts compared", report.status() == Status::Pass, &summary, page)
            .await;
    answer["status"] = report.status().name().into();
    Ok(answer)
}

/// A saved file that is the same as the text says nothing, so git's version comes before it then.
async fn any_baseline(call: &Call) -> Result<(Baseline, String)> {
    if let Ok(pinned) = Baseline::Pinned.text(call).await {
        return Ok((Baseline::Pinned, pinned));
    }
    let plain = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let saved = Baseline::Saved.text(call).await.ok();
    if let Some(saved) = saved.filter(|saved| plain(saved) != plain(call.snapshot.text())) {
        return Ok((Baseline::Saved, saved));
    }
    let committed = Baseline::Git.text(call).await.ok();
    let advice =
        "There is no earlier version to compare with. Pin this one, rewrite, and then check again.";
    Ok((Baseline::Git, committed.context(advice)?))
}

impl Baseline {
    fn name(self) -> &'static str {
        match self {
            Baseline::Pinned => "pinned",
            Baseline::Saved => "saved",
            Baseline::Git => "committed",
        }
    }

    async fn text(self, call: &Call) -> Result<String> {
        let path = || call.document.path.as_deref().context("This document has never been saved.");
        match self {
            Baseline::Pinned => locked(&call.document.baseline)
                .as_ref()
                .map(String::from)
                .context("No version is pinned."),
            Baseline::Saved => Ok(TextFile::read(path()?)?.text),
            Baseline::Git => committed(path()?).await,
        }
    }
}

/// `cat-file` runs none of the filters and hooks that a cloned repository could set.
async fn committed(path: &Path) -> Result<String> {
    let (folder, name) =
        path.parent().zip(path.file_name()).context("This document is in no folder.")?;
    let mut git = tokio::process::Command::new("git");
    git.arg("-C").arg(folder).args([
        "cat-file",
        "blob",
        &format!("HEAD:./{}", name.to_string_lossy()),
    ]);
    let output = git.env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null()).kill_on_drop(true).output();
    let output = output.await.context("git cannot be run")?;
    ensure!(output.status.success(), "git has no committed version of this file.");
    Ok(decode(output.stdout).context("The committed version cannot be read")?.0)
}

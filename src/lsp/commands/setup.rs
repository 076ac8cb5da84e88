//! The commands that change the writer's settings or profile, or try them out.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{MessageType, Range, Uri};

use super::{Call, Job, chosen_judge};
use crate::judge::HOW_TO_CHOOSE;
use crate::lsp::server::Server;
use crate::lsp::uris::file_path;
use crate::operations::profile::build;
use crate::project::file::{TextFile, write_atomically};
use crate::settings::{FILE_NAME, with_allowed_word};
use crate::voice::corrections::Correction;
use crate::voice::profile::PROFILE_FILE;

pub async fn allow_word(call: &Call) -> Result<Value> {
    let word: String = call.argument(0, "a word")?.context("This command takes a word")?;
    let path = match &call.snapshot.analysis.settings().file {
        Some(file) => file.clone(),
        None => home_folder(call)?.join(FILE_NAME),
    };
    if path.exists() {
        let file = TextFile::read(&path)?;
        file.replace(
            &with_allowed_word(&file.text, &word)
                .with_context(|| format!("cannot add to {}", path.display()))?,
        )?;
    } else {
        write_atomically(&path, &with_allowed_word("", &word)?)?;
    }
    call.server.reload().await;
    Ok(call.done(true, &format!("“{word}” is allowed from now on, in {}.", path.display())))
}

pub async fn that_is_me(call: &Call) -> Result<Value> {
    let range: Range = call.argument(0, "a range")?.context("This command takes a range")?;
    let rule: Option<String> = call.argument(1, "a rule id")?;
    let (analysis, span) = (&call.snapshot.analysis, call.snapshot.span(range));
    let mut here = analysis
        .findings
        .iter()
        .filter(|it| it.span.touches(span) && rule.as_ref().is_none_or(|id| *id == it.rule.id));
    let correction = here
        .find_map(|it| Correction::of(&analysis.document, it))
        .context("There is no tell here that a profile can override.")?;
    let settings = analysis.settings();
    let configured =
        settings.root().map(|root| root.join(settings.profile_folder.clone().unwrap_or_default()));
    let folder = match analysis
        .setup
        .profile
        .as_ref()
        .map(|profile| profile.folder.clone())
        .or(configured)
    {
        Some(folder) => folder,
        None => home_folder(call)?,
    };
    std::fs::create_dir_all(&folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    crate::project::profile::record(&folder, &correction)?;
    call.server.reload().await;
    Ok(call.done(
        true,
        &format!(
            "“{}” is noted as yours in {}.",
            correction.wording,
            folder.join(PROFILE_FILE).display()
        ),
    ))
}

fn home_folder(call: &Call) -> Result<PathBuf> {
    call.server
        .home_folder(call.document.path.as_deref())
        .context("Save the document or open a folder first, so that there is a place to keep this.")
}

pub async fn build_profile(server: &Server, folder: &Uri, arguments: &[Value]) -> Result<Value> {
    let samples: Vec<Uri> = serde_json::from_value(arguments.first().cloned().unwrap_or_default())
        .context("This command takes a list of samples")?;
    let on_disk = |uri: &Uri| {
        file_path(uri).with_context(|| format!("{} is not a file on this computer", uri.as_str()))
    };
    let built =
        build(&samples.iter().map(on_disk).collect::<Result<Vec<_>>>()?, &on_disk(folder)?)?;
    let failures = built.samples.failures.iter().map(|failure| format!("Left out: {failure:#}."));
    let summary = built.summary().into_iter().chain(failures).collect::<Vec<_>>().join(" ");
    server.reload().await;
    server.editor.show(MessageType::INFO, &summary);
    Ok(json!({"summary": summary}))
}

pub async fn check_judge(server: &Server, job: &Job) -> Result<Value> {
    let judge = chosen_judge(server).await?.context(HOW_TO_CHOOSE)?;
    let (is_ok, summary) = match job.showing("Asking the judge", judge.probe()).await {
        Ok(answered) => (true, format!("The judge works: {answered}.")),
        Err(cause) => (false, format!("The judge, {}, does not answer: {cause}", judge.name())),
    };

    Ok(json!({"summary": summary, "ok": is_ok}))
}

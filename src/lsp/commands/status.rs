//! Where one draft stands, and all the scripts of a folder: as a report with links, or a web page.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::handler::{AsQuery, Command, FolderCall, OnFolder, on_disk, typed};
use crate::lsp::open_document::{OpenDocument, Snapshot};
use crate::lsp::pages;
use crate::lsp::protocol::{Answer, Report};
use crate::lsp::server::Server;
use crate::lsp::uris;
use crate::operations::status::Pool;
use crate::operations::status::overview::{Overview, Table, item_line};
use crate::operations::status::{Circumstances, DraftStatus};
use crate::project::Resolver;
use crate::project::file::write_atomically;
use crate::project::inputs::{self, Input};
use crate::project::survey::{status, status_with_page};
use crate::rules::{Finding, RuleId};
use crate::text::{LineColumn, count, plain};

pub const STATUS: Command = Command::new(
    "voicegate.status",
    AsQuery(|server, document, snapshot| json!(of_draft(server, document, snapshot))),
);
pub const OVERVIEW: Command =
    Command::new("voicegate.overview", OnFolder(&typed(show))).taking("true, to add the posts");
pub const SAVE_OVERVIEW: Command = Command::new("voicegate.saveOverview", OnFolder(&typed(save)))
    .taking("the URI of the file to write, and true to add the posts");

pub fn of_draft(server: &Server, document: &OpenDocument, snapshot: &Snapshot) -> DraftStatus {
    // A persona's remark is an opinion, and fails nothing.
    let is_opinion = |it: &Finding| snapshot.marked().is_note(it) && it.rule.group() == "persona";
    let findings: Vec<&Finding> = snapshot.findings().filter(|it| !is_opinion(it)).collect();
    let now = Circumstances {
        findings: &findings,
        voice_match: snapshot.voice_match().ok(),
        fault: snapshot.fault.as_ref(),
        is_being_judged: server.jobs.is_auditing(document),
    };
    let mut status = DraftStatus::of(&snapshot.analysis, &now);
    if let Some(cause) = findings.iter().find(|it| it.rule.is(RuleId::AUDIT_NOT_JUDGED)) {
        status.summary += &format!(". {}", cause.message);
    }
    status
}

async fn show(
    FolderCall { server, path: folder }: &FolderCall,
    posts: Option<bool>,
) -> Result<Answer> {
    let (inputs, resolver) = files_in(server, folder)?;
    let pool = status(&inputs, &resolver, posts == Some(true));
    let overview = Overview::of(&pool);
    let mut markdown = markdown(&overview, &pool);
    markdown.extend(of_unsaved(&inputs).map(|it| format!("\n*{}*\n", plain::markdown(&it))));
    let uri = uris::of_file(folder).context("This folder has no URI.")?;
    let title = if posts == Some(true) { "Scripts and posts" } else { "Scripts" };
    let report = Report {
        renew: Some(OVERVIEW.id.to_owned()),
        renew_with: Vec::from_iter(posts),
        ..Report::new(uri, title, markdown.clone())
    };
    pages::show(&server.editor, report).await;
    Ok(Answer { report: Some(markdown), ..Answer::saying(overview.summary) })
}

async fn save(
    FolderCall { server, path: folder }: &FolderCall,
    file: Uri,
    posts: Option<bool>,
) -> Result<Answer> {
    let file = on_disk(&file)?;
    // A slip in the name must not replace a draft.
    ensure!(
        file.extension().is_some_and(|it| it == "html"),
        "The file's name has to end in .html."
    );
    let (inputs, resolver) = files_in(server, folder)?;
    let (pool, page) = status_with_page(&inputs, &resolver, posts == Some(true));
    write_atomically(&file, &page)?;
    let name = file.file_name().unwrap_or_default().display();
    let mut drafts = count(pool.scripts.len(), "script");
    if let Some(clients) = &pool.clients {
        drafts += &format!(" and {}", count(clients.iter().map(|it| it.posts.len()).sum(), "post"));
    }
    let mut summary = format!("Saved {drafts} to {name}");
    match pool.errors.len() {
        0 => summary += ".",
        unread => {
            summary += &format!(", without {} that could not be read.", count(unread, "file"))
        }
    }
    summary.extend(pool.caution().map(|it| format!(" {it}")));
    summary.extend(of_unsaved(&inputs).map(|it| format!(" {it}")));
    server.editor.show(MessageType::INFO, &summary);
    Ok(Answer::saying(summary))
}

/// With a resolver of their own, as the server's would go on watching every folder.
fn files_in(server: &Server, folder: &Path) -> Result<(Vec<Input>, Resolver)> {
    ensure!(folder.is_dir(), "{} is not a folder.", folder.display());
    let resolver = Resolver::new(server.overrides.clone());
    let as_in_editor = |input| match input {
        Input::File(path) if let Some(text) = server.unsaved_text(&path) => {
            Input::Unsaved(path, text)
        }
        input => input,
    };
    let found = inputs::find(&[folder.to_owned()], &resolver, false).found;
    Ok((found.into_iter().map(as_in_editor).collect(), resolver))
}

/// A sentence on the files that are taken as the editor has them.
fn of_unsaved(inputs: &[Input]) -> Option<String> {
    let unsaved = inputs.iter().filter(|it| matches!(it, Input::Unsaved(..)));
    let names: Vec<String> = unsaved.map(|it| file_name(&it.name())).collect();
    (!names.is_empty()).then(|| format!("It has your unsaved edits of {}.", plain::listed(&names)))
}

fn markdown(overview: &Overview, pool: &Pool) -> String {
    let and_posts = if pool.clients.is_some() { " and posts" } else { "" };
    let mut page = format!("# Your scripts{and_posts}\n\n{}\n", overview.summary);
    for Table { title, headings, rows } in &overview.tables {
        page.extend(title.iter().map(|it| format!("\n## {}\n", plain::markdown(it))));
        page += &format!("\n| {} |\n|{}\n", headings.join(" | "), "---|".repeat(headings.len()));
        for row in rows {
            let cells: Vec<String> = row.cells.iter().map(|cell| plain::markdown(cell)).collect();
            let (title, file) = (link(row.title, row.path), plain::markdown(&file_name(row.path)));
            page += &format!("| {title} | {file} | {} |\n", cells.join(" | "));
        }
    }
    for section in &overview.sections {
        page += &format!("\n## {}\n\n", plain::markdown(&section.heading));
        for (item, paths) in &section.items {
            let named = |path: &str| link(&file_name(path), path);
            page += &format!("- {}\n", item_line(&plain::markdown(item), paths, named));
        }
    }
    if !pool.errors.is_empty() {
        let mut causes: Vec<String> = pool.errors.iter().map(|it| it.message.clone()).collect();
        causes.dedup();
        page += &format!("\n## Could not be read\n\n{}", pages::list(&causes));
    }
    page
}

fn file_name(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().display().to_string()
}

fn link(label: &str, path: &str) -> String {
    let label = plain::markdown(label);
    let top = LineColumn { line: 1, column: 1 };
    match uris::of_file(Path::new(path)).and_then(|uri| pages::line_link(&uri)(top)) {
        Some(target) => format!("[{label}](<{target}>)"),
        None => label,
    }
}

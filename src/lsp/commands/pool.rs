//! All the scripts that are saved in a folder, as a report with links or as a web page.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::{Name, on_disk, reports};
use crate::lsp::hover::list;
use crate::lsp::protocol::{Answer, Report};
use crate::lsp::server::Server;
use crate::lsp::uris;
use crate::operations::status::Pool;
use crate::operations::status::overview::{Overview, item_line};
use crate::project::Resolver;
use crate::project::file::write_atomically;
use crate::project::inputs::{self, Input};
use crate::project::survey::{status, status_with_page};
use crate::text::{LineColumn, count, plain};

pub async fn show(server: &Server, folder: &Path) -> Result<Answer> {
    let (inputs, resolver) = files_in(server, folder)?;
    let pool = status(&inputs, &resolver);
    let overview = Overview::of(&pool);
    let markdown = markdown(&overview, &pool);
    let uri = uris::of_file(folder).context("This folder has no URI.")?;
    let renew = Some(Name::Overview.id().to_owned());
    let report = Report { renew, ..Report::new(uri, "Scripts", markdown.clone()) };
    reports::show(&server.editor, report).await;
    Ok(Answer { report: Some(markdown), ..Answer::saying(overview.summary) })
}

pub fn save(server: &Server, folder: &Path, arguments: &[Value]) -> Result<Answer> {
    let file: Uri = serde_json::from_value(arguments.first().cloned().unwrap_or_default())
        .context("This command takes the URI of the file to write")?;
    let file = on_disk(&file)?;
    // A slip in the name must not replace a draft.
    ensure!(
        file.extension().is_some_and(|it| it == "html"),
        "The file's name has to end in .html."
    );
    let (inputs, resolver) = files_in(server, folder)?;
    let (pool, page) = status_with_page(&inputs, &resolver);
    write_atomically(&file, &page)?;
    let name = file.file_name().unwrap_or_default().display();
    let mut summary = format!("Saved {} to {name}", count(pool.scripts.len(), "script"));
    match pool.errors.len() {
        0 => summary += ".",
        unread => {
            summary += &format!(", without {} that could not be read.", count(unread, "file"))
        }
    }
    server.editor.show(MessageType::INFO, &summary);
    Ok(Answer::saying(summary))
}

/// With a resolver of their own, as the server's would go on watching every folder.
fn files_in(server: &Server, folder: &Path) -> Result<(Vec<Input>, Resolver)> {
    ensure!(folder.is_dir(), "{} is not a folder.", folder.display());
    let resolver = Resolver::new(server.overrides.clone());
    Ok((inputs::find(&[folder.to_owned()], &resolver, false).found, resolver))
}

fn markdown(overview: &Overview, pool: &Pool) -> String {
    let mut page = format!("# Your scripts\n\n{}\n", overview.summary);
    if !overview.rows.is_empty() {
        let rule = "---|".repeat(overview.headings.len());
        page +=
            &format!("\n| Script | File | {} |\n|---|---|{rule}\n", overview.headings.join(" | "));
    }
    for (row, cells) in &overview.rows {
        let cells: Vec<String> = cells.iter().map(|cell| plain::markdown(cell)).collect();
        let (title, file) = (link(&row.title, &row.path), plain::markdown(&file_name(&row.path)));
        page += &format!("| {title} | {file} | {} |\n", cells.join(" | "));
    }
    for section in &overview.sections {
        page += &format!("\n## {}\n\n", section.heading);
        for (item, paths) in &section.items {
            let named = |path: &str| link(&file_name(path), path);
            page += &format!("- {}\n", item_line(&plain::markdown(item), paths, named));
        }
    }
    if !pool.errors.is_empty() {
        let mut causes: Vec<String> = pool.errors.iter().map(|it| it.message.clone()).collect();
        causes.dedup();
        page += &format!("\n## Could not be read\n\n{}", list(&causes));
    }
    page
}

fn file_name(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().display().to_string()
}

fn link(label: &str, path: &str) -> String {
    let label = plain::markdown(label);
    let top = LineColumn { line: 1, column: 1 };
    match uris::of_file(Path::new(path)).and_then(|uri| reports::line_link(&uri)(top)) {
        Some(target) => format!("[{label}](<{target}>)"),
        None => label,
    }
}

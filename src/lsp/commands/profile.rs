//! "Learn my voice", from samples or from an interview.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::call::message_type;
use super::handler::{Command, FolderCall, OnFolder, on_disk, typed};
use crate::lsp::protocol::{Answer, More, Report};
use crate::lsp::server::Server;
use crate::lsp::{pages, uris};
use crate::operations::profile::{Built, interview};
use crate::project::file::read_text;
use crate::project::profile;
use crate::text::count;
use crate::voice::profile::{PROFILE_FILE, is_profile_file};

pub const BUILD_PROFILE: Command =
    Command::new("voicegate.buildProfile", OnFolder(&typed(build_profile)))
        .taking("a list of samples, and the URI of a draft");

async fn build_profile(call: &FolderCall, samples: Vec<Uri>, draft: Option<Uri>) -> Result<Answer> {
    let (server, folder) = (&call.server, profile_folder(call, draft)?);
    if samples.is_empty() {
        return start_interview(server, &folder).await;
    }
    let built = profile::build(&samples.iter().map(on_disk).collect::<Result<Vec<_>>>()?, &folder)?;
    let failures = built.samples.failures.iter().map(|failure| format!("Left out: {failure:#}."));
    let lines: Vec<String> = built.summary().into_iter().chain(failures).collect();
    server.reload().await;
    let kind =
        message_type(!built.fingerprint.is_provisional() && built.samples.failures.is_empty());
    if server.editor.abilities().own.reports {
        let page = format!("# Your voice profile\n\n{}", pages::list(&lines));
        let details =
            uris::of_file(&folder).map(|uri| More::Page(Report::new(uri, "Voice profile", page)));
        server.editor.show_with_more(kind, &headline(&built), details);
    } else {
        server.editor.show(kind, &lines.join(" "));
    }
    Ok(Answer::saying(lines.join(" ")))
}

/// Where the drafts of the call's folder look for a profile, or this one of them does.
fn profile_folder(FolderCall { server, path }: &FolderCall, draft: Option<Uri>) -> Result<PathBuf> {
    if let Some(named) = &server.overrides.profile {
        return Ok(named.clone());
    }
    let draft = draft.as_ref().and_then(uris::file_path).filter(|it| it.starts_with(path));
    let folder = draft.as_deref().and_then(Path::parent).unwrap_or(path);
    let setup = match server.resolver.for_folder(Some(folder)) {
        Ok(setup) => setup,
        // Building it again is how a broken profile is mended.
        Err(fault) if is_profile_file(&fault.file) => {
            let own = fault.file.parent().filter(|it| it.starts_with(path));
            return Ok(own.unwrap_or(path).to_owned());
        }
        Err(fault) => bail!("Nothing was written, as the settings cannot be read. Mend {fault}"),
    };
    let in_force = setup.profile.as_ref().map(|it| it.folder.clone());
    // One that lies above the folder may be someone else's, and a new one here comes before it.
    let own = in_force.filter(|it| it.starts_with(path));
    Ok(own.or(setup.settings.named_profile_folder()).unwrap_or_else(|| path.clone()))
}

fn headline(Built { fingerprint, samples, .. }: &Built) -> String {
    let basis = count(fingerprint.samples, "sample");
    let learned = match fingerprint.is_provisional() {
        true => format!(
            "{} in {basis} is too little to learn your voice from. Add more of your writing.",
            count(fingerprint.words, "word")
        ),
        false => format!("Learned your voice from {basis}."),
    };
    match samples.failures.len() {
        0 => learned,
        unread => format!("{learned} {} could not be read.", count(unread, "file")),
    }
}

async fn start_interview(server: &Server, folder: &Path) -> Result<Answer> {
    let file = profile::start_interview(folder)?;
    let summary = format!("Answer the questions in {PROFILE_FILE}, and save it.");
    server.editor.show(MessageType::INFO, &summary);
    let line = interview::first_answer_line(&read_text(&file)?);
    server.editor.show_file(uris::of_file(&file).context("The profile has no URI.")?, line).await;
    Ok(Answer::saying(summary))
}

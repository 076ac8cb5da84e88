//! The hover on a quote: who said it, when, and the words around it.

use super::uris;
use crate::analysis::Analysis;
use crate::sources::Found;
use crate::text::{Span, plain};

pub fn hover(analysis: &Analysis, offset: usize) -> Option<(Span, String)> {
    let (span, found) = analysis.source_at(offset)?;
    let [before, words, after] = [&found.before, &found.words, &found.after].map(|it| {
        let (start, end) = (it.len() - it.trim_start().len(), it.trim_end().len());
        let space = |is_there: bool| if is_there { " " } else { "" };
        format!("{}{}{}", space(start > 0), plain::markdown(it), space(end < it.len()))
    });
    let citation = plain::markdown(&found.citation());
    Some((span, format!("**{citation}**\n\n> {before}**{words}**{after}\n\n{}", links(found))))
}

fn links(found: &Found) -> String {
    let line = found.line.map(|it| format!("#L{it}")).unwrap_or_default();
    let file =
        uris::of_file(&found.path).map(|it| ("Open the source", format!("{}{line}", it.as_str())));
    // A source is someone else's text, and another scheme could run an editor's command.
    let address = found.link.as_deref().and_then(|it| url::Url::parse(it).ok());
    let address =
        address.filter(|it| matches!(it.scheme(), "https" | "http" | "zotero") && it.has_host());
    let service = address.as_ref().and_then(|it| Some((it.host_str()?, it.to_string())));
    let link = |(title, target): (&str, String)| {
        format!(
            "[{}]({})",
            plain::markdown(title),
            target.replace('(', "%28").replace(')', "%29").replace('\\', "%5C")
        )
    };
    file.into_iter().chain(service).map(link).collect::<Vec<_>>().join(" · ")
}

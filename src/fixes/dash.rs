//! What can stand where an em dash stood.

use super::Site;
use crate::language::Language;
use crate::rules::Fix;
use crate::text::words::is_quote_mark;
use crate::text::{Edit, Span};

pub fn fixes(site: &Site) -> Vec<Fix> {
    let (before, after) = (site.before().trim_end(), site.after().trim_start());
    if before.ends_with(|c: char| c.is_ascii_digit())
        && after.starts_with(|c: char| c.is_ascii_digit())
        && site.before() == before
    {
        return site
            .fix("Replace with an en dash".to_owned(), vec![Edit::replace(site.hit, "–")], true)
            .into_iter()
            .collect();
    }
    if !before.contains(char::is_alphanumeric) || before.ends_with(['.', '!', '?', ':', ',', ';']) {
        let edit = Edit::delete(Span::new(site.hit.start, site.window.end - after.len()));
        let spaced =
            if before.contains(char::is_alphanumeric) { swap(site, site.hit, "") } else { edit };
        return site.fix("Remove the dash".to_owned(), vec![spaced], false).into_iter().collect();
    }
    let dashes = dashes_of_sentence(site);
    let with = |title: &str, mark: &str, spans: &[Span], is_safe: bool| {
        site.fix(
            title.to_owned(),
            spans.iter().map(|&span| swap(site, span, mark)).collect(),
            is_safe,
        )
    };
    // Two dashes enclose an aside, and a full stop would cut the sentence in pieces.
    let is_pair = dashes.len() == 2;
    let both = if is_pair { &dashes[..] } else { &[site.hit] };
    let full_stop = || {
        let capital = site.capitalize(site.hit.end).filter(|_| !site.starts_in_lower_case());
        let edits = [swap(site, site.hit, ".")].into_iter().chain(capital).collect();
        site.fix("Replace with a full stop".to_owned(), edits, false)
    };
    let comma = || {
        with(
            if is_pair { "Replace both dashes with commas" } else { "Replace with a comma" },
            ",",
            both,
            false,
        )
    };
    let is_german = site.language == Language::German;
    let en_dash = || with("Replace with an en dash", " –", both, is_german);
    let pause = with("Replace with a pause (..)", "..", &[site.hit], false);
    let ordered = match (is_german, is_pair) {
        (true, _) => [en_dash(), comma(), full_stop(), pause],
        (false, true) => [comma(), en_dash(), full_stop(), pause],
        (false, false) => [full_stop(), comma(), en_dash(), pause],
    };
    ordered.into_iter().flatten().collect()
}

/// The dashes that are flagged in the hit's sentence.
fn dashes_of_sentence(site: &Site) -> Vec<Span> {
    let sentence = site.block.source(site.sentence);
    let findings = &site.analysis.findings;
    let within = findings[findings.partition_point(|it| it.span.start < sentence.start)..].iter();
    let dashes = within
        .take_while(|it| it.span.start < sentence.end)
        .filter(|it| it.rule.id == site.finding.rule.id);
    dashes.map(|it| site.block.local(it.span)).collect()
}

/// Puts `mark` right after the word before the dash. A space or line break after the dash stays.
fn swap(site: &Site, dash: Span, mark: &str) -> Edit {
    let text = site.text();
    let start = text[..dash.start].trim_end().len();
    let rest = &text[dash.end..site.window.end.max(dash.end)];
    let closes =
        rest.strip_prefix(is_quote_mark).is_some_and(|it| !it.starts_with(char::is_alphanumeric));
    let needs_space =
        !rest.is_empty() && !rest.starts_with([' ', ')', '.', ',', '?', '!']) && !closes;
    Edit::replace(
        Span::new(start, dash.end),
        format!("{mark}{}", if needs_space { " " } else { "" }),
    )
}

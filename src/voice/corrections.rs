//! "That one is actually me": a line in the profile that keeps a tell from coming back.

use super::sections::gap_after;
use crate::document::Document;
use crate::rules::{Finding, Rule, Tier};
use crate::text::line_ending;

/// The title of the quick fix, and the start of each correction.
pub const TITLE: &str = "That one is actually me";
const HEADING: &str = "## Corrections";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    /// With none, the wording is the writer's whichever tell flags it.
    pub rule: Option<String>,
    pub wording: String,
}

impl Correction {
    /// The correction for a finding, if a profile can override it: never a gate, or model leakage.
    pub fn of(document: &Document, finding: &Finding) -> Option<Correction> {
        let tell = finding.rules().find(|rule| is_overridable(rule))?;
        let blocks = document.blocks_at(finding.span);
        let block = blocks.iter().find(|block| block.extent().covers(finding.span))?;
        let wording = block.text[block.local(finding.span)].trim().replace('`', "'");
        Some(Correction { rule: Some(tell.id.clone()), wording })
    }

    /// The text to add at the very end of `profile`, which is empty if the file is yet to be made.
    pub fn appendix(&self, profile: &str) -> String {
        let ending = line_ending(profile);
        let last_heading =
            profile.lines().rfind(|line| line.starts_with('#') || line.starts_with("<!--"));
        let lead = match last_heading.is_some_and(|line| line.trim_end() == HEADING) {
            true if profile.ends_with(['\n', '\r']) => String::new(),
            true => ending.to_owned(),
            false => format!("{}{HEADING}{ending}{ending}", gap_after(profile)),
        };
        let rule = self.rule.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        format!("{lead}- {TITLE}: `{}`{rule}{ending}", self.wording)
    }

    /// Reads a line as [`Correction::appendix`] writes it, or as a person would type it.
    pub(super) fn read(line: &str) -> Option<Correction> {
        let start = line.to_ascii_lowercase().find(&TITLE.to_ascii_lowercase())?;
        let rest = line[start + TITLE.len()..].strip_prefix(':')?.trim();
        let named = rest.strip_suffix(')').and_then(|it| it.rsplit_once(" (tell/"));
        let (wording, rule) =
            named.map_or((rest, None), |(text, name)| (text, Some(format!("tell/{name}"))));
        let wording = match wording.strip_prefix('`') {
            Some(code) => code.trim_end_matches('`'),
            None => wording.trim_matches(['"', '“', '”', '„', '*', '.']),
        };
        (!wording.is_empty()).then(|| Correction { rule, wording: wording.to_owned() })
    }
}

pub(super) fn is_overridable(rule: &Rule) -> bool {
    rule.tier.is_some_and(|tier| tier > Tier::Forensic)
}

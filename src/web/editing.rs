//! The calls of the page's editor: the check on each keystroke, hovers and fixes.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::Desk;
use super::files::Files;
use super::places::{self, Places, changes};
use super::protocol::{Asked, Change, Checked, Deed, Draft, Explained, Fix, Fixed, Voice};
use crate::analysis::Analysis;
use crate::audit::audit_lines;
use crate::document::{KIND_KEY, Kind};
use crate::fixes::set_value;
use crate::operations::editing::{Action, HoverStyle, Offer, corrections, offers};
use crate::operations::fix::{NOTHING_TO_FIX, fix_document};
use crate::operations::status::{Circumstances, DraftStatus};
use crate::rules::Finding;
use crate::settings::{with_allowed_word, with_rule_off};
use crate::text::{Span, count};
use crate::voice::{self, NoMatch};

/// A card with more would cover the draft.
const MOST_EXPLAINED: usize = 4;

impl Desk {
    pub(super) fn check(&mut self, draft: Draft) -> Result<Checked> {
        let open = self.open(draft);
        let (shown, rest) = open.marked().shown();
        let mut places = Places::new(open.text());
        let marks = rest.iter().chain(shown).map(|it| places.mark(it)).collect();
        let scaffolding = open.analysis.document.scaffolding.iter().map(|it| it.span);
        let now = Circumstances {
            findings: &Vec::from_iter(open.marked().findings()),
            voice_match: None,
            fault: open.fault.as_ref(),
            is_being_judged: false,
        };
        Ok(Checked {
            marks,
            dimmed: scaffolding.filter(|it| !it.is_empty()).map(|it| places.of(it)).collect(),
            audit: audit_lines(&open.analysis.document)
                .into_iter()
                .map(|it| places.of(it))
                .collect(),
            status: DraftStatus::of(&open.analysis, &now),
            length: length(&open.analysis),
        })
    }

    pub(super) fn explain(&mut self, Asked { draft, place, is_asked }: Asked) -> Result<Explained> {
        self.open(draft);
        let open = self.open.as_ref().context("no draft is open")?;
        let (marked, document) = (open.marked(), &open.analysis.document);
        let selection = places::span(open.text(), place);
        let is_meant = |it: &&Finding| match selection.is_empty() && is_asked {
            true => it.span.touches(selection),
            false => it.span == selection || it.span.contains(selection.start),
        };
        let mut findings: Vec<&Finding> = marked.findings().filter(is_meant).collect();
        findings.sort_by_key(|it| (it.span != selection, it.span.len()));
        findings.truncate(MOST_EXPLAINED);

        // The cursor may stand right after the words.
        let nearest = findings.first().filter(|it| it.span.end == selection.start);
        let offset = nearest.map_or(selection.start, |it| it.span.start);
        let style = HoverStyle { shows_messages: false, file_link: |_| None };
        let mut parts = marked.explain(open.run.outcome.as_ref(), offset, &style);
        parts.sort_by_key(|(span, _)| (*span != selection, span.len()));
        parts.truncate(MOST_EXPLAINED);

        let mut offered: Vec<Offer> =
            findings.iter().flat_map(|it| offers(&open.analysis, it)).collect();
        if is_asked || document.scaffolding_at(offset).is_some() {
            offered.extend(corrections(document, selection));
        }
        // Of two that read the same, the first is for the nearer finding.
        let mut titles = HashSet::new();
        offered.retain(|it| titles.insert(it.title.clone()));
        let about: Span = parts.first().map_or(selection, |it| it.0);
        Ok(Explained {
            place: Places::new(open.text()).of(about),
            parts: parts.into_iter().map(|it| it.1).collect(),
            fixes: offered.into_iter().filter_map(|it| fix(it, open.text(), &self.files)).collect(),
        })
    }

    pub(super) fn fix_all(&mut self, draft: Draft) -> Result<Fixed> {
        let open = self.open(draft);
        open.ensure_ready()?;
        Ok(match fix_document(&open.analysis) {
            Some(fixed) => {
                Fixed { summary: fixed.summary(), changes: changes(open.text(), fixed.edits) }
            }
            None => Fixed { summary: NOTHING_TO_FIX.to_owned(), changes: Vec::new() },
        })
    }

    pub(super) fn read_as_script(&mut self, draft: Draft) -> Result<Vec<Change>> {
        let open = self.open(draft);
        open.analysis.ensure_checked()?;
        let edit = set_value(&open.analysis.document, KIND_KEY, "script")
            .context("The settings at the top of this draft cannot be read. Mend them first.")?;
        Ok(changes(open.text(), vec![edit]))
    }

    /// A writer with no profile is not told so beside every text.
    pub(super) fn voice(&mut self, draft: Draft) -> Result<Option<Voice>> {
        let Analysis { setup, document, .. } = &self.open(draft).analysis;
        Ok(match voice::compare(setup.profile.as_ref(), document) {
            Ok(found) => Some(Voice { summary: found.summary(), reasons: found.reasons }),
            Err(NoMatch::NoFingerprint | NoMatch::NotADraft) => None,
            Err(why) => Some(Voice { summary: format!("{why}."), reasons: Vec::new() }),
        })
    }
}

fn length(analysis: &Analysis) -> String {
    match analysis.document.kind {
        Kind::Script => analysis.timing().summary(),
        Kind::Prose | Kind::Persona => count(analysis.document.words(), "word"),
    }
}

/// None for what the page cannot do: it has no model to rewrite with, and edits no broken file.
fn fix(Offer { title, action, is_preferred }: Offer, text: &str, files: &Files) -> Option<Fix> {
    let write = |file: Result<_>| Some(Deed::Write { file: file.ok()? });
    let deed = match action {
        Action::Edit(edits) => Deed::Edit { changes: changes(text, edits) },
        Action::Rewrite { .. } => return None,
        Action::Audit => Deed::Audit { force: false },
        Action::AuditPastGate0 => Deed::Audit { force: true },
        Action::NoPillars => write(files.edited_config(|it| with_rule_off(it, "gate5")))?,
        Action::AllowWord(word) => write(files.edited_config(|it| with_allowed_word(it, &word)))?,
        Action::ThatIsMe { correction, .. } => {
            write(files.edited_profile(|it| format!("{it}{}", correction.appendix(&it))))?
        }
    };
    Some(Fix { title, is_preferred, deed })
}

//! Code actions: a finding's fixes first, then the ways to keep it, then the commands.

use std::collections::HashSet;

use serde_json::{Value, json};
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionTriggerKind,
    NumberOrString, Range,
};

use super::commands;
use super::commands::audit::AUDIT;
use super::commands::fixing::APPLY_EDITS;
use super::commands::proposals::{ACCEPT, ACCEPT_PROPOSAL};
use super::commands::quoting::INSERT_QUOTE;
use super::commands::reading::SPEECH;
use super::commands::report::REPORT;
use super::commands::reviews::{APPLY_REVIEW, PERSONA_REVIEW, REVIEW, open_rewrites};
use super::commands::rewriting::{DRAFT, REWRITE};
use super::commands::setup::{ALLOW_WORD, NO_PILLARS, THAT_IS_ME};
use super::commands::verify::{PIN_BASELINE, VERIFY};
use super::diagnostics::diagnostic;
use super::editor::Editor;
use super::open_document::{OpenDocument, Snapshot, locked};
use crate::document::Kind;
use crate::operations::editing::{Action, IN_MY_VOICE, Offer, corrections, offers, read_as};
use crate::operations::fix::fix_document;
use crate::rules::Finding;
use crate::text::{Edit, Span, count};

const QUICK_FIX: CodeActionKind = CodeActionKind::QUICKFIX;
const REFACTOR: CodeActionKind = CodeActionKind::REFACTOR_REWRITE;
const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.voicegate");
const COMMAND: CodeActionKind = CodeActionKind::new("source.voicegate");
const MOST_FINDINGS: usize = 12;

pub fn kinds() -> Vec<CodeActionKind> {
    vec![QUICK_FIX, REFACTOR, FIX_ALL, COMMAND]
}

struct Menu<'a> {
    editor: &'a Editor,
    document: &'a OpenDocument,
    snapshot: &'a Snapshot,
}

pub fn at(
    editor: &Editor,
    document: &OpenDocument,
    snapshot: &Snapshot,
    params: &CodeActionParams,
) -> Vec<CodeActionOrCommand> {
    if snapshot.analysis.ensure_checked().is_err() {
        return Vec::new();
    }
    let wants = |kind: CodeActionKind| {
        let includes = |only: &CodeActionKind| {
            only.as_str().is_empty()
                || format!("{}.", kind.as_str()).starts_with(&format!("{}.", only.as_str()))
        };
        params.context.only.as_ref().is_none_or(|only| only.iter().any(includes))
    };
    let menu = Menu { editor, document, snapshot };
    let (selection, findings) = (snapshot.span(params.range), chosen_findings(snapshot, params));
    let mut actions = Vec::new();
    // Editors ask on every move of the cursor, and what is always on offer is not for the light bulb.
    let is_automatic = params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
    if wants(QUICK_FIX) {
        actions.extend(menu.waiting_proposal());
        actions.extend(findings.iter().flat_map(|finding| menu.for_finding(finding)));
        if !open_rewrites(document, snapshot, Some(selection)).is_empty() {
            let title = "Show the review's rewrite of this passage";
            actions.push(menu.command(QUICK_FIX, APPLY_REVIEW, title, &[json!(params.range)]));
        }
        if !is_automatic {
            let offers = corrections(&snapshot.analysis.document, selection);
            actions.extend(offers.into_iter().map(|it| menu.action(it)));
        }
    }
    if wants(REFACTOR) && !selection.is_empty() && findings.iter().all(|it| it.span != selection) {
        actions.retain(|action| action.title != IN_MY_VOICE);
        actions.push(menu.command(REFACTOR, REWRITE, IN_MY_VOICE, &[json!(params.range)]));
    }
    // An editor with commands of its own needs none in the menu of a finding.
    let is_crowded = editor.abilities().own.reports && !findings.is_empty();
    if params.context.only.is_some() || !(is_automatic || is_crowded) {
        if wants(FIX_ALL) {
            actions.extend(menu.fix_all());
        }
        if wants(COMMAND) {
            actions.extend(menu.commands(params.range));
        }
    }
    // Of two that read the same, the first is for the nearer finding.
    let mut titles = HashSet::new();
    actions.retain(|action| titles.insert(action.title.clone()));
    if editor.abilities().takes_code_actions {
        actions.into_iter().map(Into::into).collect()
    } else {
        actions.into_iter().filter_map(|action| action.command).map(Into::into).collect()
    }
}

/// The findings in the range, the narrowest first. Neovim names all those of the cursor's line,
/// which is a whole paragraph, so of the ones that the range misses only the nearest counts.
fn chosen_findings<'a>(snapshot: &'a Snapshot, params: &CodeActionParams) -> Vec<&'a Finding> {
    let range = snapshot.span(params.range);
    let named =
        params.context.diagnostics.iter().take(4 * MOST_FINDINGS).filter_map(|diagnostic| {
            let span = snapshot.span(diagnostic.range);
            let Some(NumberOrString::String(code)) = &diagnostic.code else { return None };
            snapshot.findings().find(|it| it.span == span && it.rule.id == *code)
        });
    let (mut findings, beside): (Vec<&Finding>, Vec<&Finding>) =
        named.partition(|it| it.span.touches(range));
    if findings.is_empty() {
        findings.extend(
            snapshot.findings().filter(|it| it.span.touches(range)).take(4 * MOST_FINDINGS),
        );
    }
    if findings.is_empty() {
        findings.extend(beside.into_iter().min_by_key(|it| it.span.start.abs_diff(range.start)));
    }
    let is_under_cursor = |span: Span| span.contains(range.start) || range.covers(span);
    findings.sort_by_key(|it| {
        (it.span != range, !is_under_cursor(it.span), range.is_empty().then(|| it.span.len()))
    });
    findings.truncate(MOST_FINDINGS);
    findings
}

impl Menu<'_> {
    fn waiting_proposal(&self) -> Option<CodeAction> {
        locked(&self.document.proposal).as_ref()?.edit(&self.snapshot.analysis.document)?;
        Some(self.command(QUICK_FIX, ACCEPT_PROPOSAL, ACCEPT, &[]))
    }

    fn for_finding(&self, finding: &Finding) -> Vec<CodeAction> {
        let diagnostics = Some(vec![diagnostic(finding, self.snapshot.range(finding.span))]);
        let action = |offer| CodeAction { diagnostics: diagnostics.clone(), ..self.action(offer) };
        offers(&self.snapshot.analysis, finding).into_iter().map(action).collect()
    }

    fn action(&self, Offer { title, action, is_preferred }: Offer) -> CodeAction {
        let command = |name, further: &[Value]| self.command(QUICK_FIX, name, &title, further);
        let range = |span| json!(self.snapshot.range(span));
        let action = match action {
            Action::Edit(edits) => self.edit(title, &edits),
            Action::Rewrite { span, rule } => {
                command(REWRITE, &[range(span), json!({"rule": rule})])
            }
            Action::Audit => command(AUDIT, &[]),
            Action::AuditPastGate0 => command(AUDIT, &[json!({"force": true})]),
            Action::NoPillars => command(NO_PILLARS, &[]),
            Action::ThatIsMe { span, rule, .. } => command(THAT_IS_ME, &[range(span), json!(rule)]),
            Action::AllowWord(word) => command(ALLOW_WORD, &[json!(word)]),
        };
        CodeAction { is_preferred: is_preferred.then_some(true), ..action }
    }

    fn fix_all(&self) -> Option<CodeAction> {
        if self.snapshot.fault.is_some() {
            return None;
        }
        let fixed = fix_document(&self.snapshot.analysis)?;
        let title = format!("Fix {} safely", count(fixed.changes.len(), "finding"));
        Some(CodeAction { kind: Some(FIX_ALL), ..self.edit(title, &fixed.edits) })
    }

    fn commands(&self, range: Range) -> Vec<CodeAction> {
        let command = |name, title: &str| self.command(COMMAND, name, title, &[]);
        let on_range = |name, title: &str| self.command(COMMAND, name, title, &[json!(range)]);
        let mut actions = Vec::new();
        match self.snapshot.analysis.document.kind {
            Kind::Script => actions.extend([
                command(AUDIT, "Run full voice-safety"),
                command(SPEECH, "Show the speech"),
            ]),
            Kind::Prose => {
                let offer = read_as(&self.snapshot.analysis.document, Kind::Script);
                actions
                    .extend(offer.map(|it| CodeAction { kind: Some(COMMAND), ..self.action(it) }));
            }
            Kind::Persona => {}
        }
        actions.extend([
            command(REPORT, "Show the report"),
            command(REVIEW, "Review the voice"),
            command(PERSONA_REVIEW, "Have the personas review"),
            command(VERIFY, "Check that the facts were kept"),
            command(PIN_BASELINE, "Pin this version, to check facts against"),
        ]);
        if !open_rewrites(self.document, self.snapshot, None).is_empty() {
            actions.push(command(APPLY_REVIEW, "Apply the review's rewrites"));
        }
        let recast =
            |title| self.command(COMMAND, REWRITE, title, &[json!(range), json!({"voice": true})]);
        if range.start == range.end {
            actions.push(on_range(REWRITE, "Rewrite this sentence in my voice"));
            actions.push(recast("Rewrite the whole draft in my voice"));
        } else {
            actions.push(recast("Rebuild these paragraphs in my voice"));
            actions.push(on_range(INSERT_QUOTE, "Insert a quote with these words"));
        }
        actions.push(on_range(DRAFT, "Draft from this brief"));
        actions
    }

    /// An editor that knows only commands gets one that makes the edit.
    fn edit(&self, title: String, edits: &[Edit]) -> CodeAction {
        if !self.editor.abilities().takes_code_actions {
            let further = [json!(self.snapshot.version), json!(self.snapshot.text_edits(edits))];
            return self.command(QUICK_FIX, APPLY_EDITS, &title, &further);
        }
        let edit = Some(self.editor.workspace_edit(&self.document.uri, self.snapshot, edits));
        CodeAction { title, kind: Some(QUICK_FIX), edit, ..CodeAction::default() }
    }

    fn command(
        &self,
        kind: CodeActionKind,
        name: commands::Command,
        title: &str,
        further: &[Value],
    ) -> CodeAction {
        let command = Some(name.on(&self.document.uri, title, further));
        CodeAction { title: title.to_owned(), kind: Some(kind), command, ..CodeAction::default() }
    }
}

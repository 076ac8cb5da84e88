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
use crate::analysis::suppression::ignore_here;
use crate::document::{KIND_KEY, Kind};
use crate::fixes::allowable_word;
use crate::fixes::{fixes, set_value};
use crate::operations::fix::fix_document;
use crate::operations::rewrite::can_rewrite;
use crate::rules::{Finding, Gate, RuleId};
use crate::text::{Edit, Span, count, plain};
use crate::voice::corrections::{self, Correction};

const QUICK_FIX: CodeActionKind = CodeActionKind::QUICKFIX;
const REFACTOR: CodeActionKind = CodeActionKind::REFACTOR_REWRITE;
const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.voicegate");
const COMMAND: CodeActionKind = CodeActionKind::new("source.voicegate");
const IN_MY_VOICE: &str = "Rewrite in my voice";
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
            actions.extend(menu.corrections(selection));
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

    /// The ways to put right how the selected lines, or the whole file, are read.
    fn corrections(&self, selection: Span) -> Vec<CodeAction> {
        let document = &self.snapshot.analysis.document;
        let of_lines = document.corrections(selection).into_iter();
        let mut actions: Vec<CodeAction> = of_lines
            .map(|(correction, edits)| self.edit(correction.title().to_owned(), &edits))
            .collect();
        if document.kind == Kind::Script && !document.is_declared {
            actions.extend(self.read_as(Kind::Prose));
        }
        actions
    }

    fn read_as(&self, kind: Kind) -> Option<CodeAction> {
        let (value, title) = match kind {
            Kind::Script => ("script", "Read this file as a script"),
            Kind::Prose | Kind::Persona => ("prose", "Read this file as prose"),
        };
        let edit = set_value(&self.snapshot.analysis.document, KIND_KEY, value)?;
        Some(self.edit(title.to_owned(), &[edit]))
    }

    fn for_finding(&self, finding: &Finding) -> Vec<CodeAction> {
        let analysis = &self.snapshot.analysis;
        let (rule, range) = (&finding.rule, self.snapshot.range(finding.span));
        let (subject, is_pillar) = (self.subject(finding), rule.gate() == Some(Gate::Pillar));
        let command =
            |name, title: &str, further: &[Value]| self.command(QUICK_FIX, name, title, further);
        let mut actions: Vec<CodeAction> = fixes(analysis, finding)
            .into_iter()
            .map(|fix| self.edit(fix.title, &fix.edits))
            .collect();
        let diagnostics = Some(vec![diagnostic(finding, range)]);
        let for_it = |action| CodeAction { diagnostics: diagnostics.clone(), ..action };
        // Neither answer is preferred, and to ignore the doubt would not settle it.
        if rule.is(RuleId::AUDIT_UNREAD_TEXT) {
            return actions.into_iter().map(for_it).collect();
        }
        if rule.is(RuleId::FRONTMATTER_MAYBE_SCRIPT) {
            actions
                .extend([Kind::Script, Kind::Prose].into_iter().filter_map(|it| self.read_as(it)));
        }
        if let Some(first) = actions.first_mut().filter(|_| !is_pillar) {
            first.is_preferred = Some(true);
        }
        if analysis.document.kind != Kind::Persona && can_rewrite(analysis, finding) {
            let title = if is_pillar { "Ask the judge which pillar fits" } else { IN_MY_VOICE };
            actions.push(command(REWRITE, title, &[json!(range), json!({"rule": rule.id})]));
        }
        if is_pillar && !analysis.settings().names_pillars() {
            actions.push(command(NO_PILLARS, "I do not use pillars", &[]));
        }
        if rule.gate() == Some(Gate::Depth) {
            let force = [json!({"force": true})];
            actions.push(command(AUDIT, "Judge the other gates anyway", &force));
        } else if rule.group() == "audit" {
            actions.push(command(AUDIT, "Run full voice-safety", &[]));
        }
        if Correction::of(&analysis.document, finding).is_some() {
            let title = format!("{}: {subject}", corrections::TITLE);
            actions.push(command(THAT_IS_ME, &title, &[json!(range), json!(rule.id)]));
        }
        let ignore = ignore_here(&analysis.document, finding);
        let title = match rule.is(RuleId::GATE2_MISQUOTED_SOURCE) {
            true => "The transcript is wrong here".to_owned(),
            false => format!("Ignore {subject} here"),
        };
        actions.push(self.edit(title, &[ignore]));
        if let Some(word) = allowable_word(analysis, finding) {
            actions.push(command(ALLOW_WORD, &format!("Always allow “{word}”"), &[json!(word)]));
        }
        actions.into_iter().map(for_it).collect()
    }

    /// What a title calls the finding: its words, or its rule where the words would not tell.
    fn subject(&self, finding: &Finding) -> String {
        let document = &self.snapshot.analysis.document;
        let is_on_words = finding.span.start >= document.body_start
            && !finding.span.is_empty()
            && (finding.rule.is_tell() || !finding.rule.patterns.is_empty());
        let name = if is_on_words { &document.text[finding.span] } else { &finding.rule.title };
        format!("“{}”", plain::shortened(name, 40))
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
                let action = self.read_as(Kind::Script);
                actions.extend(action.map(|it| CodeAction { kind: Some(COMMAND), ..it }));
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

//! Code actions: a finding's fixes first, then the ways to keep it, then the commands.

use std::time::Duration;

use serde_json::{Value, json};
use similar::{DiffTag, TextDiff};
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionTriggerKind,
    NumberOrString,
};

use super::commands::{ACCEPT, Name};
use super::diagnostics::diagnostic;
use super::open_document::{OpenDocument, Snapshot, locked};
use super::server::Server;
use crate::analysis::suppression::ignore_here;
use crate::document::Kind;
use crate::fixes::{fix_all, fixes};
use crate::operations::rewrite::can_rewrite;
use crate::rules::{Finding, Gate, RuleId};
use crate::text::{Edit, Span, count, lines};
use crate::voice::corrections::{self, Correction};

const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.voicegate");
const COMMAND: CodeActionKind = CodeActionKind::new("source.voicegate");
const REWRITE: &str = "Rewrite in my voice";
const MOST_FINDINGS: usize = 12;

pub fn kinds() -> Vec<CodeActionKind> {
    vec![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, FIX_ALL, COMMAND]
}

struct Menu<'a> {
    server: &'a Server,
    document: &'a OpenDocument,
    snapshot: &'a Snapshot,
}

pub fn at(
    server: &Server,
    document: &OpenDocument,
    snapshot: &Snapshot,
    params: &CodeActionParams,
) -> Vec<CodeActionOrCommand> {
    let wants = |kind: &CodeActionKind| {
        let includes = |only: &CodeActionKind| {
            only.as_str().is_empty()
                || format!("{}.", kind.as_str()).starts_with(&format!("{}.", only.as_str()))
        };
        params.context.only.as_ref().is_none_or(|only| only.iter().any(includes))
    };
    let menu = Menu { server, document, snapshot };
    let mut actions = Vec::new();
    if snapshot.analysis.ensure_checked().is_err() {
        return Vec::new();
    }
    if wants(&CodeActionKind::QUICKFIX) {
        let waiting =
            locked(&document.proposal).as_ref().and_then(|it| it.edit(&snapshot.analysis.document));
        actions
            .extend(waiting.map(|_| {
                menu.command(CodeActionKind::QUICKFIX, Name::AcceptProposal, ACCEPT, &[])
            }));
        actions.extend(
            chosen_findings(snapshot, params).into_iter().flat_map(|it| menu.for_finding(it)),
        );
    }
    let selection = snapshot.span(params.range);
    let is_a_finding = snapshot.findings().any(|finding| finding.span == selection);
    if wants(&CodeActionKind::REFACTOR_REWRITE) && !selection.is_empty() && !is_a_finding {
        actions.push(menu.command(
            CodeActionKind::REFACTOR_REWRITE,
            Name::Rewrite,
            REWRITE,
            &[json!(params.range)],
        ));
    }
    // Editors ask on every move of the cursor, and these are not for the light bulb.
    let is_automatic = params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
    if !is_automatic || params.context.only.is_some() {
        actions.extend(wants(&FIX_ALL).then(|| menu.fix_all()).flatten());
        actions.extend(wants(&COMMAND).then(|| menu.commands(params)).into_iter().flatten());
    }
    actions.into_iter().map(Into::into).collect()
}

/// Those that the editor names, else those in the range. The narrowest comes first.
fn chosen_findings<'a>(snapshot: &'a Snapshot, params: &CodeActionParams) -> Vec<&'a Finding> {
    let named =
        params.context.diagnostics.iter().take(4 * MOST_FINDINGS).filter_map(|diagnostic| {
            let span = snapshot.span(diagnostic.range);
            let Some(NumberOrString::String(code)) = &diagnostic.code else { return None };
            snapshot.findings().find(|it| it.span == span && it.rule.id == *code)
        });
    let range = snapshot.span(params.range);
    let mut findings: Vec<&Finding> = named.collect();
    if findings.is_empty() {
        findings.extend(
            snapshot.findings().filter(|it| it.span.touches(range)).take(4 * MOST_FINDINGS),
        );
    }
    let is_under_cursor = |span: Span| span.contains(range.start) || range.covers(span);
    findings.sort_by_key(|it| {
        (
            it.span != range,
            !is_under_cursor(it.span),
            !it.span.touches(range),
            range.is_empty().then(|| it.span.len()),
        )
    });
    findings.truncate(MOST_FINDINGS);
    findings
}

impl Menu<'_> {
    fn for_finding(&self, finding: &Finding) -> Vec<CodeAction> {
        let analysis = &self.snapshot.analysis;
        let (rule, range) = (&finding.rule, self.snapshot.range(finding.span));
        let quick_fix = |name, title: &str, further: &[Value]| {
            self.command(CodeActionKind::QUICKFIX, name, title, further)
        };
        let mut actions: Vec<CodeAction> = fixes(analysis, finding)
            .into_iter()
            .map(|fix| self.edit(fix.title, &fix.edits))
            .collect();
        if let Some(first) = actions.first_mut().filter(|_| rule.gate() != Some(Gate::Pillar)) {
            first.is_preferred = Some(true);
        }
        let this_finding = [json!(range), json!({"rule": rule.id})];
        if analysis.document.kind != Kind::Persona && can_rewrite(analysis, finding) {
            let title = if rule.gate() == Some(Gate::Pillar) {
                "Ask the judge which pillar fits"
            } else {
                REWRITE
            };
            actions.push(quick_fix(Name::Rewrite, title, &this_finding));
        }
        if rule.gate() == Some(Gate::Depth) {
            actions.push(quick_fix(
                Name::RunFull,
                "Judge the other gates anyway",
                &[json!({"force": true})],
            ));
        } else if rule.group() == "audit" {
            actions.push(quick_fix(Name::RunFull, "Run full voice-safety", &[]));
        }
        if Correction::of(&analysis.document, finding).is_some() {
            actions.push(quick_fix(
                Name::ThatIsMe,
                corrections::TITLE,
                &[json!(range), json!(rule.id)],
            ));
        }
        actions.push(
            self.edit("Ignore this here".to_owned(), &[ignore_here(&analysis.document, finding)]),
        );
        if let Some(word) = self.allowable_word(finding) {
            actions.push(quick_fix(
                Name::AllowWord,
                &format!("Always allow “{word}”"),
                &[json!(word)],
            ));
        }
        let diagnostics = Some(vec![diagnostic(finding, range)]);
        actions
            .into_iter()
            .map(|action| CodeAction { diagnostics: diagnostics.clone(), ..action })
            .collect()
    }

    fn allowable_word(&self, finding: &Finding) -> Option<String> {
        let is_from_list =
            !finding.rule.patterns.is_empty() || finding.rule.is(RuleId::VOICE_BANNED_WORD);
        let block = self
            .snapshot
            .analysis
            .document
            .blocks_at(finding.span)
            .last()
            .filter(|_| is_from_list)?;
        let words = &block.text[block.local(finding.span)];
        let is_wording = words.contains(char::is_alphabetic) && words.split(' ').count() <= 4;
        is_wording.then(|| words.to_lowercase())
    }

    fn fix_all(&self) -> Option<CodeAction> {
        let (mended, total) = fix_all(&self.snapshot.analysis);
        let edits = changed_lines(self.snapshot.text(), &mended?.document.text);
        let title = format!("Fix {} safely", count(total, "finding"));
        Some(CodeAction { kind: Some(FIX_ALL), ..self.edit(title, &edits) })
    }

    fn commands(&self, params: &CodeActionParams) -> Vec<CodeAction> {
        let is_script = self.snapshot.analysis.document.kind == Kind::Script;
        let range = [json!(params.range)];
        let offered: [(bool, Name, &str, &[Value]); 7] = [
            (true, Name::RunFull, "Run full voice-safety", &[]),
            (true, Name::Review, "Review the voice", &[]),
            (true, Name::PersonaReview, "Have the personas review", &[]),
            (true, Name::Verify, "Check that the facts were kept", &[]),
            (true, Name::PinBaseline, "Pin this version, to check facts against", &[]),
            (
                params.range.start == params.range.end,
                Name::Rewrite,
                "Rewrite this sentence in my voice",
                &range,
            ),
            (true, Name::Draft, "Draft from this brief", &range),
        ];
        let offered = offered.into_iter().filter(|it| it.0 && (is_script || it.1 != Name::RunFull));
        offered
            .map(|(_, name, title, further)| self.command(COMMAND, name, title, further))
            .collect()
    }

    fn edit(&self, title: String, edits: &[Edit]) -> CodeAction {
        let edit =
            Some(self.server.editor.workspace_edit(&self.document.uri, self.snapshot, edits));
        CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), edit, ..CodeAction::default() }
    }

    fn command(
        &self,
        kind: CodeActionKind,
        name: Name,
        title: &str,
        further: &[Value],
    ) -> CodeAction {
        let command = Some(name.on(&self.document.uri, title, further));
        CodeAction { title: title.to_owned(), kind: Some(kind), command, ..CodeAction::default() }
    }
}

/// Small edits, so that the cursor and the folds stay where they are.
fn changed_lines(before: &str, after: &str) -> Vec<Edit> {
    let (old, new): (Vec<Span>, Vec<Span>) = (lines(before).collect(), lines(after).collect());
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    let span = |lines: &[Span], range: std::ops::Range<usize>, text: &str| {
        let start = |index: usize| lines.get(index).map_or(text.len(), |line| line.start);
        Span::new(start(range.start), start(range.end))
    };
    let edit = |op: &similar::DiffOp| {
        let (from, to) = (span(&old, op.old_range(), before), span(&new, op.new_range(), after));
        Edit::between(&before[from], &after[to])
            .map(|it| Edit::replace(it.span.shifted(from.start), it.text))
    };
    diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal).filter_map(edit).collect()
}

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::styling::AnsiColor;
use serde::Serialize;

use super::inputs::{self, Input};
use super::output::progress::Spinner;
use super::output::report::{FilesReport, FindingReport};
use super::output::{self, snippets};
use super::{Exit, Format, block_on};
use crate::analysis::Analysis;
use crate::audit::Status;
use crate::document::Kind;
use crate::judge::{Judge, JudgeLayer, Usage};
use crate::operations::DraftFile;
use crate::operations::full_run::{self, GateReport, Options, Outcome};
use crate::project::file::TextFile;
use crate::project::{Overrides, Resolver};
use crate::rules::{Finding, Gate, Severity};
use crate::text::{LineColumn, LineIndex, Span, apply_edits};

#[derive(clap::Args)]
pub struct Args {
    /// Scripts, or folders to search for them; `-` is standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Store the audit in each script's frontmatter
    #[arg(long)]
    write: bool,
    /// Judge the other gates even if Gate 0 does not pass
    #[arg(long)]
    force: bool,
    /// Ask the judge again instead of using cached answers
    #[arg(long)]
    fresh: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Audited {
    path: String,
    summary: String,
    /// Whether the file was changed.
    written: bool,
    judge: Option<String>,
    usage: Usage,
    notices: Vec<String>,
    /// As a diff, if Gate 0 failed and a redraft passes it.
    redraft: Option<String>,
    gates: Vec<GateJson>,
    /// All that fails a gate and is not accepted.
    findings: Vec<FindingReport>,
}

#[derive(Serialize)]
struct GateJson {
    gate: Gate,
    key: &'static str,
    status: Status,
    cause: Option<String>,
    accepted: Vec<FindingReport>,
    evidence: Vec<EvidenceJson>,
}

#[derive(Serialize)]
struct EvidenceJson {
    text: String,
    shows: String,
    start: LineColumn,
    end: LineColumn,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(overrides);
    let judge = Judge::choose(&JudgeLayer::default())?;
    let (mut report, mut exit) = (FilesReport::default(), Exit::Passed);
    for input in inputs::collect(&args.paths, &resolver) {
        match audit(&input, args, &resolver, judge.as_ref(), &mut report) {
            Ok(file_exit) => exit = exit.max(file_exit),
            Err(error) => report.add_error(input.name(), &error),
        }
    }
    if args.format == Format::Json {
        output::print_json(&report)?;
    }
    ensure!(!report.files.is_empty() || !report.errors.is_empty(), "there is no script to audit");
    Ok(if report.errors.is_empty() { exit } else { Exit::Unable })
}

fn audit(
    input: &Input,
    args: &Args,
    resolver: &Resolver,
    judge: Option<&Judge>,
    all: &mut FilesReport<Audited>,
) -> Result<Exit> {
    let name = input.name();
    let (file, analysis) = input.open(resolver)?;
    let is_named = args.paths.contains(&PathBuf::from(&name));
    if !is_named && analysis.document.kind != Kind::Script {
        return Ok(Exit::Passed);
    }
    ensure!(file.is_some() || !args.write, "--write needs a file, not standard input");
    let path = file.as_ref().map(|file| Resolver::absolute(&file.path));
    let script = DraftFile { analysis: &analysis, path: path.as_deref() };
    let options = Options { force: args.force, fresh: args.fresh };
    let spinner = Spinner::start();
    let judging =
        full_run::run(script, judge, options, |it| spinner.say(&format!("{name}: {}", it.message)));
    let outcome = block_on(judging)?.context(name.clone())?;
    drop(spinner);

    // A refused write does not cost the writer the results.
    let stored = file.filter(|_| args.write).map(|file| store(&outcome, &analysis, &file));
    let rewritten = stored.as_ref().and_then(|stored| stored.as_ref().ok()?.as_ref());
    let latest = rewritten.unwrap_or(&analysis);
    let (report, text) = (outcome.report(latest), &latest.document.text);
    let findings = report.gates.iter().flat_map(|gate| &gate.findings);
    let mut findings: Vec<Finding> = findings.filter(|it| !it.1).map(|it| it.0.clone()).collect();
    findings.sort_by_key(|finding| finding.span);
    findings.dedup();
    let offered = outcome.redraft.as_ref().and_then(|it| it.as_ref().ok());
    let redraft = offered.and_then(|it| it.edit(&latest.document));
    let redraft = redraft.map(|edit| output::diff(&name, text, &apply_edits(text, &[edit])));
    if args.format == Format::Text {
        let epilogue = match (&stored, rewritten) {
            (_, Some(_)) => "The audit was written.\n",
            (Some(Ok(None)), _) => "The stored audit says this already.\n",
            _ => "",
        };
        let table = table(&name, &report, outcome.stopped_at_gate_0());
        output::print(&format!("{}{table}{epilogue}\n", snippets::render(&name, text, &findings)))?;
        if let Some((proposal, diff)) = offered.zip(redraft.as_ref()) {
            let warnings: String = proposal.warnings.iter().map(|it| format!("  {it}\n")).collect();
            let (diff, status) = (output::colored_diff(diff), proposal.status().name());
            let how = format!("`voicegate rewrite --rule gate0 --write {name}` takes this redraft");
            output::print(&format!("{diff}{status}: {how}.\n{warnings}"))?;
        }
    }
    let index = LineIndex::new(text);
    all.files.push(Audited {
        path: name.clone(),
        summary: report.verdict(),
        written: rewritten.is_some(),
        gates: report.gates.iter().map(|gate| GateJson::new(gate, text, &index)).collect(),
        findings: findings.iter().map(|it| FindingReport::new(it, text, &index)).collect(),
        judge: report.judge,
        usage: report.usage,
        notices: report.notices,
        redraft,
    });
    stored.transpose().context(name)?;
    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    let is_incomplete = report.gates.iter().any(|gate| gate.status == Status::NotJudged);
    Ok(match () {
        () if outcome.stopped_at_gate_0() => Exit::Failed,
        () if is_incomplete => Exit::Unable,
        () if findings.iter().any(|finding| finding.severity <= failing) => Exit::Failed,
        () => Exit::Passed,
    })
}

/// Writes the audit, and gives the new text's analysis unless nothing had to change.
fn store(outcome: &Outcome, analysis: &Analysis, file: &TextFile) -> Result<Option<Analysis>> {
    let edits = outcome.edits(analysis)?;
    if edits.is_empty() {
        return Ok(None);
    }
    let text = apply_edits(&file.text, &edits);
    file.replace(&text)?;
    Ok(Some(analysis.analyzer().analyze(text)))
}

fn table(name: &str, report: &full_run::AuditReport, is_stopped: bool) -> String {
    let row = |GateReport { gate, status, findings, .. }: &GateReport| {
        let style = match status {
            Status::Passed => AnsiColor::Green,
            Status::Failed => AnsiColor::Red,
            Status::Warned | Status::NotJudged => AnsiColor::Yellow,
            Status::Skipped => AnsiColor::BrightBlack,
        };
        let accepted = match findings.iter().filter(|(_, accepted)| *accepted).count() {
            0 => String::new(),
            count => format!(" ({count} accepted)"),
        };
        let (style, number, title) = (style.on_default(), gate.number(), gate.title());
        format!("  Gate {number:<2}  {title:<20} {style}{}{style:#}{accepted}", status.label())
    };
    let lines = [format!("{name}: {}", report.verdict())]
        .into_iter()
        .chain(report.gates.iter().map(row))
        .chain(report.notices.iter().cloned())
        .chain(is_stopped.then(|| "--force overrides it.".to_owned()))
        .chain(report.cost());
    lines.map(|line| line + "\n").collect()
}

impl GateJson {
    fn new(report: &GateReport, text: &str, index: &LineIndex) -> GateJson {
        let accepted = report.findings.iter().filter(|(_, accepted)| *accepted);
        let evidence = |(span, shows): &(Span, String)| EvidenceJson {
            text: text[*span].to_owned(),
            shows: shows.clone(),
            start: index.locate(span.start),
            end: index.locate(span.end),
        };
        GateJson {
            gate: report.gate,
            key: report.gate.key(),
            status: report.status,
            cause: report.cause.clone(),
            accepted: accepted.map(|(it, _)| FindingReport::new(it, text, index)).collect(),
            evidence: report.evidence.iter().map(evidence).collect(),
        }
    }
}

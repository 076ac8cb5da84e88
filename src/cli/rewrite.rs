use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::inputs::Input;
use super::output::progress::Spinner;
use super::{Exit, Format, block_on, cache_use, output, required_judge};
use crate::analysis::Analysis;
use crate::judge::Judge;
use crate::operations::DraftFile;
use crate::operations::full_run::recall;
use crate::operations::rewrite::{Proposal, Refusal, Rewritten, Target, rewrite, rewrite_each};
use crate::preserve::{Change, Scope, Status, Subject, verify};
use crate::project::{Overrides, Resolver};
use crate::rules::{Finding, Gate, RuleId, Severity, Tier, catalog};
use crate::text::{Edit, LineIndex, Span, apply_edits, count, lines};

/// Each passage is a call to the judge, or two.
const MOST_PASSAGES: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The draft; `-` is standard input
    file: PathBuf,
    /// Make the changes instead of only showing them
    #[arg(long)]
    write: bool,
    /// Rewrite these lines, flagged or not
    #[arg(long, value_name = "FIRST[-LAST]", conflicts_with = "rule")]
    lines: Option<String>,
    /// Rewrite only for this rule or family
    #[arg(long, value_name = "ID")]
    rule: Vec<String>,
    /// Leave out the rewrites whose status is REVIEW
    #[arg(long)]
    strict: bool,
    /// How many tells to rewrite; each tier includes those before it
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
    /// Ask the judge again instead of using cached answers
    #[arg(long)]
    fresh: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let input = Input::named(&args.file);
    let (file, analysis) =
        input.open(&Resolver::new(Overrides { tier: args.tier, ..overrides }))?;
    ensure!(file.is_some() || !args.write, "--write needs a file, not standard input");
    for rule in &args.rule {
        ensure!(
            analysis.settings().knows(rule),
            "“{rule}” is no rule. {}",
            catalog::suggestion(rule)
        );
    }
    let old = &analysis.document.text;
    let selection = args.lines.as_deref().map(|range| line_range(old, range)).transpose()?;
    let judge = required_judge()?.for_job(cache_use(args.fresh));
    let path = file.as_ref().map(|file| Resolver::absolute(&file.path));
    let spinner = Spinner::start();
    spinner.say("Rewriting");
    let script = DraftFile { analysis: &analysis, path: path.as_deref() };
    let (results, left_over) = block_on(propose(script, selection, &args.rule, &judge))?;
    drop(spinner);

    let proposals = results.iter().filter_map(|it| it.result.as_ref().ok());
    let taken: Vec<&Proposal> =
        proposals.filter(|it| !args.strict || it.status() == Status::Pass).collect();
    let new = combined(&analysis, &taken)?;
    let is_written = args.write && new != *old;
    if let Some(file) = file.filter(|_| is_written) {
        file.replace(&new)?;
    }
    let (index, diff) = (LineIndex::new(old), output::diff(&input.name(), old, &new));
    if args.format == Format::Json {
        output::print_json(&json!({
            "version": 1,
            "path": input.name(),
            "written": is_written,
            "diff": diff,
            "rewrites": Vec::from_iter(results.iter().map(|it| it.entry(&index))),
            "left_over": left_over,
            "judge": judge.name(),
            "usage": judge.usage(),
        }))?;
    } else {
        output::print(&output::colored_diff(&diff))?;
        results.iter().for_each(|it| output::print_note(&outcome(it, &input.name(), &index)));
        output::print_note(&summary(taken.len(), results.len() + left_over, is_written));
    }
    let exit = |it: &Rewritten| match &it.result {
        Ok(proposal) if args.strict && proposal.status() != Status::Pass => Exit::Failed,
        Ok(_) => Exit::Passed,
        Err(Refusal::Failed(_)) => Exit::Failed,
        Err(Refusal::Declined(_) | Refusal::NotJudged(_)) => Exit::Unable,
    };
    Ok(results.iter().map(exit).max().unwrap_or(Exit::Passed))
}

async fn propose(
    script: DraftFile<'_>,
    selection: Option<Span>,
    rules: &[String],
    judge: &Judge,
) -> (Vec<Rewritten>, usize) {
    if let Some(span) = selection {
        let result = rewrite(script, Target::Selection(span), judge).await;
        return (vec![Rewritten { rule: None, span, result }], 0);
    }
    // The judged gates' notes are known if this very text has been audited.
    let notes = recall(script, judge).await.map(|it| it.notes(script.analysis)).unwrap_or_default();
    let is_wanted = |it: &Finding| match rules {
        // A conflict is the writer's own word, and Gate 0 would replace the whole script.
        [] => {
            it.severity < Severity::Hint
                && !it.rule.is(RuleId::VOICE_CONFLICT)
                && it.rule.gate() != Some(Gate::Depth)
        }
        rules => rules.iter().any(|selector| it.rule.is_named(selector)),
    };
    let findings: Vec<Finding> =
        script.analysis.findings.iter().cloned().chain(notes).filter(is_wanted).collect();
    rewrite_each(script, &findings, MOST_PASSAGES, judge).await
}

/// The text with all the proposals. Each was verified alone, but two may each have dropped a fact
/// that the other still had.
fn combined(analysis: &Analysis, proposals: &[&Proposal]) -> Result<String> {
    // Two sentences that are cut may both claim the space between them.
    let mut end = 0;
    let edit = |it: &&Proposal| {
        let start = it.span.start.max(std::mem::replace(&mut end, it.span.end));
        Edit::replace(Span::new(start, it.span.end), &it.after)
    };
    let edits: Vec<Edit> = proposals.iter().map(edit).collect();
    let text = apply_edits(&analysis.document.text, &edits);
    let flagged =
        proposals.iter().filter(|it| it.status() == Status::Review).map(|it| it.span).collect();
    let scope = Scope { flagged, allowed_subjects: vec![Subject::Frontmatter], ..Scope::default() };
    let report = verify(analysis, &analysis.analyzer().analyze(text.clone()), &scope);
    let losses: Vec<&str> = report
        .errors
        .iter()
        .filter(|it| it.change == Change::Lost)
        .map(|it| &*it.message)
        .collect();
    ensure!(
        losses.is_empty(),
        "together the rewrites lose a fact, so none was made; take them one at a time with --lines. {}",
        losses.join(" ")
    );
    Ok(text)
}

fn line_range(text: &str, range: &str) -> Result<Span> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let line = |number: &str| lines(text).nth(number.trim().parse::<usize>().ok()?.checked_sub(1)?);
    let span = line(first).zip(line(last)).map(|(first, last)| Span::new(first.start, last.end));
    span.filter(|it| !it.is_empty()).with_context(|| {
        format!(
            "--lines {range} is not a range within the file's {}",
            count(lines(text).count(), "line")
        )
    })
}

fn outcome(rewritten: &Rewritten, name: &str, index: &LineIndex) -> String {
    let place = format!("{name}:{}", index.locate(rewritten.span.start).line);
    match &rewritten.result {
        Ok(it) => {
            let warnings: String =
                it.warnings.iter().map(|warning| format!("\n  {warning}")).collect();
            format!("{place}: {}. {}{warnings}", it.status().name(), it.title)
        }
        Err(refusal) => format!("{place}: left as it is. {refusal}"),
    }
}

fn summary(taken: usize, of: usize, is_written: bool) -> String {
    let share = format!("{taken} of {}", count(of, "passage"));
    match (of, taken) {
        (0, _) => {
            "Nothing is flagged that a rewrite could mend. --lines rewrites any passage.".to_owned()
        }
        (_, 0) => "Nothing was changed.".to_owned(),
        _ if is_written => format!("Rewrote {share}."),
        _ => format!("Would rewrite {share}. --write does it."),
    }
}

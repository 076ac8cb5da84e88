use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::inputs::Input;
use super::{Exit, Format, block_on, output, required_judge};
use crate::analysis::Analysis;
use crate::judge::NotJudged;
use crate::operations::meaning;
use crate::preserve::{Comparison, Difference, Scope, Status, Subject, verify};
use crate::project::file::{TextFile, read_stdin};
use crate::project::{Overrides, Resolver};
use crate::text::{LineIndex, Span, excerpt};

#[derive(clap::Args)]
pub struct Args {
    /// The earlier version; `-` is standard input
    before: PathBuf,
    /// The later version
    after: PathBuf,
    /// Something that was meant to change, which makes it REVIEW instead of FAIL: its words, or one
    /// of number, date, name, quotation, code, address, table-cell, frontmatter, heading
    #[arg(long, value_name = "TEXT|KIND")]
    allow: Vec<String>,
    /// Add the judge's review of meaning
    #[arg(long)]
    semantic: bool,
    /// Have that review cover how people are represented, too
    #[arg(long, requires = "semantic")]
    representation: bool,
    /// Exit with 1 on REVIEW as well
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let inputs = [&args.before, &args.after].map(|path| Input::named(path));
    ensure!(
        !matches!(inputs, [Input::Stdin, Input::Stdin]),
        "only one version can be standard input"
    );
    let resolver = Resolver::new(overrides);
    // Both are read under the later one's settings, as the earlier is often a temporary copy.
    let (_, after) = inputs[1].open(&resolver)?;
    let earlier = match &inputs[0] {
        Input::Stdin => read_stdin()?,
        _ => TextFile::read(&args.before)?.text,
    };
    let before = after.analyzer().analyze(earlier);
    before.ensure_checked()?;
    let report = verify(&before, &after, &scope(&args.allow, [&before, &after])?);
    ensure!(!report.is_refused, "{}", report.summary());
    let review = args.semantic.then(|| model_review(&before, &after, args.representation));
    let reviewed = review.as_ref().and_then(|it| it.as_ref().ok());
    let status = report.status().max(reviewed.map_or(Status::Pass, Comparison::status));

    let texts = [&before, &after].map(|it| it.document.text.as_str());
    if args.format == Format::Json {
        let mut json = json!({"version": 1, "status": status});
        json["errors"] = differences(&report.errors, texts);
        json["warnings"] = differences(&report.warnings, texts);
        json["unlisted"] = json!(report.unlisted);
        json["executed"] = json!(["facts", "structure", "stance", "signatures", "tells", "length"]);
        let asked = [("meaning", true), ("representation", args.representation)];
        json["model_only"] =
            asked.iter().filter(|it| it.1 && reviewed.is_some()).map(|it| it.0).collect();
        json["semantic"] = match &review {
            None => Value::Null,
            Some(Err(cause)) => json!({"status": null, "not_judged": cause.0}),
            Some(Ok(review)) => json!({
                "status": review.status(),
                "errors": differences(&review.errors, texts),
                "warnings": differences(&review.warnings, texts),
            }),
        };
        output::print_json(&json)?;
    } else {
        let shown = |report: &Comparison| {
            output::snippets::render(&inputs[1].name(), texts[1], &report.findings())
        };
        output::print(&format!("{}{} (executed).\n", shown(&report), report.summary()))?;
        output::print(&match &review {
            None => "Meaning was not reviewed: `--semantic` asks your judge.\n".to_owned(),
            Some(Err(cause)) => format!("Meaning was not judged: {cause}\n"),
            Some(Ok(review)) => {
                format!("\n{}Meaning: {} (model only).\n", shown(review), review.status().name())
            }
        })?;
    }
    Ok(match status {
        _ if matches!(review, Some(Err(_))) => Exit::Unable,
        Status::Fail => Exit::Failed,
        Status::Review if args.strict => Exit::Failed,
        Status::Review | Status::Pass => Exit::Passed,
    })
}

fn scope(allowed: &[String], versions: [&Analysis; 2]) -> Result<Scope> {
    let mut scope = Scope::default();
    for text in allowed {
        let kind = if matches!(text.as_str(), "url" | "path") { "address" } else { text };
        match serde_json::from_value::<Subject>(kind.into()).ok().filter(|it| it.is_fact()) {
            Some(subject) => scope.allowed_subjects.push(subject),
            None => {
                let is_there =
                    !text.is_empty() && versions.iter().any(|it| it.document.text.contains(text));
                ensure!(
                    is_there,
                    "--allow “{}” is in neither version, and is no kind of fact",
                    excerpt(text, 60)
                );
                scope.allowed_texts.push(text.clone());
            }
        }
    }
    Ok(scope)
}

fn model_review(
    before: &Analysis,
    after: &Analysis,
    of_representation: bool,
) -> Result<Comparison, NotJudged> {
    let review = || {
        let judge = required_judge()?;
        block_on(meaning::review(&judge, &before.document, &after.document, of_representation))
    };
    review().map_err(|error| NotJudged(format!("{error:#}")))?
}

fn differences(list: &[Difference], texts: [&str; 2]) -> Value {
    let indices = texts.map(LineIndex::new);
    let place = |side: usize, span: Span| {
        let (start, end) = (indices[side].locate(span.start), indices[side].locate(span.end));
        json!({"text": excerpt(&texts[side][span], 400), "start": start, "end": end})
    };
    let difference = |it: &Difference| {
        json!({
            "rule": it.rule_id(),
            "kind": it.subject,
            "change": it.change,
            "message": it.message,
            "before": place(0, it.before),
            "after": place(1, it.after),
        })
    };
    list.iter().map(difference).collect()
}

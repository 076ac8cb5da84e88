use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{Exit, Format, output};
use crate::project::{Overrides, Resolver};
use crate::rules::{Rule, catalog};

#[derive(clap::Args)]
pub struct Args {
    /// A rule such as gate1/banned-word, or a group such as gate9
    id: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let setup = Resolver::new(overrides).for_file(Path::new("-"))?;
    let own = setup.settings.own.patterns.iter().map(|own| &own.rule);
    let mut rules: Vec<&Rule> = catalog::all().iter().chain(own).map(|rule| &**rule).collect();
    rules.sort_by_key(|rule| rule.reading_order());
    if let Some(id) = &args.id {
        rules.retain(|rule| rule.is_named(id));
        ensure!(!rules.is_empty(), "“{id}” is no rule. {}", catalog::suggestion(id));
    }
    match (args.format, &rules[..]) {
        (Format::Json, _) => {
            output::print_json(
                &json!({"version": 1, "rules": rules.iter().map(|it| describe(it)).collect::<Vec<_>>()}),
            )?;
        }
        (Format::Text, [rule]) => output::print(&explain(rule))?,
        (Format::Text, _) => {
            let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
            let line =
                |rule: &&Rule| format!("{:width$}  {:9}  {}\n", rule.id, rule.level(), rule.title);
            output::print(&rules.iter().map(line).collect::<String>())?;
        }
    }
    Ok(Exit::Passed)
}

fn explain(rule: &Rule) -> String {
    let Rule { id, title, why, advice, .. } = rule;
    let mut text = format!(
        "{id} ({}): {title}\n\nWhy it matters: {why}\nWhat to do: {advice}\n",
        rule.level()
    );
    for (heading, examples) in [("Flagged", &rule.flagged), ("Allowed", &rule.allowed)] {
        if !examples.is_empty() {
            text += &format!("\n{heading}:\n");
            text.extend(
                examples.iter().map(|example| format!("  {}\n", example.replace('\n', "\n  "))),
            );
        }
    }
    text
}

fn describe(rule: &Rule) -> Value {
    json!({
        "id": rule.id, "title": rule.title, "severity": rule.default_severity(), "tier": rule.tier,
        "why": rule.why, "advice": rule.advice, "flagged": rule.flagged, "allowed": rule.allowed,
    })
}

//! Gate 5: the pillar that a script seems to belong to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::attempt::{self, Rejection, Task};
use super::proposal::{Anchor, Proposal, Refusal};
use crate::analysis::{Analysis, Standing};
use crate::document::Draft;
use crate::fixes::set_value;
use crate::judge::{Judge, Question, Schema, fenced};
use crate::operations::audit::gates::Background;
use crate::preserve::{Scope, Subject, verify};
use crate::rules::Gate;
use crate::text::{apply_edits, plain};

const KEY: &str = "pillar_primary";

pub async fn suggest(
    analysis: &Analysis,
    background: &Background,
    judge: &Judge,
) -> Result<Proposal, Refusal> {
    if set_value(&analysis.document, KEY, "1").is_none() {
        return Err(Refusal::Declined(format!(
            "The frontmatter is laid out so that `{KEY}` has to be set by hand."
        )));
    }
    let draft = Draft::new(&analysis.document);
    let (proposal, was_repaired) =
        attempt::run(&Choice { analysis, background, draft }, judge).await?;
    Ok(Proposal { was_repaired, ..proposal })
}

struct Choice<'a> {
    analysis: &'a Analysis,
    background: &'a Background,
    draft: Draft<'a>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Answer {
    evidence: String,
    reason: String,
    pillar: i64,
}

/// The pillars, one a line, for a prompt.
pub fn list(settings: &crate::settings::Settings) -> String {
    let labels = (1..=settings.brand.pillars.len()).map(|it| settings.brand.pillar_label(it));
    fenced("pillars", &labels.collect::<Vec<_>>().join("\n"))
}

impl Task for Choice<'_> {
    type Answer = Answer;
    type Output = Proposal;

    fn question(&self) -> Question {
        let reflection =
            self.background.reflection.iter().map(|it| fenced("reflection", &it.thought));
        Question {
            name: "pillar",
            instructions: [
                include_str!("prompts/pillar.txt"),
                &self.background.brand,
                &list(self.analysis.settings()),
            ]
            .join("\n"),
            material: reflection.chain([fenced("draft", self.draft.text())]).collect(),
            schema: Schema::of::<Answer>(),
        }
    }

    async fn examine(&self, answer: &Answer) -> Result<Proposal, Rejection> {
        let document = &self.analysis.document;
        self.draft
            .find(&answer.evidence)
            .map_err(|cause| Rejection::because(format!("No evidence: {cause}.")))?;
        let new = answer.pillar.to_string();
        let no_pillar = || Rejection::because(format!("{new} is none of the pillars."));
        let edit = set_value(document, KEY, &new).ok_or_else(no_pillar)?;
        let after = self
            .analysis
            .analyzer()
            .analyze(apply_edits(&document.text, std::slice::from_ref(&edit)));
        if !Standing::of(&after).gate(Gate::Pillar).objections.is_empty() {
            return Err(no_pillar());
        }
        let scope = Scope { allowed_subjects: vec![Subject::Frontmatter], ..Scope::default() };
        Rejection::unless_empty(
            verify(self.analysis, &after, &scope).errors.into_iter().map(|it| it.message).collect(),
        )?;
        let label = self.analysis.settings().brand.pillar_label(answer.pillar as usize);
        Ok(Proposal {
            title: format!("Set {label}"),
            span: edit.span,
            before: document.text[edit.span].to_owned(),
            after: edit.text,
            warnings: vec![format!(
                "The pillar is the model's guess. {}",
                plain::line(&answer.reason)
            )],
            remaining: Vec::new(),
            was_repaired: false,
            voice: None,
            anchor: Anchor::Value {
                key: KEY,
                old: document.value(KEY).and_then(|it| it.text()).map(str::to_owned),
                new,
            },
        })
    }
}

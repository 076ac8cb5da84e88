//! A new post or script from a brief, which is the only source of its facts.

mod answer;

use std::path::Path;
use std::sync::Arc;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::answer::{Answer, FEWEST_SECONDS};
use super::assignment::flag_line;
use super::attempt::{self, Rejection, Task};
use super::warnings::Warnings;
use super::{Refusal, instructions, pillar};
use crate::analysis::{Analysis, Setup, analyze};
use crate::document::{Document, ParseOptions};
use crate::judge::{Judge, Question, Schema, Usage, fenced};
use crate::operations::audit::gates::{Background, applies, judge_gate};
use crate::operations::meaning::{self, Brief};
use crate::operations::verify::Repair;
use crate::preserve::{Status, inventions};
use crate::rules::{Finding, Gate, Severity};
use crate::text::{count, excerpt, line_ending, without_asides};
use crate::voice::VoiceMatch;

const MOST_BYTES: usize = 256 * 1024;
/// In percent: how far a draft may miss the length that its brief asks for.
const LENGTH_TOLERANCE: i64 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Post,
    Script,
}

#[derive(Debug)]
pub struct NewDraft {
    /// The whole document, with the brief's line ends.
    pub text: String,
    pub form: Form,
    /// Plain lines. With any, the status is REVIEW.
    pub warnings: Vec<String>,
    pub voice_match: Option<VoiceMatch>,
    pub was_repaired: bool,
    /// Those of the warnings that the model could mend: its length, and the judged gates.
    shortfalls: Vec<String>,
}

/// A draft, or why it was refused, as programs get it.
#[derive(Serialize, JsonSchema)]
pub struct DraftReport {
    version: u32,
    status: Status,
    form: Option<Form>,
    text: Option<String>,
    errors: Vec<String>,
    warnings: Vec<String>,
    voice_match: Option<VoiceMatch>,
    repair: Repair,
    judge: String,
    usage: Usage,
}

/// With no `form`, the brief decides. A source's `file` is looked for from `path`, the brief's.
pub async fn draft(
    brief: &str,
    path: Option<&Path>,
    form: Option<Form>,
    setup: &Arc<Setup>,
    judge: &Judge,
) -> Result<NewDraft, Refusal> {
    let decline = |reason: &str| Err(Refusal::Declined(reason.to_owned()));
    if brief.trim().is_empty() {
        return decline(
            "The brief is empty. Write down what the draft should say, with its facts.",
        );
    }
    if brief.len() > MOST_BYTES {
        return decline("The brief is larger than the limit of 256 KB.");
    }
    let commission = Commission {
        brief: Document::parse(brief, ParseOptions::default()),
        facts: as_plain_text(brief),
        background: Background::of_brand(setup)?,
        path,
        form,
        setup,
        judge,
    };
    let (new, was_repaired) = attempt::run(&commission, judge).await?;
    Ok(NewDraft { was_repaired, ..new })
}

/// The brief as prose, so that its frontmatter and anything that looks like a direction count too.
fn as_plain_text(brief: &str) -> Document {
    Document::parse(
        format!("---\nvoicegate: prose\n---\n\nbrief\n\n{brief}"),
        ParseOptions::default(),
    )
}

impl NewDraft {
    pub fn status(&self) -> Status {
        if self.warnings.is_empty() { Status::Pass } else { Status::Review }
    }
}

impl DraftReport {
    /// `result` is the draft, or what was still wrong after the repair.
    pub fn new(result: Result<&NewDraft, &[String]>, judge: &Judge) -> DraftReport {
        let new = result.ok();
        let status = new.map_or(Status::Fail, NewDraft::status);
        DraftReport {
            version: 1,
            status,
            form: new.map(|it| it.form),
            text: new.map(|it| it.text.clone()),
            errors: result.err().unwrap_or_default().to_vec(),
            warnings: new.map(|it| it.warnings.clone()).unwrap_or_default(),
            voice_match: new.and_then(|it| it.voice_match.clone()),
            repair: Repair::new(status, new.is_none_or(|it| it.was_repaired)),
            judge: judge.name(),
            usage: judge.usage(),
        }
    }
}

struct Commission<'a> {
    brief: Document,
    /// The brief with nothing left out.
    facts: Document,
    path: Option<&'a Path>,
    form: Option<Form>,
    setup: &'a Arc<Setup>,
    background: Background,
    judge: &'a Judge,
}

impl Task for Commission<'_> {
    type Answer = Answer;
    type Output = NewDraft;

    fn question(&self) -> Question {
        let forms = [(Form::Post, "post"), (Form::Script, "script")];
        let forms = forms.into_iter().filter(|it| self.form.is_none_or(|form| form == it.0));
        let pace = self.setup.settings.words_per_minute;
        let mut task = include_str!("../prompts/draft.txt").to_owned();
        if self.form != Some(Form::Post) {
            task += &format!("\nThe writer speaks {pace} words a minute. ");
            task += include_str!("../prompts/script.txt");
            task += include_str!("../prompts/gates.txt");
            task += &pillar::list(&self.setup.settings);
        }
        Question {
            name: "draft",
            instructions: instructions(self.setup, &self.background.brand, &task),
            material: fenced("brief", &without_asides(&self.brief.text)),
            schema: Schema::of::<Answer>().choices("form", forms.map(|it| it.1)),
        }
    }

    async fn examine(&self, answer: &Answer) -> Result<NewDraft, Rejection> {
        let text = answer.document(&self.brief).replace('\n', line_ending(&self.brief.text));
        let analysis = analyze(text, self.setup, self.path.filter(|_| answer.form == Form::Script));
        let document = &analysis.document;
        let mut warnings = self.check(answer, &analysis)?;
        let brief = Brief { is_new_draft: true, ..Brief::default() };
        let meaning = meaning::review(self.judge, &self.facts, document, &brief).await?;
        Rejection::unless_empty(meaning.errors.into_iter().map(|it| it.message).collect())?;
        meaning.warnings.into_iter().for_each(|it| warnings.add(it));
        let mut warnings = warnings.into_lines();

        let mut shortfalls = Vec::from_iter(self.length_missed(answer, document));
        if answer.form == Form::Script {
            self.judge_gates(&analysis, &mut shortfalls, &mut warnings).await;
        }
        warnings.extend(shortfalls.iter().cloned());
        if self.setup.profile.is_none() {
            warnings.push(
                "There is no voice profile, so only the brief showed how you sound.".to_owned(),
            );
        }
        Ok(NewDraft {
            text: document.text.clone(),
            form: answer.form,
            warnings,
            voice_match: analysis.voice_match(),
            was_repaired: false,
            shortfalls,
        })
    }

    fn shortfalls(&self, draft: &NewDraft) -> Vec<String> {
        draft.shortfalls.clone()
    }
}

impl Commission<'_> {
    /// All that code can check. It gives the warnings.
    fn check(&self, answer: &Answer, analysis: &Analysis) -> Result<Warnings, Rejection> {
        let document = &analysis.document;
        if document.words() == 0 {
            return Err(Rejection::because("The draft has no words."));
        }
        let (mut objections, mut warnings) =
            (answer.foreign_sources(&self.brief), Warnings::default());
        for invention in inventions(&self.facts, document) {
            let message = format!("{} The brief does not have it.", invention.message);
            if invention.is_certain {
                objections.push(message);
            } else {
                warnings.add(invention.saying(&message));
            }
        }
        // A comment could switch the checks off, and frontmatter is written here.
        if !document.comments.is_empty()
            || answer.form == Form::Post && document.frontmatter.is_some()
        {
            objections.push("The draft has comments or frontmatter of its own.".to_owned());
        }
        let mut misquotes = Vec::new();
        for finding in &analysis.findings {
            let in_full =
                || format!("“{}”: {}", excerpt(&document.text[finding.span], 80), finding.message);
            match finding.severity {
                Severity::Error if finding.draws_on_library() => misquotes.push(in_full()),
                Severity::Warning if finding.draws_on_library() => warnings.note(in_full()),
                Severity::Error => objections.push(flag_line(finding, document)),
                Severity::Warning => warnings.note(flag_line(finding, document)),
                Severity::Info | Severity::Hint => {}
            }
        }
        Rejection::unless_empty(objections)?;
        // The draft has copied its quotes from the brief, so it is the brief that is wrong.
        if misquotes.is_empty() { Ok(warnings) } else { Err(Rejection::Final(misquotes)) }
    }

    fn length_missed(&self, answer: &Answer, document: &Document) -> Option<String> {
        let pace = i64::from(self.setup.settings.words_per_minute);
        let wanted = match answer.seconds_wanted {
            seconds @ FEWEST_SECONDS..=86_400 if answer.form == Form::Script => seconds * pace / 60,
            _ => Some(answer.words_wanted).filter(|it| (10..1_000_000).contains(it))?,
        };
        let words = document.words();
        ((words as i64 - wanted).abs() * 100 > wanted * LENGTH_TOLERANCE).then(|| {
            format!(
                "The draft has {}, and the brief asks for about {wanted}.",
                count(words, "word")
            )
        })
    }

    async fn judge_gates(
        &self,
        analysis: &Analysis,
        faults: &mut Vec<String>,
        warnings: &mut Vec<String>,
    ) {
        let document = &analysis.document;
        // A reflection beside the brief is no part of it, so the facts are held to the canon alone.
        let is_asked = |&gate: &Gate| match gate {
            Gate::Facts => !self.background.notes.is_empty(),
            _ => applies(gate, analysis),
        };
        let gates: Vec<Gate> = Gate::JUDGED.into_iter().filter(is_asked).collect();
        let judge = |&gate| judge_gate(gate, document, &self.background, self.judge);
        for (gate, verdict) in gates.iter().zip(join_all(gates.iter().map(judge)).await) {
            match verdict {
                Err(cause) => warnings.push(format!("{gate} was not judged: {cause}")),
                Ok(verdict) => {
                    for fault in verdict.faults {
                        if !analysis.sifted(Finding::new(fault.rule, fault.span, "")).1 {
                            let words = excerpt(&document.text[fault.span], 60);
                            faults.push(format!(
                                "{gate}, at “{words}”: {} {}",
                                fault.reason, fault.advice
                            ));
                        }
                    }
                }
            }
        }
    }
}

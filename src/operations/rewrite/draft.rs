//! A new post or script from a brief, which is the only source of its facts.

use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::attempt::{self, Rejection, Task};
use super::{Refusal, instructions, pillar};
use crate::analysis::{Setup, analyze};
use crate::document::{Document, ParseOptions};
use crate::judge::{Judge, Question, Schema, fenced};
use crate::preserve::{Status, inventions};
use crate::rules::{Finding, Severity};
use crate::text::{excerpt, line_ending, plain};
use crate::voice::VoiceMatch;

const MOST_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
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
}

/// With no `form`, the brief decides.
pub async fn draft(
    brief: &str,
    form: Option<Form>,
    setup: &Arc<Setup>,
    judge: &Judge,
) -> Result<NewDraft, Refusal> {
    let reason = match brief.trim().len() {
        0 => "The brief is empty. Write down what the draft should say, with its facts.",
        1..=MOST_BYTES => return attempt::run(&Commission { brief, form, setup }, judge).await,
        _ => "The brief is larger than the limit of 256 KB.",
    };
    Err(Refusal::Declined(reason.to_owned()))
}

impl NewDraft {
    pub fn status(&self) -> Status {
        if self.warnings.is_empty() { Status::Pass } else { Status::Review }
    }
}

struct Commission<'a> {
    brief: &'a str,
    form: Option<Form>,
    setup: &'a Arc<Setup>,
}

#[derive(Deserialize, Serialize)]
struct Answer {
    form: Form,
    pillar_primary: i64,
    sources: Vec<Source>,
    parts: Vec<String>,
}

#[derive(Deserialize, Serialize)]
struct Source {
    speaker: String,
    text_excerpt: String,
}

impl Task for Commission<'_> {
    type Answer = Answer;
    type Output = NewDraft;

    fn question(&self) -> Question {
        let forms = [(Form::Post, "post"), (Form::Script, "script")];
        let forms = forms.into_iter().filter(|it| self.form.is_none_or(|form| form == it.0));
        let source = Schema::object([("speaker", Schema::Text), ("text_excerpt", Schema::Text)]);
        let task = [
            include_str!("prompts/draft.txt"),
            include_str!("prompts/script.txt"),
            &pillar::list(&self.setup.settings),
        ];
        Question {
            name: "draft",
            instructions: instructions(self.setup, "", &task.join("\n")),
            material: fenced("brief", self.brief),
            schema: Schema::object([
                ("form", Schema::one_of(forms.map(|it| it.1))),
                ("pillar_primary", Schema::Integer),
                ("sources", Schema::list(source)),
                ("parts", Schema::list(Schema::Text)),
            ]),
        }
    }

    async fn examine(&self, answer: &Answer) -> Result<NewDraft, Rejection> {
        let text = answer.document().replace('\n', line_ending(self.brief));
        let analysis = analyze(text, self.setup, None);
        let document = &analysis.document;
        if document.words() == 0 {
            return Err(Rejection::because("The draft has no words."));
        }
        // Below a first line, a brief's frontmatter is read as text, and its facts count too.
        let brief = Document::parse(format!("brief\n\n{}", self.brief), ParseOptions::default());
        let invented = inventions(&brief, document).into_iter();
        let mut objections: Vec<String> =
            invented.map(|it| format!("{} The brief does not have it.", it.message)).collect();
        objections.extend(answer.foreign_sources(&brief));
        // A comment could switch the checks off, and frontmatter is written here.
        if !document.comments.is_empty()
            || answer.form == Form::Post && document.frontmatter.is_some()
        {
            objections.push("The draft has comments or frontmatter of its own.".to_owned());
        }
        let lines = |severity: Severity| {
            let line = |it: &Finding| {
                format!("“{}”: {}", excerpt(&document.text[it.span], 60), it.message)
            };
            analysis.findings.iter().filter(move |it| it.severity == severity).map(line)
        };
        objections.extend(lines(Severity::Error));
        Rejection::unless_empty(objections)?;
        let mut warnings: Vec<String> = lines(Severity::Warning).collect();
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
        })
    }
}

impl Answer {
    fn document(&self) -> String {
        let parts = self
            .parts
            .iter()
            .map(|it| plain::lines(it).trim().to_owned())
            .filter(|it| !it.is_empty());
        if self.form == Form::Post {
            return parts.collect::<Vec<_>>().join("\n\n") + "\n";
        }
        let mut text = format!("---\npillar_primary: {}\n", self.pillar_primary);
        text += if self.sources.is_empty() { "" } else { "sources:\n" };
        for source in &self.sources {
            let [speaker, words] = [&source.speaker, &source.text_excerpt]
                .map(|it| serde_json::Value::from(plain::lines(it)));
            let _ = write!(text, "  - speaker: {speaker}\n    text_excerpt: {words}\n");
        }
        text += "---\n";
        for (index, beat) in parts.enumerate() {
            let _ = write!(text, "\n## Beat {}\n\n{beat}\n", index + 1);
        }
        text
    }

    fn foreign_sources(&self, brief: &Document) -> Vec<String> {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let prose: Vec<&str> = brief.blocks.iter().map(|it| it.text.as_str()).collect();
        let known = [one_line(&brief.text), prose.join(" ")];
        let sources = self.sources.iter().filter(|_| self.form == Form::Script);
        sources
            .flat_map(|it| [&it.speaker, &it.text_excerpt])
            .filter(|it| !known.iter().any(|brief| brief.contains(&one_line(it))))
            .map(|it| format!("“{}” is not in the brief word for word.", plain::shortened(it, 80)))
            .collect()
    }
}

//! The judged gates. Each asks its question, finds the answer's quotes and computes the verdict.

mod background;
mod bait;
mod depth;
mod facts;
mod stake;
mod style;
mod tools;
mod two_beat;

pub use self::background::{Background, Notes};
use crate::analysis::{Analysis, script_keys};
use crate::document::{Document, Draft};
use crate::judge::{Judge, NotJudged, Question, Schema, fenced};
use crate::language::lexicon::replies::NOTHING;
use crate::rules::{Gate, RuleId};
use crate::text::{Span, plain};

/// What a judge made of one gate. It passes if there are no faults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GateVerdict {
    pub faults: Vec<Fault>,
    /// The passages that speak for the script.
    pub evidence: Vec<Evidence>,
}

/// Its texts are plain lines, and may hold the model's words.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub rule: RuleId,
    pub span: Span,
    /// False for something absent, which is marked where it belongs.
    pub is_quoted: bool,
    pub reason: String,
    pub advice: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub span: Span,
    /// A plain line.
    pub shows: String,
}

/// Judges one gate on any text, such as a redraft that exists only in memory.
pub async fn judge_gate(
    gate: Gate,
    document: &Document,
    background: &Background,
    judge: &Judge,
) -> Result<GateVerdict, NotJudged> {
    GateJudge { judge, draft: &Draft::new(document), background }.judge(gate).await
}

/// One script before one judge.
#[derive(Clone, Copy)]
pub struct GateJudge<'a> {
    pub judge: &'a Judge,
    pub draft: &'a Draft<'a>,
    pub background: &'a Background,
}

impl GateJudge<'_> {
    /// Judges one gate, whether or not its condition holds.
    pub async fn judge(self, gate: Gate) -> Result<GateVerdict, NotJudged> {
        if self.draft.text().is_empty() {
            return Err(NotJudged("the script has no words for the audience yet".into()));
        }
        match gate {
            Gate::Depth => depth::judge(self).await,
            Gate::TwoBeat => two_beat::judge(self).await,
            Gate::Tools => tools::judge(self).await,
            Gate::Bait => bait::judge(self).await,
            Gate::Stake => stake::judge(self).await,
            Gate::Style => style::judge(self).await,
            Gate::Facts => facts::judge(self).await,
            _ => Err(NotJudged(format!("{gate} needs no judge"))),
        }
    }

    /// What all gates share comes first, and the draft last. `notes` is a tag and its text.
    fn question(
        self,
        name: &'static str,
        brief: &str,
        notes: Option<(&str, &str)>,
        schema: Schema,
    ) -> Question {
        let common = include_str!("prompts/common.txt");
        let instructions = format!("{common}\n{}{brief}", self.background.brand);
        let notes = notes.map(|(tag, text)| fenced(tag, text) + "\n").unwrap_or_default();
        Question {
            name,
            instructions,
            material: notes + &fenced("draft", self.draft.text()),
            schema,
        }
    }

    fn original_thought(&self) -> Option<(&str, &str)> {
        self.background.thought().map(|thought| ("reflection", thought))
    }

    fn document(&self) -> &Document {
        self.draft.document
    }

    /// The places of the quotes that are the writer's own words. Each quote has to be found.
    fn own_quotes(self, field: &str, quotes: &[String]) -> Result<Vec<Span>, String> {
        let mut spans = Vec::new();
        for quote in quotes {
            spans.extend(self.optional_quote(field, quote)?);
        }
        spans.sort_unstable();
        spans.dedup();
        Ok(spans)
    }

    /// Like [`GateJudge::own_quotes`], for a field that may be left empty.
    fn optional_quote(self, field: &str, quote: &str) -> Result<Option<Span>, String> {
        let word = quote.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        if word.is_empty() || NOTHING.contains(&word) {
            return Ok(None);
        }
        let place = self.draft.find(quote).map_err(in_field(field))?;
        Ok(place.is_own.then_some(place.span))
    }

    /// The passage behind a sub-check. One that holds needs the writer's own words to show it.
    fn support(self, field: &str, quote: &str, holds: bool) -> Result<Option<Span>, String> {
        match self.optional_quote(field, quote)? {
            None if holds => Err(format!("`{field}` does not quote the writer's own words")),
            span => Ok(span),
        }
    }

    /// Where the script begins: its first beat's label, or its first sentence.
    fn opening(self) -> Span {
        let document = self.document();
        let label = document.beats.first().map(|beat| beat.label);
        let sentence = || document.sentences().next().map(|sentence| sentence.span());
        label.or_else(sentence).unwrap_or_else(|| document.anchor())
    }

    /// The value of the key that switched a gate on, or else the opening.
    fn value_span(self, key: &str) -> Span {
        self.document().value(key).map_or_else(|| self.opening(), |node| node.span)
    }
}

impl GateVerdict {
    pub fn passes(&self) -> bool {
        self.faults.is_empty()
    }

    fn fault(&mut self, rule: RuleId, span: Span, reason: &str, advice: &str) {
        let (reason, advice) = (sentence(reason), sentence(advice));
        let fault = Fault { rule, span, is_quoted: true, reason, advice };
        if !self.faults.iter().any(|it| (it.rule, it.span) == (rule, span)) {
            self.faults.push(fault);
        }
    }

    fn lack(&mut self, rule: RuleId, belongs_at: Span, reason: &str, advice: &str) {
        let (reason, advice) = (sentence(reason), sentence(advice));
        self.faults.push(Fault { rule, span: belongs_at, is_quoted: false, reason, advice });
    }

    fn credit(&mut self, spans: impl IntoIterator<Item = Span>, shows: &str) {
        self.evidence
            .extend(spans.into_iter().map(|span| Evidence { span, shows: sentence(shows) }));
    }
}

/// Has an objection name the field that the model has to mend.
fn in_field(field: &str) -> impl Fn(String) -> String {
    move |objection| format!("in `{field}`, {objection}")
}

/// A plain line that ends in a stop, unless it is empty.
fn sentence(text: &str) -> String {
    let line = plain::line(text);
    if line.ends_with(char::is_alphanumeric) { line + "." } else { line }
}

/// The model's advice, or the gate's standing advice if it gave none.
fn advice_or<'a>(advice: &'a str, standing: &'a str) -> &'a str {
    if advice.trim().is_empty() { standing } else { advice }
}

/// Whether a gate's condition holds for the script. Most have none.
pub fn applies(gate: Gate, script: &Analysis) -> bool {
    match gate {
        Gate::Tools => script_keys::has_process_pillar(&script.document),
        Gate::Stake => script_keys::is_educational(&script.document),
        Gate::Facts => {
            let canon = &script.setup.canon;
            script.thought().is_some() || canon.fault.is_some() || canon.files().next().is_some()
        }
        _ => true,
    }
}

//! A whole draft in the writer's voice. A model may rebuild its paragraphs, so the result is verified
//! as a whole, and taken or left as a whole.

mod question;
mod sections;
mod shift;
#[cfg(test)]
mod tests;
mod untouched;
mod wrapping;

use self::sections::{Section, counters};
pub use self::shift::{VoiceMatches, VoiceShift};
use self::untouched::{Samples, damage};
use self::wrapping::Wrapping;
use super::assignment::{flag_line, is_fault};
use super::attempt::{self, Rejection, Task};
use super::batch::places;
use super::candidate::{is_new_error, is_on_own_speech};
use super::passage::MOST_BYTES;
use super::request::Answer;
use super::warnings::Warnings;
use super::{Proposal, Refusal};
use crate::analysis::Analysis;
use crate::document::{Document, Kind, Sentence};
use crate::judge::{Judge, Question};
use crate::operations::audit::gates::Background;
use crate::operations::meaning::{self, Brief};
use crate::preserve::{self, Change, Comparison, Difference, Scope, Subject};
use crate::rules::{Finding, Gate};
use crate::text::{Edit, Span, SpanSet, apply_edits, excerpt, plain, without_asides};

const NO_PROFILE: &str = "There is no voice profile for this draft, so nothing shows how you sound. \
    `voicegate profile build SAMPLE...` makes one from five to ten pieces that you wrote yourself, \
    and so does “Learn my voice” in an editor.";
const TOO_LONG: &str = "This is more than the limit of 24 KB, about 4,000 words, for one rewrite. \
    Take it a part at a time: with --lines, or in an editor with a selection.";
const NOTHING_OPEN: &str = "There is nothing to rewrite here: headings, quotes, code, scaffolding \
    and passages with voicegate switched off stay as they are.";
const FELL: &str = "The voice match fell: by that measure, this sounds less like you than it did.";

/// What of a draft is to be recast.
pub struct Recast<'a> {
    analysis: &'a Analysis,
    /// There is at least one.
    sections: Vec<Section>,
    wrapping: Wrapping,
    brand: String,
}

/// A [`Recast`] under way.
struct Recasting<'a> {
    recast: &'a Recast<'a>,
    judge: &'a Judge,
}

/// What can be offered, and what of its warnings the one repair could mend.
struct Offer {
    proposal: Proposal,
    shortfalls: Vec<String>,
}

impl<'a> Recast<'a> {
    /// The paragraphs that `part` overlaps, or all of them. What is declined needs no judge.
    pub fn of(analysis: &'a Analysis, part: Option<Span>) -> Result<Recast<'a>, Refusal> {
        let document = &analysis.document;
        let decline = |reason: &str| Err(Refusal::Declined(reason.to_owned()));
        if document.kind == Kind::Persona {
            return decline("This is a persona, not a draft.");
        }
        if analysis.setup.profile.is_none() {
            return decline(NO_PROFILE);
        }
        let within = part.unwrap_or(Span::new(document.body_start, document.text.len()));
        let blocks = document.blocks_at(within).iter().filter(|it| it.extent().overlaps(within));
        if blocks.flat_map(|it| document.counted(it)).map(Span::len).sum::<usize>() > MOST_BYTES {
            return decline(TOO_LONG);
        }
        let sections = Section::all(analysis, within);
        if sections.is_empty() {
            return decline(NOTHING_OPEN);
        }
        let brand = Background::of_brand(&analysis.setup)?.brand;
        Ok(Recast { analysis, sections, wrapping: Wrapping::of(document), brand })
    }

    pub fn span(&self) -> Span {
        let last = &self.sections[self.sections.len() - 1];
        Span::new(self.sections[0].span().start, last.span().end)
    }

    pub async fn run(&self, judge: &Judge) -> Result<Proposal, Refusal> {
        match attempt::run(&Recasting { recast: self, judge }, judge).await? {
            (Some(offer), was_repaired) => Ok(Proposal { was_repaired, ..offer.proposal }),
            (None, _) => Err(Refusal::Declined("The model found nothing to change.".to_owned())),
        }
    }

    /// What the rules flag in the sections.
    fn flags(&self) -> Vec<&Finding> {
        let spans: SpanSet = self.sections.iter().map(Section::span).collect();
        let findings = self.analysis.findings.iter();
        findings.filter(|it| is_fault(it) && spans.overlaps(it.span)).collect()
    }

    /// The flagged words, each with its sentence if it makes up a third of that.
    fn to_go(&self) -> Vec<Span> {
        let document = &self.analysis.document;
        let with_sentence = |flag: Span| match sentence_at(document, flag).map(|it| it.span()) {
            Some(sentence) if sentence.covers(flag) && flag.len() * 3 >= sentence.len() => sentence,
            _ => flag,
        };
        let on_words = self.flags().into_iter().filter(|it| preserve::is_on_words(it));
        on_words.map(|it| with_sentence(it.span)).collect()
    }

    /// One for each section.
    fn edits(&self, answer: &Answer) -> Result<Vec<Edit>, Rejection> {
        let (given, wanted) = (answer.passages.len(), self.sections.len());
        if given != wanted {
            let objection = format!("`passages` has {given} strings instead of {wanted}.");
            return Err(Rejection::because(objection));
        }
        if let Some(empty) = answer.passages.iter().position(|it| plain::line(it).is_empty()) {
            return Err(Rejection::because(format!("Passage {} is empty.", empty + 1)));
        }
        let texts = self.sections.iter().zip(&answer.passages);
        Ok(texts.map(|(it, new)| it.edit(&self.analysis.document, self.wrapping, new)).collect())
    }

    /// Takes out the differences that rebuilding a text is bound to cause.
    fn excuse(&self, found: &mut Comparison) {
        let before = &self.analysis.document;
        let counters = counters(before, &self.sections);
        let is_excused = |it: &Difference| match (it.subject, it.change) {
            (Subject::Number, Change::Lost) => counters.overlaps(it.before),
            // Each tell that is left is a shortfall already.
            (Subject::Tells, _) => true,
            _ => false,
        };
        found.errors.retain(|it| !is_excused(it));
        found.warnings.retain(|it| !is_excused(it) && !is_on_own_speech(it, before));
    }

    /// Adds to the errors what comes from the writer's samples, however unsure the rules were of it.
    fn find_leaks(&self, after: &Document, found: &mut Comparison) {
        let profile = self.analysis.setup.profile.as_ref();
        let samples = Samples::new(profile.and_then(|it| it.markers.as_deref()).unwrap_or(""));
        let is_leak = |it: &mut Difference| {
            it.change == Change::Invented
                && it.subject.is_fact()
                && samples.hold(&after.text[it.after])
        };
        found.errors.extend(found.warnings.extract_if(.., is_leak));
        if let Some(words) = samples.borrowed(&self.analysis.document.text, &after.text) {
            let message = format!("“{words}” is from the writer's samples, not from this draft.");
            let nowhere = Span::default();
            let leak = Difference::new(Subject::Claim, Change::Invented, nowhere, nowhere);
            found.errors.push(leak.saying(&message));
        }
    }
}

impl Task for Recasting<'_> {
    type Answer = Answer;
    /// There is none if the model left the draft as it is.
    type Output = Option<Offer>;

    fn question(&self) -> Question {
        self.recast.question()
    }

    async fn examine(&self, answer: &Answer) -> Result<Option<Offer>, Rejection> {
        let (recast, before) = (self.recast, self.recast.analysis);
        let edits = recast.edits(answer)?;
        let text = apply_edits(&before.document.text, &edits);
        if text == before.document.text {
            return Ok(None);
        }
        let after = before.analyzer().analyze(text);
        let changes = places(&edits);
        let new_places: Vec<Span> = changes.iter().map(|it| it[1]).collect();
        let mut objections = damage(&before.document, &after, &recast.sections, &new_places);
        let mut shortfalls = weigh_flags(before, &after, &new_places, &mut objections);
        let differences = self.compare(&after, &changes, objections).await?;

        let voice = VoiceShift::between(before, &after);
        if voice.has_fallen() {
            shortfalls.insert(0, FELL.to_owned());
        }
        let mut warnings = Warnings::default();
        differences.into_iter().for_each(|it| warnings.add(it));
        shortfalls.iter().for_each(|it| warnings.note(it.clone()));
        let title = match plain::shortened(&answer.correction, 160) {
            correction if correction.is_empty() => "The draft in your voice".to_owned(),
            correction => correction,
        };
        let new = Span::new(recast.span().start, new_places[new_places.len() - 1].end);
        let edit = Edit::replace(recast.span(), &after.document.text[new]);
        let proposal = Proposal {
            warnings: warnings.into_lines(),
            voice: Some(voice),
            ..Proposal::new(title, &before.document, edit)
        };
        Ok(Some(Offer { proposal, shortfalls }))
    }

    fn shortfalls(&self, output: &Option<Offer>) -> Vec<String> {
        output.as_ref().map(|it| it.shortfalls.clone()).unwrap_or_default()
    }
}

impl Recasting<'_> {
    /// The warnings of the preservation check and of the review of meaning. The judge is asked only
    /// if code has no objection, neither here nor among `objections`.
    async fn compare(
        &self,
        after: &Analysis,
        changes: &[[Span; 2]],
        mut objections: Vec<String>,
    ) -> Result<Vec<Difference>, Rejection> {
        let before = self.recast.analysis;
        let documents = [&before.document, &after.document];
        let scope = Scope {
            flagged: self.recast.to_go(),
            passage: Some(self.recast.span()),
            ..Scope::default()
        };
        let mut found = meaning::verify(self.judge, before, after, &scope).await;
        self.recast.excuse(&mut found);
        self.recast.find_leaks(&after.document, &mut found);
        objections.extend(found.errors.into_iter().map(|it| located(it, documents).message));
        Rejection::unless_empty(objections)?;

        let to_go = scope.flagged.iter().map(|&it| without_asides(&before.document.text[it]));
        let brief = Brief {
            to_go: to_go.map(|it| excerpt(&it, 200)).collect(),
            changes,
            ..Brief::default()
        };
        let meaning = meaning::review(self.judge, documents[0], documents[1], &brief).await?;
        let changed =
            meaning.errors.iter().map(|it| format!("The meaning changed: {}", it.message));
        Rejection::unless_empty(changed.collect())?;
        let warnings = meaning.warnings.into_iter().chain(found.warnings);
        Ok(warnings.map(|it| located(it, documents)).collect())
    }
}

/// The flags that are left in `places`. A new error is added to `objections` instead.
fn weigh_flags(
    before: &Analysis,
    after: &Analysis,
    places: &[Span],
    objections: &mut Vec<String>,
) -> Vec<String> {
    let mut left = Vec::new();
    for finding in &after.findings {
        let is_here = places.iter().any(|it| it.overlaps(finding.span));
        let is_near = is_here || finding.rule.gate() == Some(Gate::Quotes);
        if is_near && is_new_error(finding, before, after) {
            objections.push(format!("Flagged: {}", flag_line(finding, &after.document)));
        } else if is_here && is_fault(finding) {
            left.push(format!("Still flagged: {}", flag_line(finding, &after.document)));
        }
    }
    left
}

/// In a whole draft, "the negation “not” is gone" is of no use without its sentence.
fn located(difference: Difference, [before, after]: [&Document; 2]) -> Difference {
    let (document, span, version) = match difference.change {
        Change::Lost => (before, difference.before, "Was"),
        _ => (after, difference.after, "Now"),
    };
    let Some(sentence) = sentence_at(document, span) else { return difference };
    let parts = sentence.block.public_parts(sentence.local).into_iter();
    let words: String = parts.map(|it| &sentence.block.text[it]).collect();
    let message = format!("{} {version}: “{}”", difference.message, plain::shortened(&words, 240));
    difference.saying(&message)
}

fn sentence_at(document: &Document, span: Span) -> Option<Sentence<'_>> {
    let mut sentences = document.blocks_at(span).iter().flat_map(|it| document.sentences_of(it));
    sentences.find(|it| !span.is_empty() && it.span().overlaps(span))
}

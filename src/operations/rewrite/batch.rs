//! Rewrites some assignments together: one question for all, one review of the whole result, and
//! then the same once more for those that have to be repaired.

use futures::future::join_all;

use super::assignment::Assignment;
use super::attempt::{MOST_OBJECTIONS, repair};
use super::candidate::Candidate;
use super::proposal::{Proposal, Refusal};
use super::request::Answer;
use crate::analysis::Analysis;
use crate::judge::{Judge, NotJudged};
use crate::operations::audit::gates::{Background, Fault, judge_gate};
use crate::operations::meaning::{self, Brief};
use crate::preserve::{Change, Scope, verify};
use crate::rules::Gate;
use crate::text::{Edit, Span, apply_edits, excerpt, plain};

/// The assignments of one question lie within this many bytes of the text.
const QUESTION_BYTES: usize = 6000;

pub struct Batch<'a> {
    pub analysis: &'a Analysis,
    pub background: &'a Background,
    pub judge: &'a Judge,
}

/// An assignment on its way.
struct Job<'a> {
    assignment: &'a Assignment,
    /// The model's last answer for it, and what was wrong with that.
    texts: Vec<String>,
    objections: Vec<String>,
    /// What passed every check so far. A failed repair leaves it standing.
    accepted: Option<Candidate>,
    /// What has yet to pass the judge.
    pending: Option<Candidate>,
    not_judged: Option<NotJudged>,
    was_repaired: bool,
}

impl Batch<'_> {
    /// One result for each assignment. They are in the order of the text, and do not overlap.
    pub async fn run(&self, assignments: &[Assignment]) -> Vec<Result<Proposal, Refusal>> {
        let mut jobs: Vec<Job> = assignments.iter().map(Job::new).collect();
        self.round(&mut jobs, |_| true).await;
        jobs.iter_mut().for_each(|it| it.was_repaired = it.needs_repair());
        self.round(&mut jobs, |it| it.was_repaired).await;
        jobs.into_iter().map(|it| self.result(it)).collect()
    }

    async fn round(&self, jobs: &mut [Job<'_>], is_open: impl Fn(&Job) -> bool) {
        let mut questions: Vec<Vec<&mut Job>> = Vec::new();
        for job in jobs.iter_mut().filter(|it| is_open(it)) {
            let end = job.assignment.passage.span().end;
            match questions.last_mut() {
                Some(last) if end <= last[0].assignment.passage.span().start + QUESTION_BYTES => {
                    last.push(job);
                }
                _ => questions.push(vec![job]),
            }
        }
        join_all(questions.into_iter().map(|it| self.ask(it))).await;
        if jobs.iter().any(|it| it.pending.is_some())
            && let Err(cause) = self.review(jobs).await
        {
            for job in jobs.iter_mut().filter(|it| it.pending.is_some()) {
                (job.pending, job.not_judged) = (None, Some(cause.clone()));
            }
        }
        for job in jobs {
            job.settle();
        }
    }

    async fn ask(&self, mut jobs: Vec<&mut Job<'_>>) {
        let assignments: Vec<&Assignment> = jobs.iter().map(|it| it.assignment).collect();
        let mut question = self.question(&assignments);
        if jobs[0].was_repaired {
            let passages = jobs.iter().flat_map(|it| it.texts.clone()).collect();
            let (mut objections, mut number) = (Vec::new(), 1);
            for job in &jobs {
                objections
                    .extend(job.objections.iter().map(|it| format!("From passage {number}: {it}")));
                number += job.assignment.passage.part_spans().count();
            }
            question =
                repair(&question, &Answer { correction: String::new(), passages }, &objections);
        }
        let wanted: usize = assignments.iter().map(|it| it.passage.part_spans().count()).sum();
        let counted = |answer: Answer| match answer.passages.len() {
            given if given == wanted => Ok(answer),
            given => Err(format!("`passages` has {given} strings instead of {wanted}")),
        };
        let answer = match self.judge.ask_checked(&question, counted).await {
            Ok(answer) => answer,
            Err(cause) => {
                return jobs.iter_mut().for_each(|it| it.not_judged = Some(cause.clone()));
            }
        };
        let (mut texts, reflection) = (answer.passages.into_iter(), self.reflection(&assignments));
        for job in jobs {
            job.texts = texts.by_ref().take(job.assignment.passage.part_spans().count()).collect();
            let mut candidate = Candidate::examine(
                self.analysis,
                job.assignment,
                &job.texts,
                reflection,
                self.judge,
            )
            .await;
            if assignments.len() == 1 {
                candidate.correction = plain::shortened(&answer.correction, 160);
            }
            job.objections = std::mem::take(&mut candidate.objections);
            job.pending = job.objections.is_empty().then_some(candidate);
        }
    }

    /// Checks the text with every change in it, and lays each fault on the change that is nearest.
    async fn review(&self, jobs: &mut [Job<'_>]) -> Result<(), NotJudged> {
        let mut jobs: Vec<&mut Job> = jobs.iter_mut().filter(|it| it.current().is_some()).collect();
        let edits = without_overlaps(jobs.iter().filter_map(|it| Some(it.current()?.edit.clone())));
        let places = places(&edits);
        let before = &self.analysis.document;
        let after = self.analysis.analyzer().analyze(apply_edits(&before.text, &edits));
        let nearest = |side: usize, span: Span| {
            let distance = |it: Span| it.start.max(span.start).saturating_sub(it.end.min(span.end));
            (0..places.len()).min_by_key(|&it| distance(places[it][side])).unwrap_or(0)
        };
        let assignments: Vec<&Assignment> = jobs.iter().map(|it| it.assignment).collect();
        let to_go: Vec<Span> = assignments.iter().flat_map(|it| it.to_go()).collect();

        // Each was verified alone, but two may each have dropped a fact that the other still had.
        if jobs.len() > 1 {
            let scope = Scope { flagged: to_go.clone(), ..Scope::default() };
            let errors = verify(self.analysis, &after, &scope).errors.into_iter();
            for loss in errors.filter(|it| it.change == Change::Lost) {
                jobs[nearest(0, loss.before)].object(loss.message);
            }
        }

        let brief = Brief {
            to_go: to_go.iter().map(|&it| excerpt(&before.text[it], 200)).collect(),
            reflection: self.reflection(&assignments),
            changes: &places,
            ..Brief::default()
        };
        let found = meaning::review(self.judge, before, &after.document, &brief).await?;
        let errors = found.errors.into_iter().map(|it| (it, true));
        for (difference, is_error) in errors.chain(found.warnings.into_iter().map(|it| (it, false)))
        {
            let job = &mut jobs[match difference.change {
                Change::Lost => nearest(0, difference.before),
                _ => nearest(1, difference.after),
            }];
            let message = format!("The meaning changed: {}", difference.message);
            // A redraft is asked to think further, so what it adds is for the writer to weigh.
            let is_asked_for =
                difference.change == Change::Invented && self.asks(&[job.assignment], Gate::Depth);
            match &mut job.pending {
                Some(_) if is_error && !is_asked_for => job.object(message),
                Some(pending) => pending.warnings.add(difference),
                None => job.doubt(difference.message),
            }
        }

        let open: Vec<&Assignment> =
            jobs.iter().filter(|it| it.is_unopposed()).map(|it| it.assignment).collect();
        let gates: Vec<Gate> =
            Gate::JUDGED.into_iter().filter(|&it| self.asks(&open, it)).collect();
        let judge = |&gate| judge_gate(gate, &after.document, self.background, self.judge);
        for (&gate, verdict) in gates.iter().zip(join_all(gates.iter().map(judge)).await) {
            for fault in verdict?.faults {
                let at = jobs.iter().zip(&places).position(|(job, place)| {
                    self.is_still_at_fault(job.assignment, gate, &fault, place[1])
                });
                let says = format!("{} {}", fault.reason, fault.advice);
                match at {
                    Some(at) => jobs[at].object(format!("{gate} still fails. {says}")),
                    None => {
                        let words = excerpt(&after.document.text[fault.span], 60);
                        let note = format!("{gate} still finds “{words}”. {says}");
                        jobs[nearest(1, fault.span)].remark(note);
                    }
                }
            }
        }
        Ok(())
    }

    fn is_still_at_fault(
        &self,
        assignment: &Assignment,
        gate: Gate,
        fault: &Fault,
        new: Span,
    ) -> bool {
        let mut flags = assignment.judged(self.analysis).filter(|it| it.0 == gate);
        flags.any(|(_, flag)| {
            fault.span.overlaps(new)
                || flag.rule.is(fault.rule) && (!fault.is_quoted || gate == Gate::Depth)
        })
    }

    fn result(&self, mut job: Job) -> Result<Proposal, Refusal> {
        let Some(candidate) = job.accepted else {
            job.objections.truncate(MOST_OBJECTIONS);
            return Err(job.not_judged.map_or(Refusal::Failed(job.objections), Refusal::NotJudged));
        };
        let Candidate { edit, correction, leftovers, mut warnings, remaining, .. } = candidate;
        leftovers.into_iter().for_each(|it| warnings.note(it));
        let mut titles: Vec<&str> = job.assignment.flags.iter().map(|it| &*it.rule.title).collect();
        titles.sort_unstable();
        titles.dedup();
        let title = match (correction.is_empty(), titles.is_empty()) {
            (false, _) => correction,
            (true, false) => format!("Rewritten for: {}", titles.join("; ")),
            (true, true) => "Rewritten in your voice".to_owned(),
        };
        Ok(Proposal {
            warnings: warnings.into_lines(),
            remaining,
            was_repaired: job.was_repaired,
            ..Proposal::new(title, &self.analysis.document, edit)
        })
    }
}

impl<'a> Job<'a> {
    fn new(assignment: &'a Assignment) -> Job<'a> {
        let (texts, objections, accepted, pending, not_judged) = Default::default();
        Job { assignment, texts, objections, accepted, pending, not_judged, was_repaired: false }
    }

    fn current(&self) -> Option<&Candidate> {
        self.pending.as_ref().or(self.accepted.as_ref())
    }

    fn is_unopposed(&self) -> bool {
        self.pending.is_some() && self.objections.is_empty()
    }

    /// Words that were accepted earlier get no second repair, so a late objection is a warning.
    fn object(&mut self, objection: String) {
        match self.pending {
            Some(_) => self.objections.push(objection),
            None => self.doubt(objection),
        }
    }

    fn doubt(&mut self, warning: String) {
        if let Some(accepted) = &mut self.accepted {
            accepted.warnings.doubt(warning);
        }
    }

    fn remark(&mut self, note: String) {
        let candidate = self.pending.as_mut().or(self.accepted.as_mut());
        if let Some(candidate) = candidate.filter(|it| !it.remaining.contains(&note)) {
            candidate.remaining.push(note);
        }
    }

    fn settle(&mut self) {
        if let Some(candidate) = self.pending.take().filter(|_| self.objections.is_empty()) {
            self.objections.clone_from(&candidate.leftovers);
            self.accepted = Some(candidate);
        }
    }

    fn needs_repair(&self) -> bool {
        self.not_judged.is_none() && !self.objections.is_empty()
    }
}

/// Two sentences that are cut may both claim the space between them.
pub fn without_overlaps(edits: impl Iterator<Item = Edit>) -> Vec<Edit> {
    let mut end = 0;
    let shortened = |edit: Edit| {
        let start = edit.span.start.max(std::mem::replace(&mut end, edit.span.end));
        Edit { span: Span::new(start, edit.span.end.max(start)), ..edit }
    };
    edits.map(shortened).collect()
}

/// Where each edit stands before and after all of them are made.
pub fn places(edits: &[Edit]) -> Vec<[Span; 2]> {
    let (mut removed, mut added) = (0, 0);
    let place = |edit: &Edit| {
        let start = edit.span.start + added - removed;
        (removed, added) = (removed + edit.span.len(), added + edit.text.len());
        [edit.span, Span::new(start, start + edit.text.len())]
    };
    edits.iter().map(place).collect()
}

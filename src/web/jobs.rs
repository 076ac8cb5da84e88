//! What the writer asks the page for: the speech, a comparison and the full run.

use anyhow::{Context, Result};
use futures::FutureExt;

use super::Desk;
use super::open_draft::Notes;
use super::places::{Places, changes};
use super::protocol::{Compared, Draft, Report, Run, Spoken, SpokenBeat, Step, Versions};
use crate::analysis::{BeatTime, clock};
use crate::document::{Channel, Kind};
use crate::operations::agents::{ChatStep, audit_by_chat};
use crate::operations::audit::World;
use crate::operations::speech::{self, SpeechPassage};
use crate::operations::verify;
use crate::text::apply_edits;

impl Desk {
    /// None for prose.
    pub(super) fn speech(&mut self, draft: Draft) -> Result<Option<Spoken>> {
        let analysis = &self.open(draft).analysis;
        analysis.ensure_checked()?;
        if analysis.document.kind != Kind::Script {
            return Ok(None);
        }
        let speech = speech::speech(analysis)?;
        let spoken: Vec<&SpeechPassage> =
            speech.passages.iter().filter(|it| it.channel == Channel::Spoken).collect();
        let beats = spoken.chunk_by(|a, b| a.beat == b.beat).map(|passages| SpokenBeat {
            paragraphs: passages.iter().map(|it| it.text.clone()).collect(),
            ..passages[0].beat.map(|at| heading(&speech.timing.beats[at])).unwrap_or_default()
        });
        let target = speech.timing.target_seconds.map(|it| format!(" It has {}.", clock(it)));
        let summary = format!("{}.{}", speech.timing.summary(), target.unwrap_or_default());
        Ok(Some(Spoken { summary, beats: beats.collect(), text: speech.text() }))
    }

    pub(super) fn verify(&mut self, Versions { before, draft }: Versions) -> Result<Compared> {
        let open = self.open(draft);
        open.ensure_ready()?;
        let found = verify::verify(before, &open.analysis, &[])?.found();
        let mut places = Places::new(open.text());
        let marks = found.findings().iter().map(|it| places.mark(it)).collect();
        Ok(Compared { status: found.status().name(), summary: found.summary(), marks })
    }

    pub(super) fn audit(&mut self, Run { draft, round, now }: Run) -> Result<Step> {
        let open = self.open(draft);
        open.ensure_ready()?;
        let judged = open.analysis.analyzer().analyze(round.text);
        if judged.document.kind != Kind::Script {
            return Ok(Step::NotScript);
        }
        let world = World { judge: None, notes: &Notes::read(&open.run.notes), now: now.parse()? };
        let step = audit_by_chat(&judged, &round.replies, round.force, world).now_or_never();
        let outcome = match step.context("the run waited for something")?? {
            ChatStep::Ask { message, problems } => return Ok(Step::Ask { message, problems }),
            ChatStep::Done(outcome) => *outcome,
        };
        let edits = outcome.edits(&open.analysis)?;
        let audited = open.analysis.analyzer().analyze(apply_edits(open.text(), &edits));
        let notes = Notes::default();
        outcome.remember(&audited.document, &notes);
        let headline = outcome.report(&audited).headline_with_cause();
        let notes = notes.stored();
        (open.run.notes, open.run.outcome) = (notes.clone(), Some(outcome));
        Ok(Step::Done { changes: changes(open.text(), edits), notes, headline })
    }

    /// Of the last run, if there was one.
    pub(super) fn report(&mut self, draft: Draft) -> Result<Option<Report>> {
        let open = self.open(draft);
        let outcome = open.run.outcome.as_ref().filter(|_| open.ensure_ready().is_ok());
        Ok(outcome.map(|outcome| Report {
            markdown: outcome
                .report(&open.analysis)
                .markdown(open.text(), &|place| Some(format!("#{}", place.line))),
            stopped_at_gate_0: outcome.stopped_at_gate_0(),
        }))
    }
}

fn heading(beat: &BeatTime) -> SpokenBeat {
    let allowed = beat.allowed_seconds.map(|it| format!(" of {}", clock(it)));
    SpokenBeat {
        title: beat.title.clone(),
        time: clock(beat.seconds) + &allowed.unwrap_or_default(),
        overruns: beat.overruns,
        paragraphs: Vec::new(),
    }
}

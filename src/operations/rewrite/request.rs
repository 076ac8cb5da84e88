//! The question that asks for new words for some assignments at once.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assignment::{Assignment, flag_line};
use super::batch::Batch;
use super::instructions;
use crate::document::{Document, Draft, Kind};
use crate::judge::{Question, Schema, fenced};
use crate::rules::Gate;
use crate::text::Span;

/// A draft of up to this many bytes is shown whole.
const WHOLE: usize = 6000;
/// Of a longer one, this many bytes on each side of the passages.
const CONTEXT: usize = 1500;

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Answer {
    pub correction: String,
    pub passages: Vec<String>,
}

impl Batch<'_> {
    pub(super) fn question(&self, assignments: &[&Assignment]) -> Question {
        let document = &self.analysis.document;
        let is_redraft = self.asks(assignments, Gate::Depth);
        let flags = || assignments.iter().flat_map(|it| &it.flags);
        let is_selection = assignments.iter().any(|it| it.is_selection);
        let tasks = [
            (true, include_str!("prompts/passages.txt")),
            (document.kind == Kind::Script, include_str!("prompts/script.txt")),
            (is_selection, include_str!("prompts/selection.txt")),
            (is_redraft, include_str!("prompts/redraft.txt")),
            (!is_selection && !is_redraft, include_str!("prompts/flag.txt")),
            (self.asks(assignments, Gate::TwoBeat), include_str!("prompts/two_beat.txt")),
            (flags().any(|it| it.fails_gate(Gate::Close)), include_str!("prompts/close.txt")),
        ];
        let task: Vec<&str> = tasks.iter().filter(|it| it.0).map(|it| it.1).collect();

        let mut material = String::new();
        material.extend(self.reflection(assignments).map(|it| fenced("reflection", it)));
        material += &fenced("context", &context(document, assignments));
        let mut number = 0;
        for assignment in assignments {
            let flags: Vec<String> =
                assignment.flags.iter().map(|it| flag_line(it, document)).collect();
            material.push('\n');
            if !flags.is_empty() {
                material += &fenced("flags", &flags.join("\n"));
            }
            let texts = assignment.passage.texts(document);
            for (span, text) in assignment.passage.part_spans().zip(texts) {
                number += 1;
                let _ = writeln!(material, "Passage {number}, {}:", place(document, span));
                material += &fenced("passage", &text);
            }
        }
        Question {
            name: if is_redraft { "redraft" } else { "rewrite" },
            instructions: instructions(
                &self.analysis.setup,
                &self.background.brand,
                &task.join("\n"),
            ),
            material,
            schema: Schema::of::<Answer>(),
        }
    }

    /// The writer's original thought, for the gates that are about it.
    pub(super) fn reflection(&self, assignments: &[&Assignment]) -> Option<&str> {
        let is_needed = self.asks(assignments, Gate::Depth) || self.asks(assignments, Gate::Style);
        self.background.thought().filter(|_| is_needed)
    }

    pub(super) fn asks(&self, assignments: &[&Assignment], gate: Gate) -> bool {
        assignments.iter().flat_map(|it| it.judged(self.analysis)).any(|it| it.0 == gate)
    }
}

/// What the audience gets, with its paragraph breaks and beats: all of it, or what is near.
fn context(document: &Document, assignments: &[&Assignment]) -> String {
    let draft = Draft::new(document);
    if draft.text().len() <= WHOLE {
        return draft.text().to_owned();
    }
    let spans = || assignments.iter().map(|it| it.passage.span());
    let start = spans().map(|it| it.start).min().unwrap_or(0);
    let near = Span::new(start, spans().map(|it| it.end).max().unwrap_or(0));
    let near = near.widened(CONTEXT, &document.text);
    let paragraphs = document.blocks_at(near).iter().map(|block| {
        let sentences = document.sentences_of(block).filter(|it| near.overlaps(it.span()));
        sentences.map(|it| it.text()).collect::<Vec<_>>().join(" ")
    });
    paragraphs.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// "in paragraph 3 of 9, in beat 2 of 4". The names of beats are the writer's text, and stay out.
fn place(document: &Document, span: Span) -> String {
    let heard = || document.blocks.iter().filter(|it| document.counted(it).next().is_some());
    let paragraph = heard().take_while(|it| it.extent().start <= span.start).count().max(1);
    let mut place = format!("in paragraph {paragraph} of {}", heard().count());
    if let Some(beat) = document.beats.iter().position(|it| it.span.overlaps(span)) {
        let _ = write!(place, ", in beat {} of {}", beat + 1, document.beats.len());
    }
    place
}

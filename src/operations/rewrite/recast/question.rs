//! The question that asks for a whole draft in the writer's voice.

use std::fmt::Write;

use super::Recast;
use super::sections::Section;
use crate::document::{Channel, Document, Kind};
use crate::judge::{Question, Schema, fenced};
use crate::operations::rewrite::assignment::flag_line;
use crate::operations::rewrite::instructions;
use crate::operations::rewrite::request::Answer;
use crate::rules::Gate;
use crate::text::{Span, plain};

/// Of what stays between two passages, a model is shown this many characters.
const MOST_SHOWN: usize = 600;

impl Recast<'_> {
    pub(super) fn question(&self) -> Question {
        let (document, flags) = (&self.analysis.document, self.flags());
        let tasks = [
            (true, include_str!("../prompts/recast.txt")),
            (document.kind == Kind::Script, include_str!("../prompts/script.txt")),
            (
                flags.iter().any(|it| it.fails_gate(Gate::Close)),
                include_str!("../prompts/close.txt"),
            ),
        ];
        let task: Vec<&str> = tasks.iter().filter(|it| it.0).map(|it| it.1).collect();
        let profile = self.analysis.setup.profile.as_ref();
        let differences = profile.map(|it| it.differences_of_manner(document)).unwrap_or_default();
        let flags: Vec<String> = flags.iter().map(|it| flag_line(it, document)).collect();

        let mut material = String::new();
        for (tag, lines) in [("measured-differences", differences), ("flags", flags)] {
            if !lines.is_empty() {
                material += &fenced(tag, &lines.join("\n"));
            }
        }
        let mut shown = self.span().widened(MOST_SHOWN, &document.text).start;
        for (number, section) in (1..).zip(&self.sections) {
            material += &staying(document, Span::new(shown, section.span().start));
            let _ = writeln!(material, "\nPassage {number}{}:", remarks(document, section));
            material += &fenced("passage", &section.text(document, self.wrapping));
            shown = section.span().end;
        }
        let end = self.span().widened(MOST_SHOWN, &document.text).end;
        material += &staying(document, Span::new(shown, end));
        Question {
            name: "recast",
            instructions: instructions(&self.analysis.setup, &self.brand, &task.join("\n")),
            material,
            schema: Schema::of::<Answer>(),
        }
    }
}

/// What the audience gets of `span`.
fn staying(document: &Document, span: Span) -> String {
    let mut text = String::new();
    for block in document.blocks_at(span) {
        for sentence in document.sentences_of(block).filter(|it| it.span().overlaps(span)) {
            text.extend(block.public_parts(sentence.local).into_iter().map(|it| &block.text[it]));
            text.push(' ');
        }
    }
    match plain::shortened(&text, MOST_SHOWN) {
        text if text.is_empty() => text,
        text => format!("\n{}", fenced("stays", &text)),
    }
}

/// ", in beat 2 of 4, one line". The names of beats are the writer's text, and stay out.
fn remarks(document: &Document, section: &Section) -> String {
    let (span, mut remarks) = (section.span(), String::new());
    if let Some(beat) = document.beats.iter().position(|it| it.span.overlaps(span)) {
        let _ = write!(remarks, ", in beat {} of {}", beat + 1, document.beats.len());
    }
    let mut passages =
        document.blocks_at(span).iter().filter_map(|it| it.passage_at(it.local(span)));
    if passages.any(|it| it.channel == Channel::Caption) {
        remarks += ", a caption";
    }
    if matches!(section, Section::Line(_)) {
        remarks += ", one line";
    }
    remarks
}

//! "This is spoken" and "This is a note": a comment at a line's end that overrules the reading.

use super::block::blocks_at;
use super::{BlockKind, Channel, Document, Kind};
use crate::text::{Edit, Span, SpanSet, line_span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correction {
    Spoken,
    Note,
}

impl Correction {
    pub fn title(self) -> &'static str {
        match self {
            Correction::Spoken => "This is spoken",
            Correction::Note => "This is a note",
        }
    }

    fn comment(self) -> String {
        format!("<!-- {} -->", self.title().to_lowercase())
    }

    pub(super) fn in_comment(comment: &str) -> Option<Correction> {
        let words = comment.trim_matches(['<', '!', '-', '>', ' ']);
        [Correction::Spoken, Correction::Note]
            .into_iter()
            .find(|it| it.title().eq_ignore_ascii_case(words))
    }
}

impl Document {
    /// The corrections that would change how the lines at `selection` are read, with their edits.
    /// One on a heading holds for its whole section.
    pub fn corrections(&self, selection: Span) -> Vec<(Correction, Vec<Edit>)> {
        let text = self.text.as_str();
        let last = if selection.is_empty() { selection.end } else { selection.trimmed(text).end };
        let lines = Span::new(line_span(text, selection.start).start, line_span(text, last).end);
        let in_cell = self.blocks_at(selection).iter().any(|it| it.kind == BlockKind::TableCell);
        let place = if in_cell { selection } else { lines };
        let blocks = self
            .blocks
            .iter()
            .chain(&self.unheard_fences)
            .filter(|it| self.kind == Kind::Script && it.extent().touches(place));
        let (mut to_speech, mut to_notes) = (Vec::new(), Vec::new());
        for block in blocks {
            for &line in block.cues.lines.iter().filter(|&&it| block.source(it).touches(place)) {
                let channel = block.passage_at(line).map(|it| it.channel);
                let is_heading = matches!(block.kind, BlockKind::Heading(_));
                let end = block.source(line).end;
                if channel != Some(Channel::Spoken) {
                    to_speech.push(self.correct(end, Correction::Spoken));
                }
                if channel.is_some() || is_heading {
                    to_notes.push(self.correct(end, Correction::Note));
                }
            }
        }
        let is_new = |edit: &Edit| text[edit.span] != edit.text;
        let all = [(Correction::Spoken, to_speech), (Correction::Note, to_notes)];
        let all = all.map(|(correction, edits)| {
            (correction, edits.into_iter().filter(is_new).collect::<Vec<_>>())
        });
        all.into_iter().filter(|(_, edits)| !edits.is_empty()).collect()
    }

    /// The edits that put `correction` on each line that one of `places` overlaps.
    pub fn corrected(&self, places: &SpanSet, correction: Correction) -> Vec<Edit> {
        let mut ends = Vec::new();
        for place in places.iter() {
            let blocks = blocks_at(&self.blocks, place).iter();
            for block in blocks.chain(blocks_at(&self.unheard_fences, place)) {
                let (lines, local) = (&block.cues.lines, block.local(place));
                let from = &lines[lines.partition_point(|line| line.end <= local.start)..];
                let overlapped = from.iter().take_while(|line| line.start < local.end);
                ends.extend(overlapped.map(|&line| block.source(line).end));
            }
        }
        ends.sort_unstable();
        ends.dedup();
        ends.into_iter().map(|end| self.correct(end, correction)).collect()
    }

    /// Adds the comment at `end`, in place of one that says the opposite.
    fn correct(&self, end: usize, correction: Correction) -> Edit {
        let line = &self.text[end..line_span(&self.text, end).end];
        let comment = format!(" {}", correction.comment());
        let cell = line.split('|').next().unwrap_or(line);
        for old in [Correction::Spoken, Correction::Note].map(|it| format!(" {}", it.comment())) {
            if let Some(at) = cell.find(&old) {
                return Edit::replace(Span::new(at, at + old.len()).shifted(end), comment);
            }
        }
        // After the markup that closes there, and before the spaces or backslash of a line break.
        let closers = line.len() - line.trim_start_matches(['*', '_', '~', '=', '`']).len();
        let is_inside_markup = line[closers..].starts_with([']', '<']) && cell.len() == line.len();
        let inset =
            if is_inside_markup { line.trim_end().trim_end_matches('\\').len() } else { closers };
        Edit::insert(end + inset, comment)
    }
}

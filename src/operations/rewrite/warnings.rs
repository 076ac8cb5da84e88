//! What the writer should look at in a model's text, the gravest first.

use crate::preserve::{Change, Difference, Subject};

#[derive(Default)]
pub struct Warnings(Vec<(Rank, String)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// A name, figure or claim that the writer did not give.
    Invention,
    Meaning,
    Other,
}

impl Warnings {
    pub fn add(&mut self, difference: Difference) {
        let subject = difference.subject;
        let is_content = subject.is_fact() || matches!(subject, Subject::Claim | Subject::Meaning);
        let rank = match subject {
            _ if is_content && difference.change == Change::Invented => Rank::Invention,
            Subject::Meaning => Rank::Meaning,
            _ => Rank::Other,
        };
        self.0.push((rank, difference.message));
    }

    /// An objection that came too late for the repair.
    pub fn doubt(&mut self, line: String) {
        self.0.push((Rank::Meaning, line));
    }

    pub fn note(&mut self, line: String) {
        self.0.push((Rank::Other, line));
    }

    /// Each line once.
    pub fn into_lines(mut self) -> Vec<String> {
        self.0.sort_by_key(|it| it.0);
        let mut lines = Vec::new();
        for (_, line) in self.0 {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    }
}

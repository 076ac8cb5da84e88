//! "This is spoken" and "This is a note": a comment at a line's end that overrules the reading.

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

    pub(super) fn comment(self) -> String {
        format!("<!-- {} -->", self.title().to_lowercase())
    }

    pub(super) fn in_comment(comment: &str) -> Option<Correction> {
        let words = comment.trim_matches(['<', '!', '-', '>', ' ']);
        [Correction::Spoken, Correction::Note]
            .into_iter()
            .find(|it| it.title().eq_ignore_ascii_case(words))
    }
}

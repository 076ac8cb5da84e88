//! Why a part of a script is scaffolding.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Title,
    Label,
    Direction,
    /// With its milliseconds.
    Pause(u32),
    Credit,
    Notes,
    Fact,
    BeforeScript,
    AfterScript,
    Unmarked,
    Wording,
    Blank,
    Table,
    Code,
    Corrected,
}

impl Reason {
    /// One sentence for the writer.
    pub fn explanation(self) -> &'static str {
        match self {
            Reason::Title => "This is a heading or a timecode.",
            Reason::Label => "This label says what comes after it.",
            Reason::Direction => "This is a direction for the camera, the edit or the delivery.",
            Reason::Pause(_) => "This is a pause, which counts towards the speaking time.",
            Reason::Credit => "This line says whose words a quote is.",
            Reason::Notes => "This stands among your notes.",
            Reason::Fact => "This is about the video, and not in it.",
            Reason::BeforeScript => "This stands before the first beat.",
            Reason::AfterScript => "This stands after the last beat.",
            Reason::Unmarked => "This script marks what is said, and this line is not marked.",
            Reason::Wording => "This is worded and set like your notes, and not like your speech.",
            Reason::Blank => "This only says that nothing goes here.",
            Reason::Table => "This column of the table holds no speech.",
            Reason::Code => "This is code, or text in a fence that nothing marks as speech.",
            Reason::Corrected => "You marked this as a note.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Grounding,
    Calibration,
    Texture,
    Mechanics,
    Patterns,
    Structure,
    Tone,
}

impl Dimension {
    pub const ALL: [Dimension; 7] = {
        use Dimension::*;
        [Grounding, Calibration, Texture, Mechanics, Patterns, Structure, Tone]
    };

    /// Whether it is judged against the profile. The other one is judged against the tell catalog.
    pub fn is_voice(self) -> bool {
        self != Dimension::Patterns
    }

    pub fn number(self) -> usize {
        self as usize + 1
    }

    /// Its name in schemas and prompts.
    pub fn key(self) -> &'static str {
        ["grounding", "calibration", "texture", "mechanics", "patterns", "structure", "tone"]
            [self as usize]
    }

    pub fn title(self) -> &'static str {
        match self {
            Dimension::Grounding => "Grounding and authority",
            Dimension::Calibration => "Epistemic calibration",
            Dimension::Texture => "Texture",
            Dimension::Mechanics => "Sentence mechanics",
            Dimension::Patterns => "Generic or flattened patterns",
            Dimension::Structure => "Structural habits",
            Dimension::Tone => "Tonal identity",
        }
    }
}

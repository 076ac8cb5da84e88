//! The voice match before and after a rewrite.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::voice::{self, NoMatch, VoiceMatch};

#[derive(Clone, Debug)]
pub struct VoiceShift([Result<VoiceMatch, NoMatch>; 2]);

/// A [`VoiceShift`] as programs get it.
#[derive(Serialize, JsonSchema)]
pub struct VoiceMatches {
    before: Option<VoiceMatch>,
    after: Option<VoiceMatch>,
}

impl VoiceShift {
    pub fn between(before: &Analysis, after: &Analysis) -> VoiceShift {
        VoiceShift(
            [before, after].map(|it| voice::compare(it.setup.profile.as_ref(), &it.document)),
        )
    }

    /// By the two decimals that the writer is shown.
    pub fn has_fallen(&self) -> bool {
        let shown = |it: &VoiceMatch| (it.score * 100.0).round();
        matches!(&self.0, [Ok(before), Ok(after)] if shown(after) < shown(before))
    }

    pub fn summary(&self) -> String {
        let shown = |it: &VoiceMatch| format!("{:.2} ({})", it.score, it.verdict.wording());
        match &self.0 {
            [Ok(before), Ok(after)] => {
                format!("Voice match: {} before, {} after.", shown(before), shown(after))
            }
            [Err(why), _] | [_, Err(why)] => format!("{why}."),
        }
    }

    pub fn matches(&self) -> VoiceMatches {
        let [before, after] = self.0.clone().map(Result::ok);
        VoiceMatches { before, after }
    }
}

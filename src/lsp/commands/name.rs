//! The commands' ids, which are a promise to clients.

use serde_json::{Value, json};
use tower_lsp_server::ls_types::{Command, Uri};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    RunFull,
    Review,
    PersonaReview,
    Verify,
    PinBaseline,
    Rewrite,
    Draft,
    AcceptProposal,
    ClearNotes,
    FixAll,
    ApplyEdits,
    AllowWord,
    NoPillars,
    ThatIsMe,
    BuildProfile,
    CheckJudge,
    ListModels,
    Status,
    Report,
    Speech,
    ReadAs,
    Guidance,
    Overview,
    SaveOverview,
}

pub const IDS: &[(Name, &str)] = &[
    (Name::RunFull, "voicegate.runFull"),
    (Name::Review, "voicegate.review"),
    (Name::PersonaReview, "voicegate.personaReview"),
    (Name::Verify, "voicegate.verify"),
    (Name::PinBaseline, "voicegate.pinBaseline"),
    (Name::Rewrite, "voicegate.rewrite"),
    (Name::Draft, "voicegate.draft"),
    (Name::AcceptProposal, "voicegate.acceptProposal"),
    (Name::ClearNotes, "voicegate.clearNotes"),
    (Name::FixAll, "voicegate.fixAll"),
    (Name::ApplyEdits, "voicegate.applyEdits"),
    (Name::AllowWord, "voicegate.allowWord"),
    (Name::NoPillars, "voicegate.noPillars"),
    (Name::ThatIsMe, "voicegate.thatIsMe"),
    (Name::BuildProfile, "voicegate.buildProfile"),
    (Name::CheckJudge, "voicegate.checkJudge"),
    (Name::ListModels, "voicegate.listModels"),
    (Name::Status, "voicegate.status"),
    (Name::Report, "voicegate.report"),
    (Name::Speech, "voicegate.speech"),
    (Name::ReadAs, "voicegate.readAs"),
    (Name::Guidance, "voicegate.guidance"),
    (Name::Overview, "voicegate.overview"),
    (Name::SaveOverview, "voicegate.saveOverview"),
];

/// What a command is about, which decides its first argument.
#[derive(PartialEq)]
pub(super) enum Subject {
    /// It takes no URI, and the client shows the answer, an error too.
    Judge,
    /// A file or folder, which need not be open.
    Place,
    Document,
}

impl Name {
    pub fn with_id(id: &str) -> Option<Name> {
        IDS.iter().find(|it| it.1 == id).map(|it| it.0)
    }

    pub fn id(self) -> &'static str {
        IDS.iter().find(|it| it.0 == self).expect("each command has an id").1
    }

    /// The command as a lens or a code action carries it.
    pub fn on(self, uri: &Uri, title: &str, further: &[Value]) -> Command {
        let arguments = [&[json!(uri)], further].concat();
        Command::new(title.to_owned(), self.id().to_owned(), Some(arguments))
    }

    pub(super) fn subject(self) -> Subject {
        match self {
            Name::CheckJudge | Name::ListModels => Subject::Judge,
            Name::BuildProfile | Name::Guidance | Name::Overview | Name::SaveOverview => {
                Subject::Place
            }
            _ => Subject::Document,
        }
    }

    /// Whether it may run while the config or the profile cannot be read. Nothing that judges or
    /// writes by the settings does, as it would go by the wrong ones.
    pub(super) fn runs_on_broken_settings(self) -> bool {
        matches!(
            self,
            Name::Status | Name::Report | Name::PinBaseline | Name::ClearNotes | Name::ApplyEdits
        )
    }

    /// Asking again replaces a run that has not ended, but a change of settings is never cut short.
    pub(super) fn is_replaceable(self) -> bool {
        !matches!(self, Name::AllowWord | Name::NoPillars | Name::ThatIsMe)
    }
}

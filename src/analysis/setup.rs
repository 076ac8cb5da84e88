//! The settings, the voice profile and the canon in force for a file, with the patterns that they turn on.

use std::sync::{Arc, OnceLock};

use super::{Canon, Shelf};
use crate::document::CuedProse;
use crate::rules::scan::Scanner;
use crate::rules::{Finding, Rule, RuleId};
use crate::settings::Settings;
use crate::text::Span;
use crate::voice::signatures::is_signature;
use crate::voice::{Notes, Profile, capitals, conflicts};

#[derive(Debug, Default)]
pub struct Setup {
    pub settings: Settings,
    pub profile: Option<Profile>,
    /// A profile would apply, but lies outside the folder that may be read.
    pub is_profile_withheld: bool,
    pub canon: Canon,
    /// There is none for a draft with no files round it.
    pub shelf: Option<Arc<dyn Shelf>>,
    /// For prose and for scripts, each built on first need.
    scanners: [OnceLock<Scanner>; 2],
    canon_notes: OnceLock<Notes>,
}

impl Setup {
    pub fn new(settings: Settings, profile: Option<Profile>) -> Setup {
        Setup { settings, profile, ..Setup::default() }
    }

    pub fn backed_by(self, canon: Canon, shelf: Arc<dyn Shelf>) -> Setup {
        Setup { canon, shelf: Some(shelf), ..self }
    }

    /// `config/unread-canon`, if a file of the project's canon cannot be read.
    pub(super) fn unread_canon(&self, at: Span) -> Option<Finding> {
        let is_short = self.canon.of_project.len() < self.settings.brand.canon.len();
        let fault = self.canon.fault.as_ref().filter(|_| is_short)?;
        Some(Finding::new(
            RuleId::CONFIG_UNREAD_CANON,
            at,
            &format!("The canon cannot be read: {fault}."),
        ))
    }

    /// The folder of the profile in force, as reports name it.
    pub fn profile_name(&self) -> Option<String> {
        self.profile.as_ref().map(|profile| profile.folder.display().to_string())
    }

    pub fn scanner(&self, is_script: bool) -> &Scanner {
        let settings = &self.settings;
        let runs =
            |rule: &Rule| settings.runs(rule) && (is_script || settings.holds_for_prose(rule));
        let build = || Scanner::new(runs, settings.own.clone(), is_script);
        self.scanners[usize::from(is_script)].get_or_init(build)
    }

    /// The constructions across two paragraphs that are not the writer's own voice.
    pub(super) fn scan_pair(&self, halves: [&str; 2], is_script: bool) -> Vec<Finding> {
        let mut found = self.scanner(is_script).scan_pair(halves[0], halves[1]);
        if !found.is_empty() {
            let prose = CuedProse::plain(halves.join(" "));
            self.apply_voice(&prose, &mut found);
            found.retain(|it| it.span.start < halves[0].len() && halves[0].len() < it.span.end);
        }
        found
    }

    /// The findings in one block that are not the writer's own voice, with spans of its text.
    pub(super) fn scan(&self, prose: &CuedProse, is_script: bool) -> Vec<Finding> {
        let mut found = self.scanner(is_script).scan(prose);
        self.apply_voice(prose, &mut found);
        found.extend(capitals::find(prose));
        found
    }

    fn apply_voice(&self, prose: &CuedProse, found: &mut Vec<Finding>) {
        found.retain(|it| !is_signature(prose, it));
        if let Some(profile) = &self.profile {
            conflicts::apply(profile, prose, found);
        }
        let canon = self
            .canon_notes
            .get_or_init(|| Notes::of_canon(self.canon.files().map(|it| &*it.text)));
        conflicts::ban(canon, RuleId::VOICE_CANON_BAN, "canon", prose, found);
    }
}

//! What a profile makes of the tells in one block. It never has a say in a gate.

use super::corrections::is_overridable;
use super::{Fingerprint, Notes, Profile};
use crate::document::Prose;
use crate::language::wording_key;
use crate::rules::scan::is_in_sight;
use crate::rules::{Finding, Remedy, Replacement, Rule, RuleId, Tier};
use crate::text::excerpt;

/// A word or construction that the samples have this often is part of the writer's voice.
pub(super) const HABIT_USES: usize = 3;

/// Drops the tells that are the writer's own, turns the strict ones that the samples have into
/// voice conflicts, and adds the profile's bans.
pub fn apply(profile: &Profile, prose: &Prose, found: &mut Vec<Finding>) {
    found.retain_mut(|finding| {
        let wording = &prose.text[finding.span];
        if !is_overridable(&finding.rule) {
            return true;
        }
        if profile.notes.owns(&finding.rule, wording) {
            return false;
        }
        let uses = profile.fingerprint.as_ref().map_or(0, |it| uses(it, &finding.rule, wording));
        let is_strict = finding.rule.tier == Some(Tier::Strict);
        if uses >= HABIT_USES && is_strict {
            *finding = conflict(finding, wording, uses);
        }
        uses < HABIT_USES || is_strict
    });
    ban(&profile.notes, RuleId::VOICE_PROFILE_BAN, "voice profile", prose, found);
}

/// Adds a finding of `rule` for each wording that the notes of the writer's `source` ban.
pub fn ban(notes: &Notes, rule: RuleId, source: &str, prose: &Prose, found: &mut Vec<Finding>) {
    let uses = notes.banned(&prose.text).into_iter();
    for span in uses.filter(|&it| is_in_sight(&prose.text, it, &prose.hidden)) {
        let what = format!("Your {source} rules out “{}”.", excerpt(&prose.text[span], 60));
        found.retain(|it| it.span != span || !it.rules().any(|rule| is_overridable(rule)));
        if found.iter().all(|it| it.span != span) {
            found.push(Finding::new(rule, span, &what));
        }
    }
}

fn uses(fingerprint: &Fingerprint, rule: &Rule, wording: &str) -> usize {
    let wordings = fingerprint.tells.get(&rule.id).into_iter().flatten();
    let own = (!is_construction(rule)).then(|| wording_key(wording));
    let alike =
        wordings.filter(|(other, _)| own.as_ref().is_none_or(|own| *own == wording_key(other)));
    let flagged = alike.fold(0, |sum: usize, (_, uses)| sum.saturating_add(*uses));
    // A word counts in any sense: the writer who trains horses has "harness" to hand.
    let is_word = own.is_some() && !wording.contains(' ');
    flagged.max(if is_word {
        fingerprint.uses_of_word(wording.trim_end_matches([',', ':']))
    } else {
        0
    })
}

/// A construction is the same habit in any words.
fn is_construction(rule: &Rule) -> bool {
    match rule.family.as_deref() {
        Some("antithesis") => true,
        Some("word" | "phrase") => false,
        _ => rule.tier != Some(Tier::Strict),
    }
}

fn conflict(tell: &Finding, wording: &str, uses: usize) -> Finding {
    let (wording, id) = (excerpt(wording, 60), &tell.rule.id);
    let subject = match is_construction(&tell.rule) {
        true => format!("the turn in “{wording}”"),
        false => format!("“{wording}”"),
    };
    let message = format!(
        "Voice conflict: {subject} is in your fingerprint ({uses} uses in your samples), and {id} flags it. Keep it or change it: it is never fixed unattended."
    );
    let remedy = match &tell.remedy {
        Remedy::Wording(all) => Remedy::Wording(
            all.iter().map(|it| Replacement { is_safe: false, ..it.clone() }).collect(),
        ),
        _ => Remedy::None,
    };
    let twin = Some(tell.rule.clone());
    Finding { remedy, twin, ..Finding::with_message(RuleId::VOICE_CONFLICT, tell.span, &message) }
}

//! Works out a finding's fixes, and applies the safe ones.

mod dash;
mod keys;
mod persona;
mod quotes;
#[cfg(test)]
mod tests;
mod wording;

use std::sync::Arc;

use rayon::prelude::*;

pub use self::keys::set_value;
use crate::analysis::Analysis;
use crate::document::{Block, Kind};
use crate::language::{Language, LanguageVotes, sentences};
use crate::rules::{Finding, Fix, Mend, Remedy};
use crate::text::{Edit, Span, apply_edits};

/// The fixes for a finding, best first.
pub fn fixes(analysis: &Analysis, finding: &Finding) -> Vec<Fix> {
    let document = &analysis.document;
    match &finding.remedy {
        Remedy::None => Vec::new(),
        Remedy::Mend(Mend::Dash) => {
            Site::of(analysis, finding).map(|site| dash::fixes(&site)).unwrap_or_default()
        }
        Remedy::RestoreQuote(source) => {
            quotes::restore(document, finding, &document.sources[*source])
        }
        Remedy::InsertQuote(source) => quotes::insert(document, &document.sources[*source]),
        Remedy::ChoosePillar(key) => keys::choose_pillar(analysis, key),
        Remedy::ChooseFormat => keys::choose_format(finding),
        Remedy::AddPersonaKey(key) => persona::add_key(document, key),
        Remedy::AddPersonaBans => persona::add_bans(document),
        Remedy::AddPersonaExamples => persona::add_examples(document),
        Remedy::Wording(replacements) => Site::of(analysis, finding)
            .map(|site| wording::fixes(&site, replacements))
            .unwrap_or_default(),
    }
}

/// Fixes that touch each other wait for the next pass.
const MAX_PASSES: usize = 12;
/// Fewer than this many are not worth handing to another thread.
pub const FINDINGS_PER_THREAD: usize = 256;

/// The document after every safe fix, if there is one, and how many there were.
pub fn fix_all(analysis: &Analysis) -> (Option<Analysis>, usize) {
    let mut analyzer = analysis.analyzer();
    let (mut latest, mut total) = (None, 0);
    for _ in 0..MAX_PASSES {
        let current: &Analysis = latest.as_ref().unwrap_or(analysis);
        let mut edits: Vec<Edit> = Vec::new();
        // A safe second choice is not what the writer would get from the quick fix.
        let first = |finding: &Finding| {
            let has_none =
                matches!(&finding.remedy, Remedy::Wording(all) if all.iter().all(|it| !it.is_safe));
            (!has_none)
                .then(|| fixes(current, finding))?
                .into_iter()
                .next()
                .filter(|fix| fix.is_safe)
        };
        let findings = current.findings.par_iter().with_min_len(FINDINGS_PER_THREAD);
        for fix in findings.filter_map(first).collect::<Vec<Fix>>() {
            if edits.last().is_none_or(|last| last.span.end < fix.edits[0].span.start) {
                edits.extend(fix.edits);
                total += 1;
            }
        }
        if edits.is_empty() {
            break;
        }
        latest = Some(analyzer.analyze(apply_edits(&current.document.text, &edits)));
    }
    (latest, total)
}

/// A finding in its block and sentence. Spans index the block's text.
struct Site<'a> {
    analysis: &'a Analysis,
    finding: &'a Finding,
    block: &'a Block,
    hit: Span,
    /// The prose near the hit, without scaffolding.
    window: Span,
    sentence: Span,
    language: Language,
}

const WINDOW: usize = 200;
/// How far from an edit a pattern that it completes can start or end.
const PATTERN_REACH: usize = 90;

impl<'a> Site<'a> {
    fn of(analysis: &'a Analysis, finding: &'a Finding) -> Option<Site<'a>> {
        let document = &analysis.document;
        let block =
            document.blocks_at(finding.span).iter().find(|it| it.extent().covers(finding.span))?;
        let hit = block.local(finding.span);
        let passages = &block.cues.passages;
        let passage = match document.kind {
            Kind::Script => {
                passages.get(passages.partition_point(|it| it.span.end < hit.end))?.span
            }
            Kind::Persona | Kind::Prose => block.whole(),
        };
        let near = passage.covers(hit).then(|| hit.widened(WINDOW, &block.text))?;
        let window = Span::new(near.start.max(passage.start), near.end.min(passage.end));
        let all = sentences(&block.text[window]).into_iter().map(|it| it.shifted(window.start));
        let sentence =
            all.filter(|it| it.overlaps(hit)).reduce(|a, b| Span::new(a.start, b.end))?;
        let sentence = Span::new(sentence.start.min(hit.start), sentence.end.max(hit.end));
        let language = LanguageVotes::of(&block.text[sentence]).winner().or(block.votes.winner());
        let language = language.unwrap_or(document.language);
        Some(Site { analysis, finding, block, hit, window, sentence, language })
    }

    fn text(&self) -> &'a str {
        &self.block.text
    }

    /// The sentence up to the hit.
    fn before(&self) -> &'a str {
        &self.text()[self.sentence.start..self.hit.start]
    }

    /// The prose from the hit on, beyond its sentence.
    fn after(&self) -> &'a str {
        &self.text()[self.hit.end..self.window.end]
    }

    fn starts_sentence(&self) -> bool {
        !self.before().contains(char::is_alphanumeric)
    }

    /// Some writers start in lower case on purpose.
    fn starts_in_lower_case(&self) -> bool {
        self.text()[self.sentence]
            .chars()
            .find(|c| c.is_alphanumeric())
            .is_some_and(char::is_lowercase)
    }

    /// The edit that gives the word at `offset` a capital, unless it is spelled so on purpose or
    /// belongs to someone else.
    fn capitalize(&self, offset: usize) -> Option<Edit> {
        let rest =
            self.text()[offset..self.window.end].trim_start_matches([' ', '"', '“', '„', '(']);
        let first = rest.chars().next().filter(|c| c.is_lowercase())?;
        let span = Span::new(0, first.len_utf8()).shifted(self.window.end - rest.len());
        let is_brand = rest.chars().take_while(|c| c.is_alphabetic()).any(char::is_uppercase);
        let is_foreign = self.block.hidden.overlaps(span)
            || self.analysis.document.protected.overlaps(self.block.source(span));
        (!is_brand && !is_foreign).then(|| Edit::replace(span, first.to_uppercase().to_string()))
    }

    /// A fix from edits of the block's text, unless it would touch a quote, break the markup or
    /// cause a new finding.
    fn fix(&self, title: String, mut edits: Vec<Edit>, is_safe: bool) -> Option<Fix> {
        edits.sort_by_key(|edit| edit.span);
        if edits.iter().any(|edit| !self.window.covers(edit.span)) || self.causes_finding(&edits) {
            return None;
        }
        let document = &self.analysis.document;
        let in_source = edits.iter().map(|edit| self.block.edit_source(&document.text, edit));
        let edits: Vec<Edit> = in_source.collect::<Option<_>>()?;
        let is_off_limits = |edit: &Edit| {
            document.protected.overlaps(edit.span)
                || self.analysis.suppressions.covers(&self.finding.rule, edit.span)
        };
        let is_sound = !edits.iter().any(is_off_limits)
            && edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start)
            && !starts_new_block(&document.text, edits.first()?);
        // Words in quote marks may be someone else's, even where nothing says so.
        let is_safe = is_safe && !self.block.quotations.all.overlaps(self.hit);
        is_sound.then_some(Fix { title, edits, is_safe })
    }

    fn causes_finding(&self, edits: &[Edit]) -> bool {
        let settings = self.analysis.settings();
        let scanner = self.analysis.setup.scanner(self.analysis.document.kind == Kind::Script);
        let (Some(first), Some(last)) = (edits.first(), edits.last()) else { return false };
        let near = Span::new(first.span.start, last.span.end).widened(PATTERN_REACH, self.text());
        let near = Span::new(near.start.max(self.window.start), near.end.min(self.window.end));
        let within = |edit: &Edit| {
            Edit::replace(
                Span::new(edit.span.start - near.start, edit.span.end - near.start),
                &edit.text,
            )
        };
        let old = &self.text()[near];
        let new = apply_edits(old, &edits.iter().map(within).collect::<Vec<_>>());
        let mut added = scanner.rules_hit(&new, self.block.kind);
        added.retain(|rule| settings.shows(rule));
        if !added.is_empty() {
            for rule in scanner.rules_hit(old, self.block.kind) {
                added.iter().position(|it| Arc::ptr_eq(it, rule)).map(|at| added.swap_remove(at));
            }
        }
        !added.is_empty()
    }
}

/// Whether an edit near the start of a line would make it a list item, heading or indented block:
/// "3!" must not become "3.".
fn starts_new_block(text: &str, edit: &Edit) -> bool {
    let near = edit.span.widened(16, text);
    let before = &text[near.start..edit.span.start];
    let Some(lead) = before
        .rfind(['\n', '\r'])
        .map(|at| &before[at + 1..])
        .or((near.start == 0).then_some(before))
    else {
        return false;
    };
    let has_marker = |middle: &str| {
        let line = format!("{lead}{middle}{}", &text[edit.span.end..near.end]);
        let line = line
            [lead.len() - lead.trim_start_matches([' ', '\t', '>', '-', '*', '+']).len()..]
            .trim_start_matches([' ', '\t']);
        let word = line.split([' ', '\n', '\r']).next().unwrap_or("");
        let is_number = word.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok());
        is_number
            || word.starts_with('>')
            || !word.is_empty() && word.chars().all(|c| "-+*#=".contains(c))
    };
    has_marker(&edit.text) && !has_marker(&text[edit.span])
}

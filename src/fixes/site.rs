//! A finding at its place in the text, and what every fix made there has to keep to.

use std::sync::Arc;

use crate::analysis::Analysis;
use crate::document::{Block, Channel, Kind, MarkKind};
use crate::language::grammar::is_title_case;
use crate::language::{Language, LanguageVotes, Token, sentences, tokens};
use crate::rules::{Finding, Fix, Rule};
use crate::text::words::is_quote_mark;
use crate::text::{Edit, Span, apply_edits};

/// Spans index the block's text.
pub struct Site<'a> {
    pub analysis: &'a Analysis,
    pub finding: &'a Finding,
    pub block: &'a Block,
    pub hit: Span,
    /// The stretch of speech or prose around the hit, without scaffolding.
    pub passage: Span,
    /// The part of it that is near the hit.
    pub window: Span,
    pub sentence: Span,
    pub language: Language,
}

const WINDOW: usize = 300;
/// How far from an edit a pattern that it completes can start or end.
const PATTERN_REACH: usize = 90;

impl<'a> Site<'a> {
    pub fn of(analysis: &'a Analysis, finding: &'a Finding) -> Option<Site<'a>> {
        let document = &analysis.document;
        let block =
            document.blocks_at(finding.span).iter().find(|it| it.extent().covers(finding.span))?;
        let hit = block.local(finding.span);
        let passage = match document.kind {
            Kind::Script if finding.rule.counts_in_notes => {
                block.passage_at(hit).map_or(block.whole(), |it| it.span)
            }
            Kind::Script => block.passage_at(hit)?.span,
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
        Some(Site { analysis, finding, block, hit, passage, window, sentence, language })
    }

    pub fn text(&self) -> &'a str {
        &self.block.text
    }

    pub fn block_index(&self) -> usize {
        let blocks = &self.analysis.document.blocks;
        blocks.partition_point(|it| it.extent().start < self.block.extent().start)
    }

    /// How the audience of a script gets the hit.
    pub fn channel(&self) -> Option<Channel> {
        self.block.passage_at(self.hit).map(|it| it.channel)
    }

    /// The sentence up to the hit.
    pub fn before(&self) -> &'a str {
        &self.text()[self.sentence.start..self.hit.start]
    }

    /// The prose from the hit on, beyond its sentence.
    pub fn after(&self) -> &'a str {
        &self.text()[self.hit.end..self.window.end]
    }

    /// The words and marks of the sentence before the hit, and those after it.
    pub fn neighbours(&self) -> (Vec<Token<'a>>, Vec<Token<'a>>) {
        let before = tokens(self.text(), Span::new(self.sentence.start, self.hit.start));
        (before, tokens(self.text(), Span::new(self.hit.end, self.sentence.end)))
    }

    pub fn starts_sentence(&self) -> bool {
        !self.before().contains(char::is_alphanumeric)
    }

    /// Whether the sentence may really be lines that lack their full stops, as slides and lists do.
    pub fn joins_lines(&self) -> bool {
        let starts = &self.block.line_starts;
        let inner = starts[starts.partition_point(|&it| it <= self.sentence.start)..].iter();
        let mut inner = inner.take_while(|&&it| it < self.sentence.end);
        inner.any(|&it| !self.text()[it..].starts_with(char::is_lowercase))
    }

    /// Some writers start in lower case on purpose.
    pub fn starts_in_lower_case(&self) -> bool {
        let mut characters = self.text()[self.sentence].chars();
        characters.find(|c| c.is_alphanumeric()).is_some_and(char::is_lowercase)
    }

    /// The edit that gives the word at `offset` a capital, unless it is spelled so on purpose or
    /// belongs to someone else.
    pub fn capitalize(&self, offset: usize) -> Option<Edit> {
        let rest =
            self.text()[offset..self.window.end].trim_start_matches([' ', '"', '“', '„', '(']);
        let first = rest.chars().next().filter(|c| c.is_lowercase())?;
        let span = Span::new(0, first.len_utf8()).shifted(self.window.end - rest.len());
        let is_brand = rest.chars().take_while(|c| c.is_alphabetic()).any(char::is_uppercase);
        let is_foreign = self.block.hidden.overlaps(span)
            || self.analysis.document.protected.overlaps(self.block.source(span));
        (!is_brand && !is_foreign && !self.starts_in_lower_case())
            .then(|| Edit::replace(span, first.to_uppercase().to_string()))
    }

    /// A fix from edits of the block's text, unless it would touch a quote or a title, break the
    /// markup or cause a new finding.
    pub fn fix(&self, title: String, mut edits: Vec<Edit>, is_safe: bool) -> Option<Fix> {
        edits.sort_by_key(|edit| edit.span);
        let are_apart = edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start);
        let are_near = edits.iter().all(|edit| self.window.covers(edit.span));
        if !are_apart || !are_near || self.is_in_title() || self.causes_finding(&edits) {
            return None;
        }
        let text = &self.analysis.document.text;
        let in_source = edits.iter().map(|edit| self.block.edit_source(text, edit));
        let edits: Vec<Edit> = in_source.collect::<Option<_>>()?;
        if starts_new_block(text, edits.first()?) {
            return None;
        }
        let fix = source_fix(self.analysis, self.finding, title, edits)?;
        Some(Fix { is_safe: is_safe && self.is_plainly_the_writers(), ..fix })
    }

    /// Whether the hit is part of a title or a name that its sentence cites, in quote marks, in italics
    /// or as a link.
    fn is_in_title(&self) -> bool {
        let marks = self.block.marks_from(self.window);
        let marked = marks.filter(|it| matches!(it.kind, MarkKind::Emphasis | MarkKind::Link));
        let quoted = self.block.quotations.around(self.hit);
        let is_title = |span: Span| {
            let words = self.text()[span].trim_matches(is_quote_mark);
            let start = self.sentence.start.min(span.start);
            let lead = self.text()[start..span.start].trim_end_matches(is_quote_mark).trim_end();
            let is_cited = lead.ends_with(char::is_alphanumeric)
                && words.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
                && words.contains(' ')
                && !words.ends_with(['.', '!']);
            let is_part = span.len() + 2 < self.sentence.len();
            is_cited || is_part && is_title_case(words)
        };
        marked.map(|it| it.span).filter(|it| it.covers(self.hit)).chain(quoted).any(is_title)
    }

    /// Words in quote marks, a blockquote, a link or italics may be someone else's, or a title,
    /// even where nothing says so.
    fn is_plainly_the_writers(&self) -> bool {
        let mut marks = self.block.marks_from(self.window);
        let is_set_apart =
            marks.any(|it| it.kind != MarkKind::Strong && it.span.overlaps(self.hit));
        let is_quoted = self.block.in_blockquote || self.block.quotations.all.overlaps(self.hit);
        !is_set_apart && (!is_quoted || self.is_quoted_as_speech())
    }

    /// Whether the quote marks or the blockquote only mark a line of speech, as around it.
    fn is_quoted_as_speech(&self) -> bool {
        const NEIGHBOURS: usize = 12;
        let is_quoted = |block: &Block, passage: Span| {
            let mut quotations = block.quotations.all.overlapping(passage);
            quotations.next().map_or(block.in_blockquote, |it| it.covers(passage))
        };
        let blocks = &self.analysis.document.blocks;
        let at = self.block_index();
        let near = &blocks[at.saturating_sub(NEIGHBOURS)..blocks.len().min(at + NEIGHBOURS)];
        let spoken = near.iter().filter_map(|block| {
            let passage = block.passages().find(|it| it.channel == Channel::Spoken)?;
            Some(is_quoted(block, passage.span))
        });
        let spoken: Vec<bool> = spoken.collect();
        let has_label = self.text()[..self.passage.start].contains(':');
        let is_convention = !spoken.contains(&false) && (spoken.len() > 2 || has_label);
        let inner = Span::new(self.passage.start, self.hit.start);
        let is_nested = self.text()[inner].matches(['"', '“', '„', '‘']).count() > 1;
        self.analysis.document.kind == Kind::Script
            && is_convention
            && is_quoted(self.block, self.passage)
            && !is_nested
    }

    fn causes_finding(&self, edits: &[Edit]) -> bool {
        let settings = self.analysis.settings();
        let scanner = self.analysis.setup.scanner(self.analysis.document.kind == Kind::Script);
        let (Some(first), Some(last)) = (edits.first(), edits.last()) else { return false };
        let near = Span::new(first.span.start, last.span.end).widened(PATTERN_REACH, self.text());
        let near = Span::new(near.start.max(self.window.start), near.end.min(self.window.end));
        let within = |edit: &Edit| {
            let span = Span::new(edit.span.start - near.start, edit.span.end - near.start);
            Edit::replace(span, &edit.text)
        };
        let old = &self.text()[near];
        let new = apply_edits(old, &edits.iter().map(within).collect::<Vec<_>>());
        // A fix takes away a hit of its own rule. Counting the others again for each of them would
        // cost the square of their number.
        let is_other = |rule: &Rule| rule.id != self.finding.rule.id && settings.shows(rule);
        let mut added = scanner.rules_hit(&new, self.block.kind, &is_other);
        if !added.is_empty() {
            let is_added = |rule: &Rule| added.iter().any(|it| it.id == rule.id);
            for rule in scanner.rules_hit(old, self.block.kind, &is_added) {
                added.iter().position(|it| Arc::ptr_eq(it, rule)).map(|at| added.swap_remove(at));
            }
        }
        !added.is_empty()
    }
}

/// A fix from edits of the source, in order, unless one touches a quote or silenced text.
pub fn source_fix(
    analysis: &Analysis,
    finding: &Finding,
    title: String,
    edits: Vec<Edit>,
) -> Option<Fix> {
    let is_off_limits = |edit: &Edit| {
        analysis.document.protected.overlaps(edit.span)
            || analysis.suppressions.covers(&finding.rule, edit.span)
    };
    let is_sound = !edits.iter().any(is_off_limits)
        && edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start);
    is_sound.then_some(Fix { title, edits, is_safe: false })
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

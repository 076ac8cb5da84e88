//! `<!-- voicegate-disable -->` and its kin. In the frontmatter they are `#` comments.

use std::collections::HashMap;

use crate::document::frontmatter::Entry;
use crate::document::{BlockKind, Document};
use crate::rules::{Finding, Rule, RuleId, catalog};
use crate::settings::Settings;
use crate::text::{Edit, Span, SpanSet, excerpt, line_ending, line_span, lines};

/// By selector: a rule id, the part before its slash, or nothing for every rule.
#[derive(Debug, Default)]
pub struct Suppressions {
    /// Offsets at which a selector is switched off (`true`) or on again.
    switches: HashMap<String, Vec<(usize, bool)>>,
    lines: HashMap<String, SpanSet>,
}

#[derive(Clone, Copy, PartialEq)]
enum Directive {
    Disable,
    Enable,
    DisableLine,
    DisableNextLine,
}

impl Suppressions {
    /// Adds a finding to `findings` for each selector that names no rule.
    pub fn read(
        document: &Document,
        settings: &Settings,
        findings: &mut Vec<Finding>,
    ) -> Suppressions {
        let text = document.text.as_str();
        let mut switches: HashMap<String, Vec<_>> = HashMap::new();
        let mut lines: HashMap<&str, Vec<Span>> = HashMap::new();
        let first_prose = document.blocks.first().map_or(text.len(), |block| block.extent().start);
        // Many comments may share one huge line.
        let (mut line, mut next_line) = (Span::default(), None);
        for comment in yaml_comments(document).chain(document.comments.iter().copied()) {
            let Some((directive, selectors)) = parse(&text[comment]) else { continue };
            if !line.covers(comment) {
                line = Span::new(
                    line_span(text, comment.start).start,
                    line_span(text, comment.end).end,
                );
                next_line = None;
            }
            for selector in selectors {
                if !selector.is_empty() && !settings.knows(selector) {
                    let found = format!(
                        "“{}” is no rule. {}",
                        excerpt(selector, 60),
                        catalog::suggestion(selector)
                    );
                    findings.push(Finding::new(RuleId::CONFIG_UNKNOWN_RULE, comment, &found));
                }
                let covered = match directive {
                    Directive::DisableLine => line,
                    Directive::DisableNextLine => {
                        *next_line.get_or_insert_with(|| line_after(document, line))
                    }
                    Directive::Disable | Directive::Enable => {
                        // Above the first words, a comment speaks for the frontmatter too.
                        let from = if comment.end <= first_prose { 0 } else { comment.start };
                        let switch = (from, directive == Directive::Disable);
                        switches.entry(selector.to_owned()).or_default().push(switch);
                        continue;
                    }
                };
                lines.entry(selector).or_default().push(covered);
            }
        }
        let lines =
            lines.into_iter().map(|(key, spans)| (key.to_owned(), spans.into_iter().collect()));
        Suppressions { switches, lines: lines.collect() }
    }

    /// Each place at which a selector's silence begins (`true`) or ends, in no order.
    pub fn edges(&self) -> impl Iterator<Item = (&str, usize, bool)> {
        let switches = self.switches.iter().flat_map(|(selector, switches)| {
            switches.iter().map(move |&(at, is_off)| (selector.as_str(), at, is_off))
        });
        let lines = self.lines.iter().flat_map(|(selector, lines)| {
            let selector = selector.as_str();
            lines.iter().flat_map(move |it| [(selector, it.start, true), (selector, it.end, false)])
        });
        switches.chain(lines)
    }

    pub fn covers(&self, rule: &Rule, span: Span) -> bool {
        if self.switches.is_empty() && self.lines.is_empty() {
            return false;
        }
        let selectors = ["", rule.group(), &rule.id];
        let latest = selectors.iter().filter_map(|&selector| {
            let switches = self.switches.get(selector)?;
            switches[..switches.partition_point(|&(from, _)| from <= span.start)].last()
        });
        let span = Span::new(span.start, span.end.max(span.start + 1));
        latest.max_by_key(|(from, _)| from).is_some_and(|&(_, is_off)| is_off)
            || selectors
                .iter()
                .filter_map(|&it| self.lines.get(it))
                .any(|lines| lines.overlaps(span))
    }
}

/// Whether an HTML comment is one of these.
pub fn is_directive(comment: &str) -> bool {
    parse(comment).is_some()
}

fn parse(comment: &str) -> Option<(Directive, Vec<&str>)> {
    let inner = comment.trim_start_matches('#').trim_start_matches("<!--").trim();
    let inner = inner.trim_start_matches("<!--").trim_end_matches("-->").trim();
    // What follows " -- " is the writer's reason.
    let mut words =
        inner.strip_prefix("voicegate-")?.split(" -- ").next()?.split([' ', ',', '\t', '\r', '\n']);
    let directive = match words.next()? {
        "disable" => Directive::Disable,
        "enable" => Directive::Enable,
        "disable-line" => Directive::DisableLine,
        "disable-next-line" => Directive::DisableNextLine,
        _ => return None,
    };
    let selectors: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    Some((directive, if selectors.is_empty() { vec![""] } else { selectors }))
}

fn yaml_comments(document: &Document) -> impl Iterator<Item = Span> + '_ {
    let yaml = document.frontmatter.as_ref().map(|it| it.fences.yaml).unwrap_or_default();
    lines(&document.text[yaml]).filter_map(move |line| {
        let line = line.shifted(yaml.start).trimmed(&document.text);
        let text = &document.text[line];
        let hash = text[..text.find("voicegate-")?].rfind('#')?;
        Some(Span::new(line.start + hash, line.end))
    })
}

/// The next line that is not blank or another directive; in the frontmatter, with its value.
fn line_after(document: &Document, line: Span) -> Span {
    let text = document.text.as_str();
    let is_skipped = |line: &Span| {
        let content = text[*line].trim_start_matches([' ', '\t', '>']).trim_end();
        content.is_empty()
            || content.find("-->").is_some_and(|at| at + 3 == content.len())
                && is_directive(content)
    };
    let mut rest = lines(&text[line.end..]).skip(1).map(|it| it.shifted(line.end));
    let Some(next) = rest.by_ref().take(8).find(|it| !is_skipped(it)) else {
        return Span::at(line.end);
    };
    if next.start >= document.body_start {
        return next;
    }
    let indent = |line: Span| text[line].len() - text[line].trim_start().len();
    let value = rest.take_while(|&it| it.end < document.body_start && indent(it) > indent(next));
    Span::new(next.start, value.last().unwrap_or(next).end)
}

/// The edit that accepts one finding where it stands.
pub fn ignore_here(document: &Document, finding: &Finding) -> Edit {
    let (text, id) = (document.text.as_str(), &finding.rule.id);
    let newline = line_ending(text);
    let Some(frontmatter) =
        document.frontmatter.as_ref().filter(|it| finding.span.start < it.fences.end)
    else {
        return Edit::insert(
            comment_place(document, finding.span),
            format!(" <!-- voicegate-disable-line {id} -->"),
        );
    };
    let key = frontmatter
        .entries
        .as_ref()
        .ok()
        .and_then(|entries| key_above(entries, finding.span.start));
    let key_line = key.map(|key| line_span(text, key.start));
    match key_line {
        Some(line) => {
            let indent = &text[line.start..line.end - text[line].trim_start().len()];
            Edit::insert(line.start, format!("{indent}# voicegate-disable-next-line {id}{newline}"))
        }
        None => Edit::insert(
            frontmatter.fences.yaml.start,
            format!("# voicegate-disable {id}{newline}"),
        ),
    }
}

/// The innermost key that starts at or before `offset`.
fn key_above(entries: &[Entry], offset: usize) -> Option<Span> {
    let entry = entries.iter().rfind(|entry| entry.key_span.start <= offset)?;
    let mut nested = entry.node.items().iter().rev().chain([&entry.node]);
    Some(nested.find_map(|node| key_above(node.entries(), offset)).unwrap_or(entry.key_span))
}

/// The end of the finding's line, unless that is outside its table cell or inside code or a tag.
fn comment_place(document: &Document, span: Span) -> usize {
    let text = document.text.as_str();
    let line = line_span(text, span.start);
    let end = line.start + text[line].trim_end().trim_end_matches('\\').trim_end().len();
    let Some(block) = document.blocks_at(Span::at(span.start)).last() else { return end };
    if matches!(block.kind, BlockKind::TableCell | BlockKind::TableHeader) {
        return block.extent().end;
    }
    let next_line = block
        .line_starts
        .iter()
        .map(|&at| block.source(Span::new(at - 1, at)))
        .find(|it| it.end > end);
    let ends_in_prose =
        block.extent().end <= end || next_line.is_some_and(|it| it.start <= line.end);
    if ends_in_prose { end } else { span.end.min(end) }
}

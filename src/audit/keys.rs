//! Writes the audit's two keys value by value, around whatever the writer has added to them.

use super::own_text::{entry_lines, key_lines};
use super::record::{Field, Violation};
use super::{RESULTS_KEY, RUN_KEY, Record};
use crate::document::Document;
use crate::document::frontmatter::{Entry, Node, Value};
use crate::text::{Edit, Span, line_ending, line_span, lines};

pub fn edits(document: &Document, record: &Record) -> Vec<Edit> {
    let text = document.text.as_str();
    let has_same_violations =
        Record::read(document).is_some_and(|stored| stored.violations == record.violations);
    let writer = Writer { text, line_end: line_ending(text), has_same_violations };
    let blocks = [(RESULTS_KEY, record.result_fields()), (RUN_KEY, record.run_fields())];
    let Some(frontmatter) = &document.frontmatter else {
        let yaml = blocks.map(|(key, fields)| writer.block("", key, &fields)).concat();
        let fence = format!("---{}", writer.line_end);
        return vec![Edit::insert(document.body_start, format!("{fence}{yaml}{fence}"))];
    };
    let first_key = frontmatter.entries.iter().flatten().next();
    let indent = first_key.map_or("", |entry| writer.indent_of(entry));
    let (mut edits, mut next) = (Vec::new(), frontmatter.fences.yaml.end);
    for (key, fields) in blocks {
        match frontmatter.entry(key).zip(key_lines(text, frontmatter, key)) {
            Some((entry, span)) => {
                edits.extend(writer.update(entry, span, &fields));
                next = writer.after_inner_comments(span, indent);
            }
            None => edits.push(Edit::insert(next, writer.block(indent, key, &fields))),
        }
    }
    edits
}

struct Writer<'a> {
    text: &'a str,
    line_end: &'a str,
    has_same_violations: bool,
}

impl<'a> Writer<'a> {
    fn block(&self, indent: &str, key: &str, fields: &[Field]) -> String {
        let inner = format!("{indent}  ");
        let fields: String = fields.iter().map(|field| self.field(&inner, field, &[])).collect();
        format!("{indent}{key}:{}{fields}", self.line_end)
    }

    /// A field's lines. The first of `comments` stays on its first line, and the rest go below.
    fn field(&self, indent: &str, (key, value): &Field, comments: &[String]) -> String {
        let yaml = format!("{key}:{value}");
        let mut lines: Vec<String> = yaml.lines().map(str::to_owned).collect();
        if let Some((first, rest)) = comments.split_first() {
            lines[0].push_str(first);
            lines.extend(rest.iter().map(|comment| format!("  {}", comment.trim_start())));
        }
        lines.iter().flat_map(|line| [indent, line, self.line_end]).collect()
    }

    /// `span` holds the lines of `block`.
    fn update(&self, block: &Entry, span: Span, fields: &[Field]) -> Vec<Edit> {
        let entries = block.node.entries();
        let has_own_line = |entry: &Entry| {
            let line = line_span(self.text, entry.key_span.start);
            line.start > span.start && self.text[line.start..entry.key_span.start].trim().is_empty()
        };
        if entries.is_empty() || self.is_flow(block) || !entries.iter().all(has_own_line) {
            return vec![Edit::replace(span, self.unfolded(block, span, fields))];
        }
        let indent = self.indent_of(&entries[0]);
        let first_line = lines(&self.text[span]).next().unwrap_or_default();
        let (mut edits, mut next) = (Vec::new(), span.start + first_line.end);
        for field in fields {
            let old = block.node.entry(field.0);
            match old.and_then(|old| Some((old, entry_lines(self.text, old, entries, span.end)?))) {
                Some((old, old_span)) => {
                    if !self.says_already(old, field) {
                        let comments = self.remarks_on(old, old_span);
                        edits.push(Edit::replace(old_span, self.field(indent, field, &comments)));
                    }
                    next = old_span.end;
                }
                None => edits.push(Edit::insert(next, self.field(indent, field, &[]))),
            }
        }
        edits
    }

    /// The block anew with a key on each line, for one that was empty, a placeholder or `{...}`.
    fn unfolded(&self, block: &Entry, span: Span, fields: &[Field]) -> String {
        let (text, indent) = (self.text, self.indent_of(block));
        let entries = block.node.entries();
        let is_placeholder = !matches!(block.node.value, Value::Null | Value::Map(_))
            && !text[block.node.span].is_empty();
        let mut kept = if is_placeholder {
            let value = &text[block.key_span.end..span.end];
            let value = value.trim_start_matches([' ', ':']);
            let value_lines =
                lines(value).map(|line| value[line].trim()).filter(|it| !it.is_empty());
            value_lines.map(|line| format!("# {line}")).collect()
        } else {
            self.comments_in(block, span)
                .into_iter()
                .map(|it| text[it].trim().to_owned())
                .collect::<Vec<_>>()
        };
        for (at, entry) in entries.iter().enumerate() {
            if fields.iter().all(|field| field.0 != entry.key) {
                let closing = || text[..span.end].rfind('}').unwrap_or(span.end);
                let end = entries.get(at + 1).map_or_else(closing, |next| next.key_span.start);
                let source = text.get(entry.key_span.start..end).unwrap_or_default();
                kept.push(source.trim_end().trim_end_matches(',').to_owned());
            }
        }
        let kept: String =
            kept.iter().flat_map(|line| [indent, "  ", line, self.line_end]).collect();
        self.block(indent, &block.key, fields) + &kept
    }

    fn says_already(&self, old: &Entry, (key, value): &Field) -> bool {
        match old.node.text() {
            Some(text) => text == value.trim().trim_matches('"'),
            None => *key == "violations" && self.has_same_violations,
        }
    }

    /// The writer's comments in a field, and as comments too the lines of violations that they
    /// gave a key of their own. The first is the comment on the field's first line, or is empty.
    fn remarks_on(&self, field: &Entry, span: Span) -> Vec<String> {
        let first_line = line_span(self.text, span.start);
        let comments = self.comments_in(field, span);
        let mut remarks: Vec<String> =
            comments.iter().map(|&it| self.text[it].to_owned()).collect();
        if !comments.first().is_some_and(|&first| first_line.covers(first)) {
            remarks.insert(0, String::new());
        }
        let keys = field.node.items().iter().flat_map(Node::entries);
        for added in keys.filter(|entry| !Violation::KEYS.contains(&&*entry.key)) {
            let line = line_span(self.text, added.key_span.start);
            remarks.push(format!("# {}", self.text[line].trim()));
        }
        remarks
    }

    /// Each comment with the blanks before it. A `#` inside a quoted value starts none.
    fn comments_in(&self, entry: &Entry, span: Span) -> Vec<Span> {
        fn is_in_scalar(node: &Node, at: usize) -> bool {
            node.text().is_some() && node.span.contains(at)
                || node.items().iter().any(|item| is_in_scalar(item, at))
                || node.entries().iter().any(|entry| is_in_scalar(&entry.node, at))
        }
        let comment_of = |line: Span| {
            let marks = self.text[line].match_indices('#').map(|(at, _)| line.start + at);
            let mut marks = marks.filter(|&at| self.text[..at].ends_with(char::is_whitespace));
            let mark = marks.find(|&at| !is_in_scalar(&entry.node, at))?;
            let start = line.start + self.text[line.start..mark].trim_end().len();
            Some(Span::new(start, line.trimmed(self.text).end))
        };
        lines(&self.text[span]).filter_map(|line| comment_of(line.shifted(span.start))).collect()
    }

    /// The end of a block with the indented comments that close it.
    fn after_inner_comments(&self, block: Span, indent: &str) -> usize {
        let rest = &self.text[block.end..];
        let is_inner = |&line: &Span| {
            rest[line]
                .strip_prefix(indent)
                .is_some_and(|it| it.starts_with(' ') && it.trim().starts_with('#'))
        };
        block.end + lines(rest).take_while(is_inner).last().map_or(0, |line| line.end)
    }

    fn is_flow(&self, block: &Entry) -> bool {
        self.text[block.node.span.start..].starts_with('{')
    }

    fn indent_of(&self, entry: &Entry) -> &'a str {
        let line = &self.text[line_span(self.text, entry.key_span.start)];
        &line[..line.len() - line.trim_start_matches(' ').len()]
    }
}

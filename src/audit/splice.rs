//! Turns an audit into edits that touch nothing else, and proves it before handing them out.

use anyhow::{Result, bail, ensure};

use super::own_text::{BAIT_COMMENT, comments_starting, with_its_space};
use super::{Fingerprint, Grounds, RESULTS_KEY, RUN_KEY, Record, hash_of_text, keys};
use crate::document::frontmatter::{Entry, Node, Value};
use crate::document::{Document, Draft, ParseOptions};
use crate::text::{Edit, Span, apply_edits, line_ending, line_span, plain};

/// What Gate 7 has to say about the passage at an offset, for the comment above its beat.
pub struct BeatComment {
    pub at: usize,
    pub says: String,
}

/// The edits that store `record`: sorted, disjoint, and none if the document says all of it
/// already. `comments`, if given, replace the Gate 7 comments. The error gives the reason for a
/// refusal.
pub fn splice(
    document: &Document,
    reading: ParseOptions,
    record: &Record,
    comments: Option<&[BeatComment]>,
) -> Result<Vec<Edit>> {
    if let Some(problem) = document.frontmatter_problem() {
        bail!("the frontmatter cannot be read: {}", problem.cause);
    }
    // Above a table row or inside a list item, a comment could change how the text reads.
    let at_top: Vec<BeatComment> = comments
        .unwrap_or_default()
        .iter()
        .map(|it| BeatComment { at: document.body_start, says: it.says.clone() })
        .collect();
    for comments in [comments, comments.and(Some(&at_top[..]))] {
        let mut edits = keys::edits(document, record);
        edits.extend(comments.into_iter().flat_map(|comments| comment_edits(document, comments)));
        let Some(edits) = joined(edits) else { continue };
        let after = Document::parse(apply_edits(&document.text, &edits), reading);
        if changes_only_the_audit(document, &after, record) {
            return Ok(edits.iter().filter_map(|edit| shrunk(&document.text, edit)).collect());
        }
    }
    let is_flow = document.frontmatter.as_ref().is_some_and(|frontmatter| {
        document.text[frontmatter.fences.yaml].trim_start().starts_with('{')
    });
    ensure!(
        !is_flow,
        "the frontmatter is one `{{...}}` mapping; put each key on a line of its own"
    );
    bail!(
        "it would change other keys or text; remove any YAML anchor, alias or merge that involves \
         `{RESULTS_KEY}` or `{RUN_KEY}`"
    )
}

fn comment_edits(document: &Document, comments: &[BeatComment]) -> Vec<Edit> {
    let text = &document.text;
    let old = comments_starting(document, BAIT_COMMENT);
    let mut edits: Vec<Edit> = old.map(|it| Edit::delete(with_its_space(text, it))).collect();
    let mut placed: Vec<(usize, &str)> =
        comments.iter().map(|it| (line_above(document, it.at), &*it.says)).collect();
    placed.sort_by_key(|&(at, _)| at);
    for beat in placed.chunk_by(|one, next| one.0 == next.0) {
        let says: Vec<String> = beat.iter().map(|(_, says)| plain::comment(says)).collect();
        let comment = format!("<!-- {BAIT_COMMENT} {} -->{}", says.join(" "), line_ending(text));
        edits.push(Edit::insert(beat[0].0, comment));
    }
    edits
}

/// The start of the line that holds the label of the beat at `offset`, or else its paragraph.
fn line_above(document: &Document, offset: usize) -> usize {
    let text = &document.text;
    let label = document.beat_at(offset).map(|beat| beat.label.start);
    let paragraph = || document.blocks_at(Span::at(offset)).first().map(|it| it.extent().start);
    let mut start = line_span(text, label.or_else(paragraph).unwrap_or(offset)).start;
    // A `disable-next-line` comment has to stay next to its line.
    let own: Vec<Span> = comments_starting(document, "voicegate").collect();
    for line in own.into_iter().rev().map(|comment| with_its_space(text, comment)) {
        if line.end == start {
            start = line.start;
        }
    }
    start.max(document.body_start)
}

/// Sorts the edits and makes one of those that meet. There are none if any two overlap.
fn joined(mut edits: Vec<Edit>) -> Option<Vec<Edit>> {
    edits.sort_by_key(|edit| edit.span);
    let mut joined: Vec<Edit> = Vec::new();
    for edit in edits {
        match joined.last_mut() {
            Some(last) if edit.span.start < last.span.end => return None,
            Some(last) if edit.span.start == last.span.end => {
                last.span.end = edit.span.end;
                last.text.push_str(&edit.text);
            }
            _ => joined.push(edit),
        }
    }
    Some(joined)
}

fn shrunk(text: &str, edit: &Edit) -> Option<Edit> {
    let change = Edit::between(&text[edit.span], &edit.text)?;
    Some(Edit::replace(change.span.shifted(edit.span.start), change.text))
}

fn changes_only_the_audit(before: &Document, after: &Document, record: &Record) -> bool {
    let own_keys: Vec<&str> =
        record.result_fields().into_iter().chain(record.run_fields()).map(|it| it.0).collect();
    let other_keys = |document: &Document| -> Vec<(String, serde_json::Value)> {
        let entries = document.frontmatter.iter().flat_map(|it| it.entries.iter().flatten());
        let (audit, others): (Vec<&Entry>, Vec<&Entry>) =
            entries.partition(|entry| [RESULTS_KEY, RUN_KEY].contains(&&*entry.key));
        let added = audit.into_iter().flat_map(|entry| entry.node.entries());
        let added = added.filter(|entry| !own_keys.contains(&&*entry.key));
        others.into_iter().chain(added).map(without_spans).collect()
    };
    let fields = |record: &Record| (record.result_fields(), record.run_fields());
    Record::read(after).is_some_and(|stored| fields(&stored) == fields(record))
        && other_keys(before) == other_keys(after)
        && hash_of_text(before) == hash_of_text(after)
        && Fingerprint::of(before, Grounds::default()) == Fingerprint::of(after, Grounds::default())
        && Draft::new(before).text() == Draft::new(after).text()
}

fn without_spans(entry: &Entry) -> (String, serde_json::Value) {
    fn data(node: &Node) -> serde_json::Value {
        match &node.value {
            Value::List(items) => items.iter().map(data).collect(),
            Value::Map(entries) => entries.iter().map(without_spans).collect(),
            _ => node.text().into(),
        }
    }
    (entry.key.clone(), data(&entry.node))
}

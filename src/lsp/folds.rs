//! The audit as a fold, so that its two dozen lines need not stand between the writer and the text.

use tower_lsp_server::ls_types::{FoldingRange, FoldingRangeKind};

use super::open_document::Snapshot;
use crate::audit::{RESULTS_KEY, RUN_KEY};
use crate::text::{Span, lines};

/// One fold, or two if the writer has put keys of their own between the audit's.
pub fn of(snapshot: &Snapshot) -> Vec<FoldingRange> {
    let Some(frontmatter) = &snapshot.analysis.document.frontmatter else { return Vec::new() };
    let entries = frontmatter.entries.as_deref().unwrap_or_default();
    let is_audit = |key: &str| [RESULTS_KEY, RUN_KEY].contains(&key);
    let mut folds = Vec::new();
    for run in entries.chunk_by(|a, b| is_audit(&a.key) && is_audit(&b.key)) {
        if !is_audit(&run[0].key) {
            continue;
        }
        let last_key = run[run.len() - 1].key_span.start;
        let rest = &snapshot.text()[last_key..frontmatter.fences.yaml.end];
        let indented = lines(rest).skip(1).take_while(|line| rest[*line].starts_with(' '));
        let last_line = last_key + indented.last().map_or(0, |line| line.start);
        let range = snapshot.range(Span::new(run[0].key_span.start, last_line));
        if range.start.line < range.end.line {
            folds.push(FoldingRange {
                start_line: range.start.line,
                end_line: range.end.line,
                kind: Some(FoldingRangeKind::Region),
                ..FoldingRange::default()
            });
        }
    }
    folds
}

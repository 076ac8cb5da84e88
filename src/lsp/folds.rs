//! The audit as a fold, so that its two dozen lines need not stand between the writer and the text.

use tower_lsp_server::ls_types::{FoldingRange, FoldingRangeKind};

use super::open_document::Snapshot;
use crate::audit::audit_lines;

pub fn of(snapshot: &Snapshot) -> Vec<FoldingRange> {
    let ranges = audit_lines(&snapshot.analysis.document).into_iter().map(|it| snapshot.range(it));
    ranges
        .filter(|range| range.start.line < range.end.line)
        .map(|range| FoldingRange {
            start_line: range.start.line,
            end_line: range.end.line,
            kind: Some(FoldingRangeKind::Region),
            ..FoldingRange::default()
        })
        .collect()
}

use std::ops::{Index, Range};

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    /// The empty span at `offset`.
    pub fn at(offset: usize) -> Span {
        Span::new(offset, offset)
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn shifted(self, by: usize) -> Span {
        Span::new(self.start + by, self.end + by)
    }

    pub fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    pub fn covers(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Whether the two share a byte, or one is an insertion point inside the other.
    pub fn overlaps(self, other: Span) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// Like [`Span::overlaps`], but meeting at an edge counts.
    pub fn touches(self, other: Span) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// The span without the white space at its ends in `text`.
    pub fn trimmed(self, text: &str) -> Span {
        let rest = text[self].trim_start();
        let start = self.end - rest.len();
        Span::new(start, start + rest.trim_end().len())
    }

    /// The span with up to `margin` more bytes of `text` on each side.
    pub fn widened(self, margin: usize, text: &str) -> Span {
        let start = text.floor_char_boundary(self.start.saturating_sub(margin));
        Span::new(start, text.ceil_char_boundary(self.end + margin))
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span::new(range.start, range.end)
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.range()]
    }
}

impl Index<Span> for String {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.range()]
    }
}

/// Sorted spans that do not overlap, so that a look-up is a binary search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SpanSet(Vec<Span>);

impl SpanSet {
    pub fn overlaps(&self, span: Span) -> bool {
        self.overlapping(span).next().is_some()
    }

    pub fn overlapping(&self, span: Span) -> impl Iterator<Item = Span> + '_ {
        let first = self.0.partition_point(|held| held.end <= span.start);
        self.0[first..].iter().copied().take_while(move |held| held.overlaps(span))
    }

    /// The parts of `span` that the set leaves free.
    pub fn gaps(&self, span: Span) -> Vec<Span> {
        let mut gaps = Vec::new();
        let mut start = span.start;
        for held in self.overlapping(span).chain([Span::at(span.end)]) {
            if start < held.start {
                gaps.push(Span::new(start, held.start));
            }
            start = held.end;
        }
        gaps
    }

    pub fn iter(&self) -> impl Iterator<Item = Span> + '_ {
        self.0.iter().copied()
    }
}

impl FromIterator<Span> for SpanSet {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> SpanSet {
        let mut spans: Vec<Span> = spans.into_iter().filter(|span| !span.is_empty()).collect();
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let joins = next.start < kept.end;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        SpanSet(spans)
    }
}

//! Offsets in code points, and slicing by them.

use serde::{Deserialize, Serialize};

/// A stretch of text in code points, end exclusive. In JSON it is `[start, end]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(usize, usize)", into = "(usize, usize)")]
pub struct Span {
    /// The first code point.
    pub start: usize,
    /// One past the last code point.
    pub end: usize,
}

impl Span {
    /// The span `start..end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// Whether the two share a code point.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The positions of those that it overlaps, among sorted and disjoint spans.
    pub fn among(self, spans: &[Self]) -> std::ops::Range<usize> {
        self.among_by(spans, |&span| span)
    }

    /// Like [`among`](Self::among), for items that each have a span.
    pub fn among_by<T>(self, items: &[T], span_of: impl Fn(&T) -> Self) -> std::ops::Range<usize> {
        let first = items.partition_point(|item| span_of(item).end <= self.start);
        first..first + items[first..].partition_point(|item| span_of(item).start < self.end)
    }
}

impl From<(usize, usize)> for Span {
    fn from((start, end): (usize, usize)) -> Self {
        Self { start, end }
    }
}

impl From<Span> for (usize, usize) {
    fn from(span: Span) -> Self {
        (span.start, span.end)
    }
}

/// A text that can be sliced by code points in constant time.
#[derive(Debug)]
pub struct IndexedText<'a> {
    text: &'a str,
    /// The byte offset of each code point and of the end; `None` for ASCII, where they coincide.
    bytes: Option<Vec<usize>>,
}

impl<'a> IndexedText<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str) -> Self {
        let offsets = || text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        Self { text, bytes: (!text.is_ascii()).then(offsets) }
    }

    /// The number of code points.
    pub fn char_count(&self) -> usize {
        self.bytes.as_ref().map_or(self.text.len(), |bytes| bytes.len() - 1)
    }

    /// The part of `span` that lies inside the text.
    pub fn slice(&self, span: Span) -> &'a str {
        let end = span.end.min(self.char_count());
        let start = span.start.min(end);
        match &self.bytes {
            Some(bytes) => &self.text[bytes[start]..bytes[end]],
            None => &self.text[start..end],
        }
    }

    /// Sorts fragments, and unites those that overlap or that only white space separates.
    pub fn merge(&self, mut fragments: Vec<Span>) -> Vec<Span> {
        fragments.sort_unstable();
        fragments.dedup_by(|next, kept| {
            let joined = self.slice(Span::new(kept.end, next.start)).trim().is_empty();
            if joined {
                kept.end = kept.end.max(next.end);
            }
            joined
        });
        fragments
    }

    /// The fragments joined by one space.
    pub fn join(&self, fragments: &[Span]) -> String {
        fragments.iter().map(|&span| self.slice(span)).collect::<Vec<_>>().join(" ")
    }
}

//! Telling which mentions overlap, and choosing among them.

use std::collections::BTreeMap;

use crate::Span;

/// Whether a fragment of the one overlaps a fragment of the other.
pub fn share_words(first: &[Span], second: &[Span]) -> bool {
    first.iter().any(|span| second.iter().any(|other| span.overlaps(*other)))
}

/// Keeps each item that overlaps none kept before it, and returns those in the order of the text.
pub fn keep_apart<T>(items: impl IntoIterator<Item = T>, span_of: impl Fn(&T) -> Span) -> Vec<T> {
    let mut kept: BTreeMap<usize, T> = BTreeMap::new();
    for item in items {
        let span = span_of(&item);
        let before = kept.range(..span.end).next_back();
        if !before.is_some_and(|(_, other)| span_of(other).overlaps(span)) {
            kept.insert(span.start, item);
        }
    }
    kept.into_values().collect()
}

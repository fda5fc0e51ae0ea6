//! Mentions for a format that has one tag a token.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use focalis_doc::{Mention, Span};

/// Spans that do not overlap, in order. A mention with gaps takes them in, and the longer one wins.
pub(crate) fn covering_spans(mentions: &[Mention]) -> Vec<(Span, &Mention)> {
    let mut longest_first: Vec<_> =
        mentions.iter().map(|mention| (mention.extent(), mention)).collect();
    longest_first.sort_by_key(|(span, mention)| {
        (Reverse(span.end.saturating_sub(span.start)), mention.is_discontinuous())
    });
    let mut kept: BTreeMap<usize, (Span, &Mention)> = BTreeMap::new();
    for (span, mention) in longest_first {
        let before = kept.range(..span.end).next_back();
        if !before.is_some_and(|(_, (other, _))| other.overlaps(span)) {
            kept.insert(span.start, (span, mention));
        }
    }
    kept.into_values().collect()
}

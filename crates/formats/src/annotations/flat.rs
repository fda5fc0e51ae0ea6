//! Mentions for a format that has one tag a token.

use std::cmp::Reverse;

use focalis_doc::{Mention, Span, keep_apart};

/// Spans that do not overlap, in order. A mention with gaps takes them in, and the longer one wins.
pub(crate) fn covering_spans(mentions: &[Mention]) -> Vec<(Span, &Mention)> {
    let mut longest_first: Vec<_> =
        mentions.iter().map(|mention| (mention.extent(), mention)).collect();
    longest_first.sort_by_key(|(span, mention)| {
        (Reverse(span.end.saturating_sub(span.start)), mention.is_discontinuous())
    });
    keep_apart(longest_first, |(span, _)| *span)
}

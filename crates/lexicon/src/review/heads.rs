//! How much of its neighbour a conjunct shares.

use std::collections::BTreeSet;

use focalis_doc::{IndexedText, Mention, Span};

/// Gives each conjunct the longest head with which it is a known name. In "systolic and diastolic
/// heart failure" a recogniser may well take only "failure" for the head.
pub(super) fn widen(
    mentions: &mut [Mention],
    text: &IndexedText,
    is_known: impl Fn(&Mention) -> bool,
) {
    let last_fragments = mentions.iter().filter_map(|mention| mention.spans.last());
    let by_end: BTreeSet<_> = last_fragments.map(|span| (span.end, span.start)).collect();
    for mention in mentions {
        let [ref own @ .., before, head] = mention.spans[..] else { continue };
        let mut neighbours = by_end.range((head.end, before.end)..(head.end, head.start));
        let Some(&(_, from)) = neighbours.next() else { continue };
        let between = text.slice(Span::new(from, head.start)).chars().zip(from + 1..);
        let widened = between.filter(|(letter, _)| *letter == ' ').map(|(_, start)| {
            let spans = [own, &[before, Span::new(start, head.end)]].concat();
            let mut wider = Mention::new(&mention.kind, spans, text);
            wider.score = mention.score;
            wider
        });
        if let Some(wider) = widened.into_iter().find(&is_known) {
            *mention = wider;
        }
    }
}

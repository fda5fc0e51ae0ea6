//! How much of its neighbour a conjunct shares.

use focalis_doc::{IndexedText, Mention, Span};

/// Gives each conjunct the longest head with which it is a known name. In "systolic and diastolic
/// heart failure" a recogniser may well take only "failure" for the head.
pub(super) fn widen(
    mentions: &mut [Mention],
    text: &IndexedText,
    is_known: impl Fn(&Mention) -> bool,
) {
    let whole: Vec<Span> =
        mentions.iter().flat_map(|mention| mention.spans.last()).copied().collect();
    for mention in mentions {
        let [ref own @ .., before, head] = mention.spans[..] else { continue };
        let fits = |other: &&Span| {
            other.end == head.end && (before.end..head.start).contains(&other.start)
        };
        let Some(last) = whole.iter().filter(fits).min() else { continue };
        let between = text.slice(Span::new(last.start, head.start)).chars().zip(last.start + 1..);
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

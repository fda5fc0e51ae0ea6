//! The one rule for putting a lexicon's matches beside a recogniser's mentions.

use focalis_doc::Mention;

use crate::types::are_alike;

/// A found name is dropped where it overlaps a recognised mention of a like type or of its concept.
/// An unlinked recognised mention gives way to a concept of another type on the very same words.
///
/// `found` is in the order of its starts.
pub fn merge(recognised: &mut Vec<Mention>, found: Vec<Mention>) {
    let longest = found.iter().map(|name| name.extent().end - name.extent().start).max();
    let mut is_kept = vec![true; found.len()];
    recognised.retain(|mention| {
        let mut gives_way = false;
        for &span in &mention.spans {
            let first = found
                .partition_point(|name| name.extent().start + longest.unwrap_or(0) <= span.start);
            let near = found[first..].iter().take_while(|name| name.extent().start < span.end);
            let near = near.zip(&mut is_kept[first..]);
            for (name, is_kept) in near.filter(|(name, _)| name.extent().overlaps(span)) {
                let is_linked = name.concept.is_some();
                if is_linked && name.concept == mention.concept
                    || are_alike(&name.kind, &mention.kind)
                {
                    *is_kept = false;
                }
                gives_way |= *is_kept
                    && is_linked
                    && mention.concept.is_none()
                    && name.spans == mention.spans;
            }
        }
        !gives_way
    });
    recognised
        .extend(found.into_iter().zip(is_kept).filter_map(|(name, kept)| kept.then_some(name)));
}

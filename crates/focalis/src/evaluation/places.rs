//! One side's mentions in one document, and which of them share text.

use crate::Mention;

pub(super) struct Places<'a> {
    /// Sorted by spans and type, and none twice.
    pub mentions: Vec<&'a Mention>,
    /// For each mention, the furthest end of those up to it.
    reach: Vec<usize>,
}

fn key(mention: &Mention) -> impl Ord {
    (&mention.spans, &mention.kind)
}

/// The characters that two mentions have in common.
fn shared(a: &Mention, b: &Mention) -> usize {
    let pairs = a.spans.iter().flat_map(|a| b.spans.iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.end.min(b.end).saturating_sub(a.start.max(b.start))).sum()
}

impl<'a> Places<'a> {
    pub fn new(mentions: &'a [Mention], types: &[String]) -> Self {
        let is_scored = |mention: &&Mention| types.is_empty() || types.contains(&mention.kind);
        let mut mentions: Vec<_> = mentions.iter().filter(is_scored).collect();
        mentions.sort_by_key(|&mention| key(mention));
        mentions.dedup_by_key(|&mut mention| key(mention));
        let reach = mentions.iter().scan(0, |reach, mention| {
            *reach = mention.extent().end.max(*reach);
            Some(*reach)
        });
        Self { reach: reach.collect(), mentions }
    }

    pub fn has(&self, mention: &Mention) -> bool {
        self.mentions.binary_search_by(|other| key(other).cmp(&key(mention))).is_ok()
    }

    /// The numbers of those that share a character with `mention`, whatever their type.
    pub fn touching(&self, mention: &Mention) -> impl Iterator<Item = usize> {
        let extent = mention.extent();
        let first = self.reach.partition_point(|&reach| reach <= extent.start);
        let last = self.mentions.partition_point(|other| other.extent().start < extent.end);
        (first..last).filter(|&at| shared(self.mentions[at], mention) > 0)
    }

    /// The one of its type that is most like `mention`, if any shares a character with it.
    pub fn nearest(&self, mention: &Mention) -> Option<&'a Mention> {
        let likeness = |other: &Mention| {
            shared(other, mention) as f64 / (shared(other, other) + shared(mention, mention)) as f64
        };
        let others = self.touching(mention).map(|at| self.mentions[at]);
        let of_its_type = others.filter(|other| other.kind == mention.kind);
        of_its_type.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    }
}

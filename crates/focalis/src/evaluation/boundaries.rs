//! Which edges of gold's mentions the predictions miss: the paper's Figure 4.

use crate::{Mention, Span, Tally};

/// How many of some edges are missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edges {
    /// Those that the prediction lacks.
    pub wrong: usize,
    /// All of them.
    pub total: usize,
}

impl Edges {
    /// The share that is wrong, in percent.
    pub fn error_rate(self) -> f64 {
        Tally { correct: self.wrong, predicted: 0, gold: self.total }.recall()
    }

    fn add(&mut self, is_right: bool) {
        self.wrong += usize::from(!is_right);
        self.total += 1;
    }
}

/// Each gold mention is compared with the prediction of its type that is most like it. Where no
/// prediction touches it, all its edges are wrong.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Boundaries {
    /// The start of each fragment.
    pub fragment_left: Edges,
    /// The end of each fragment.
    pub fragment_right: Edges,
    /// The start of the whole mention.
    pub mention_left: Edges,
    /// The two edges of each gap.
    pub mention_middle: Edges,
    /// The end of the whole mention.
    pub mention_right: Edges,
}

impl Boundaries {
    pub(super) fn add(&mut self, gold: &Mention, nearest: Option<&Mention>) {
        let found = nearest.map_or(&[][..], |mention| &mention.spans);
        for span in &gold.spans {
            self.fragment_left.add(found.iter().any(|other| other.start == span.start));
            self.fragment_right.add(found.iter().any(|other| other.end == span.end));
        }
        let extent = nearest.map(Mention::extent);
        self.mention_left.add(extent.is_some_and(|extent| extent.start == gold.extent().start));
        self.mention_right.add(extent.is_some_and(|extent| extent.end == gold.extent().end));
        for gap in gaps(&gold.spans) {
            self.mention_middle.add(gaps(found).any(|other| other.start == gap.start));
            self.mention_middle.add(gaps(found).any(|other| other.end == gap.end));
        }
    }
}

fn gaps(spans: &[Span]) -> impl Iterator<Item = Span> {
    spans.windows(2).map(|pair| Span::new(pair[0].end, pair[1].start))
}

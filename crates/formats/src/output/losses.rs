//! Counting what a format has no place for.

use std::collections::BTreeMap;
use std::fmt;

/// Something that an output format could not hold. It displays as a phrase to put before a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each displays its meaning")]
pub enum Loss {
    Gaps,
    Overlaps,
    Concepts,
    Focus,
    Relations,
    Attributes,
    Indexing,
    Deletions,
    LineBreaks,
    ControlCharacters,
    Names,
    Frames,
    Discourse,
    Reasons,
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Gaps => "discontinuous mentions flattened to one covering span",
            Self::Overlaps => "nested or overlapping mentions flattened into a longer one",
            Self::Concepts => "concept ids lost",
            Self::Focus => "focus labels lost",
            Self::Relations => "relations lost",
            Self::Attributes => "attributes lost",
            Self::Indexing => "subject headings lost",
            Self::Deletions => "deletions lost",
            Self::LineBreaks => "line breaks turned into spaces",
            Self::ControlCharacters => "control characters turned into spaces",
            Self::Frames => "frames lost",
            Self::Discourse => "discourse labels lost",
            Self::Reasons => "reasons lost",
            Self::Names => "ids or types changed to fit",
        })
    }
}

#[derive(Default)]
pub(crate) struct Losses(BTreeMap<Loss, usize>);

impl Losses {
    pub fn add(&mut self, loss: Loss, count: usize) {
        if count > 0 {
            *self.0.entry(loss).or_default() += count;
        }
    }

    /// An id or type with `_` for each character that the format forbids in it.
    pub fn name(&mut self, name: &str, is_forbidden: impl Fn(char) -> bool) -> String {
        let fitted = if name.is_empty() { "_".into() } else { name.replace(is_forbidden, "_") };
        self.add(Loss::Names, usize::from(fitted != name));
        fitted
    }

    pub fn into_counts(self) -> Vec<(Loss, usize)> {
        self.0.into_iter().collect()
    }
}

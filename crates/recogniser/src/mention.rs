//! Mentions as the decoders see them.

/// A mention as a list of rising word numbers and the number of a type.
///
/// The derived order, by words and then by type, is the pointer's order of emission.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WordMention {
    pub words: Vec<usize>,
    pub kind: usize,
}

impl WordMention {
    pub fn has_gap(&self) -> bool {
        self.words.windows(2).any(|pair| pair[0] + 1 != pair[1])
    }

    /// From its first word to one past its last.
    pub fn extent(&self) -> std::ops::Range<usize> {
        self.words[0]..self.words[self.words.len() - 1] + 1
    }

    /// The same mention when word `from` has become word `to`.
    pub fn moved(&self, from: usize, to: usize) -> Self {
        Self { words: self.words.iter().map(|word| word + to - from).collect(), kind: self.kind }
    }
}

/// Cuts sorted mentions into runs whose extents overlap, each with the extent of the whole run.
pub(crate) fn clusters(
    mut mentions: &[WordMention],
) -> impl Iterator<Item = (std::ops::Range<usize>, &[WordMention])> {
    std::iter::from_fn(move || {
        let mut extent = mentions.first()?.extent();
        let joins = |mention: &&WordMention| {
            let is_inside = mention.words[0] < extent.end;
            extent.end = extent.end.max(if is_inside { mention.extent().end } else { 0 });
            is_inside
        };
        let cluster = mentions.split_off(..mentions.iter().take_while(joins).count())?;
        Some((extent, cluster))
    })
}

/// A mention with the probability that its decoder gives it.
pub(crate) type Found = (WordMention, f64);

/// A sentence to learn from: its number of words, and its sorted mentions.
#[derive(Clone, Copy)]
pub(crate) struct Gold<'a> {
    pub length: usize,
    pub mentions: &'a [WordMention],
}

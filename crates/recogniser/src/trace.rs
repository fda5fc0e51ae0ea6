//! The decoder's moves, and the one sequence of them that yields a given set of mentions.

/// A mention as a list of rising word numbers and the number of a type.
///
/// The derived order, by words and then by type, is the order of emission.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WordMention {
    pub words: Vec<usize>,
    pub kind: usize,
}

impl WordMention {
    pub fn has_gap(&self) -> bool {
        self.words.windows(2).any(|pair| pair[0] + 1 != pair[1])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    /// Nothing more starts here: drop the partial mention and go to the next word.
    Next,
    /// Emit the partial mention with this type, and go back to its first word.
    End(usize),
    /// Add this later word to the partial mention.
    Join(usize),
}

/// The decoder's place in a sentence.
#[derive(Clone, Debug)]
pub(crate) struct Cursor {
    /// Never empty: it holds at least the start word.
    partial: Vec<usize>,
    last_move: Move,
    emitted: Vec<WordMention>,
    /// For each word, whether an emitted mention has it.
    covered: Vec<bool>,
}

impl Cursor {
    pub fn new(length: usize) -> Self {
        Self {
            partial: vec![0],
            last_move: Move::Next,
            emitted: Vec::new(),
            covered: vec![false; length],
        }
    }

    pub fn is_finished(&self) -> bool {
        self.start() >= self.covered.len()
    }

    pub fn start(&self) -> usize {
        self.partial[0]
    }

    pub fn partial(&self) -> &[usize] {
        &self.partial
    }

    pub fn last_word(&self) -> usize {
        self.partial[self.partial.len() - 1]
    }

    pub fn last_move(&self) -> Move {
        self.last_move
    }

    pub fn is_covered(&self, word: usize) -> bool {
        self.covered[word]
    }

    /// The emitted mentions that begin with the partial mention.
    pub fn precedents(&self) -> impl Iterator<Item = &WordMention> {
        let from_start =
            self.emitted.iter().rev().take_while(|mention| mention.words[0] == self.start());
        from_start.filter(|mention| mention.words.starts_with(&self.partial))
    }

    /// Every legal move: an end only for a mention that is new.
    pub fn legal_moves(&self, types: usize) -> impl Iterator<Item = Move> {
        let is_new =
            |&kind: &usize| !self.precedents().any(|m| m.kind == kind && m.words == self.partial);
        let joins = (self.last_word() + 1..self.covered.len()).map(Move::Join);
        std::iter::once(Move::Next).chain((0..types).filter(is_new).map(Move::End)).chain(joins)
    }

    pub fn apply(&mut self, chosen: Move) {
        match chosen {
            Move::Next => self.partial = vec![self.start() + 1],
            Move::Join(word) => self.partial.push(word),
            Move::End(kind) => {
                self.partial.iter().for_each(|&word| self.covered[word] = true);
                self.emitted.push(WordMention { words: self.partial.clone(), kind });
                self.partial.truncate(1);
            }
        }
        self.last_move = chosen;
    }

    pub fn into_mentions(self) -> Vec<WordMention> {
        self.emitted
    }
}

/// The moves that emit exactly `mentions` from a sentence of `length` words.
pub(crate) fn trace(length: usize, mentions: &[WordMention]) -> Vec<Move> {
    let ordered: std::collections::BTreeSet<_> = mentions.iter().collect();
    let mut pending = ordered.into_iter().peekable();
    let mut moves = Vec::with_capacity(length);
    for start in 0..length {
        while let Some(mention) = pending.next_if(|mention| mention.words[0] == start) {
            moves.extend(mention.words[1..].iter().copied().map(Move::Join));
            moves.push(Move::End(mention.kind));
        }
        moves.push(Move::Next);
    }
    moves
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_set;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_emitted_mention_cannot_end_again() {
        let mut cursor = Cursor::new(2);
        cursor.apply(Move::End(0));
        let legal: Vec<_> = cursor.legal_moves(2).collect();
        assert_eq!(legal, [Move::Next, Move::End(1), Move::Join(1)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_set_of_mentions_survives_its_trace(
            set in btree_set((btree_set(0..7_usize, 1..5), 0..3_usize), 0..20)
        ) {
            let mentions: Vec<_> = set
                .into_iter()
                .map(|(words, kind)| WordMention { words: words.into_iter().collect(), kind })
                .collect();
            let reversed: Vec<_> = mentions.iter().rev().cloned().collect();
            let mut cursor = Cursor::new(7);
            for chosen in trace(7, &reversed) {
                prop_assert!(!cursor.is_finished());
                prop_assert!(cursor.legal_moves(3).any(|legal| legal == chosen));
                cursor.apply(chosen);
            }
            prop_assert!(cursor.is_finished());
            prop_assert_eq!(cursor.into_mentions(), mentions);
        }
    }
}

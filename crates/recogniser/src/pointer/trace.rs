//! The decoder's moves, and the one sequence of them that yields a given set of mentions.

use crate::mention::{Gold, WordMention};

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

    /// Every legal move: an end only for a mention that is new, and whose type is not `foreign`.
    pub fn legal_moves(&self, types: usize, foreign: &[usize]) -> impl Iterator<Item = Move> {
        let is_new = |&kind: &usize| {
            !foreign.contains(&kind)
                && !self.precedents().any(|m| m.kind == kind && m.words == self.partial)
        };
        let joins = (self.last_word() + 1..self.covered.len()).map(Move::Join);
        std::iter::once(Move::Next).chain((0..types).filter(is_new).map(Move::End)).chain(joins)
    }

    /// The first of the sorted `gold` mentions that the partial mention can still become, and that
    /// is not yet emitted.
    pub fn aim<'a>(&self, gold: &'a [WordMention]) -> Option<&'a WordMention> {
        let later = &gold[gold.partition_point(|mention| mention.words < self.partial)..];
        let mut reachable =
            later.iter().take_while(|mention| mention.words.starts_with(&self.partial));
        reachable.find(|&mention| !self.precedents().any(|emitted| emitted == mention))
    }

    /// The oracle: the move towards the [`aim`](Self::aim). It holds off the gold trace too.
    pub fn right_move(&self, gold: &[WordMention]) -> Move {
        match self.aim(gold) {
            Some(mention) => match mention.words.get(self.partial.len()) {
                Some(&word) => Move::Join(word),
                None => Move::End(mention.kind),
            },
            None => Move::Next,
        }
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

/// The moves that emit exactly the gold mentions.
pub(crate) fn trace(gold: Gold) -> Vec<Move> {
    let (mut cursor, mut moves) = (Cursor::new(gold.length), Vec::with_capacity(gold.length));
    while !cursor.is_finished() {
        let right = cursor.right_move(gold.mentions);
        cursor.apply(right);
        moves.push(right);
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
        let legal: Vec<_> = cursor.legal_moves(3, &[2]).collect();
        assert_eq!(legal, [Move::Next, Move::End(1), Move::Join(1)]);
    }

    #[test]
    fn the_oracle_recovers_from_a_wrong_move() {
        let gold = [vec![0, 1], vec![0, 3]].map(|words| WordMention { words, kind: 0 });
        let after = |moves: &[Move]| {
            let mut cursor = Cursor::new(5);
            moves.iter().for_each(|&made| cursor.apply(made));
            cursor.right_move(&gold)
        };
        assert_eq!(after(&[Move::Join(3)]), Move::End(0));
        assert_eq!(after(&[Move::Join(3), Move::End(0)]), Move::Join(1));
        assert_eq!(after(&[Move::End(0)]), Move::Join(1));
        assert_eq!(after(&[Move::Join(2)]), Move::Next);
        assert_eq!(after(&[Move::Next]), Move::Next);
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
            let mut cursor = Cursor::new(7);
            for chosen in trace(Gold { length: 7, mentions: &mentions }) {
                prop_assert!(!cursor.is_finished());
                prop_assert!(cursor.legal_moves(3, &[]).any(|legal| legal == chosen));
                cursor.apply(chosen);
            }
            prop_assert!(cursor.is_finished());
            prop_assert_eq!(cursor.into_mentions(), mentions);
        }
    }
}

//! The small categorical inputs of the pointer. Stored models depend on their numbering.

use super::trace::{Cursor, Move};

pub(crate) const PHASES: usize = 3;
const DISTANCES: usize = 14;
/// The biases that a query predicts: one for each distance, then one for each kind of history.
pub(crate) const BIASES: usize = DISTANCES + 7;

/// The kind of the last move.
pub(crate) fn phase(cursor: &Cursor) -> usize {
    match cursor.last_move() {
        Move::Next => 0,
        Move::Join(_) => 1,
        Move::End(_) => 2,
    }
}

/// The two biases of a move: for how far it points, and for what earlier mentions did there.
pub(crate) fn biases(cursor: &Cursor, candidate: Move) -> [usize; 2] {
    let last = cursor.last_word();
    let distance = match candidate {
        Move::Next => 0,
        Move::End(_) => 1,
        Move::Join(word) => match word - last {
            near @ ..8 => 1 + near,
            far => (6 + far.ilog2() as usize).min(DISTANCES - 1),
        },
    };
    let history = match candidate {
        Move::Join(word) if !cursor.is_covered(word) => 0,
        Move::Join(word) => {
            let depth = cursor.partial().len();
            1 + usize::from(
                cursor.precedents().any(|mention| mention.words.get(depth) == Some(&word)),
            )
        }
        _ => {
            3 + usize::from(cursor.precedents().next().is_some())
                + 2 * usize::from(cursor.is_covered(last))
        }
    };
    [distance, DISTANCES + history]
}

/// The row of a move's key: `Next`, an end for each type, then the words from `first_word`.
pub(crate) fn key_row(candidate: Move, types: usize, first_word: usize) -> usize {
    match candidate {
        Move::Next => 0,
        Move::End(kind) => 1 + kind,
        Move::Join(word) => 1 + types + first_word + word,
    }
}

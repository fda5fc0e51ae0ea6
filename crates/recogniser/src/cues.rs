//! The small categorical inputs of the network. Stored models depend on their numbering.

use focalis_doc::Word;

use crate::trace::{Cursor, Move};

/// The kinds of letter case, times the kinds of space before a word, and one for markers.
pub(crate) const SHAPES: usize = 6 * 4 + 1;
pub(crate) const MARKER_SHAPE: usize = SHAPES - 1;
pub(crate) const PHASES: usize = 3;
const DISTANCES: usize = 14;
/// The biases that a query predicts: one for each distance, then one for each kind of history.
pub(crate) const BIASES: usize = DISTANCES + 7;

/// What an uncased encoder cannot see: `WAS` is not `was`, and `BRCA1` is not `BRCA 1`.
pub(crate) fn shape(word: &Word) -> usize {
    let capitals = word.text.chars().filter(|letter| letter.is_uppercase()).count();
    let case = match (capitals, word.text.contains(char::is_lowercase)) {
        (0, false) => 0,
        (0, true) => 1,
        (1, false) => 2,
        (_, false) => 3,
        (1, true) if word.text.starts_with(char::is_uppercase) => 4,
        (_, true) => 5,
    };
    let space = match word.space_before {
        _ if word.is_attached() => 0,
        // Wrapping a paragraph must not change what is found in it.
        space if space.contains(['\n', '\r']) => 1,
        space if space.contains('\t') || space.chars().count() > 2 => 3,
        space if space.chars().count() == 2 => 2,
        _ => 1,
    };
    case * 4 + space
}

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

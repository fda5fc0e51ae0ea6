//! The shape of a word. Stored models depend on its numbering.

use focalis_doc::Word;

/// The kinds of letter case, times the kinds of space before a word, and one for markers.
pub(super) const SHAPES: usize = 6 * 4 + 1;
pub(super) const MARKER: usize = SHAPES - 1;

/// What an uncased encoder cannot see: `WAS` is not `was`, and `BRCA1` is not `BRCA 1`.
pub(super) fn of(word: &Word) -> usize {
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

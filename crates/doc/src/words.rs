//! Word splitting.

use unicode_normalization::char::is_combining_mark;

use crate::Span;

/// A run of letters, a run of digits, a run of one ruling character, or one other character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// The word as written.
    pub text: &'a str,
    /// The white space between the word before and this one.
    pub space_before: &'a str,
    /// Where it lies.
    pub span: Span,
}

impl Word<'_> {
    /// Whether it touches the word before, as `1` does in `BRCA1`.
    pub fn is_attached(&self) -> bool {
        self.space_before.is_empty() && self.span.start > 0
    }

    /// Whether it is letters or digits rather than punctuation.
    pub fn is_alphanumeric(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }
}

#[inline]
fn continues(first: char, next: char) -> bool {
    if !next.is_ascii() && is_combining_mark(next) {
        true
    } else if first.is_alphabetic() {
        next.is_alphabetic()
    } else if first.is_numeric() {
        next.is_numeric()
    } else {
        first == next && matches!(first, '-' | '=' | '_' | '*' | '~' | '.' | '#' | '—' | '─')
    }
}

/// Splits `text` into words. Every character but white space lands in exactly one.
pub fn split_words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::with_capacity(text.len() / 5);
    let (mut byte, mut offset, mut previous_end) = (0, 0, 0);
    while let Some(first) = text[byte..].chars().next() {
        let (first_byte, start) = (byte, offset);
        (byte, offset) = (byte + first.len_utf8(), offset + 1);
        if first.is_whitespace() {
            continue;
        }
        if first.is_ascii_alphabetic() {
            // A shortcut for most of any text.
            let letters = text[byte..].bytes().take_while(u8::is_ascii_alphabetic).count();
            (byte, offset) = (byte + letters, offset + letters);
        }
        for next in text[byte..].chars().take_while(|&next| continues(first, next)) {
            (byte, offset) = (byte + next.len_utf8(), offset + 1);
        }
        words.push(Word {
            text: &text[first_byte..byte],
            space_before: &text[previous_end..first_byte],
            span: Span::new(start, offset),
        });
        previous_end = byte;
    }
    words
}

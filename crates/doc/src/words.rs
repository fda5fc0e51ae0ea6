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

fn continues(first: char, next: char) -> bool {
    if is_combining_mark(next) {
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
    let mut words = Vec::new();
    let mut characters = text.char_indices().enumerate().peekable();
    let mut previous_end = 0;
    while let Some((start, (first_byte, first))) = characters.next() {
        if first.is_whitespace() {
            continue;
        }
        let mut end = start + 1;
        while characters.next_if(|&(_, (_, next))| continues(first, next)).is_some() {
            end += 1;
        }
        let end_byte = characters.peek().map_or(text.len(), |&(_, (byte, _))| byte);
        words.push(Word {
            text: &text[first_byte..end_byte],
            space_before: &text[previous_end..first_byte],
            span: Span::new(start, end),
        });
        previous_end = end_byte;
    }
    words
}

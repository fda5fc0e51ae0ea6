//! The keys under which names are stored. Names and running text go through the same tokens.

use focalis_doc::{Span, Word, fold, split_words};

/// Stands in a key where punctuation parts two words, so that "failure, renal" in a list does not
/// match a name without that comma.
pub const BREAK: &str = " , ";
const LONGEST_SYMBOL: usize = 5;

/// A word that counts for matching.
pub struct Token<'a> {
    pub written: &'a str,
    pub folded: String,
    pub span: Span,
    pub follows_break: bool,
    /// Whether it continues the token before, as `1` does in `BRCA1`.
    pub is_glued: bool,
}

impl Token<'_> {
    /// Its key as a name on its own. Short symbols keep their case: `ALL` is not `all`.
    pub fn key_alone(&self) -> &str {
        let letters = self.written.as_bytes();
        let has_inner_capital = letters.iter().skip(1).any(u8::is_ascii_uppercase);
        let is_short = letters.len() <= 2 || (letters.len() <= LONGEST_SYMBOL && has_inner_capital);
        let is_symbol = is_short && letters.iter().all(u8::is_ascii_alphabetic);
        if is_symbol { self.written } else { &self.folded }
    }
}

pub fn tokens<'a>(words: &[Word<'a>]) -> Vec<Token<'a>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(words.len());
    let (mut has_stop, mut has_space) = (false, false);
    for word in words {
        has_space |= !word.space_before.is_empty();
        let is_plain = word.text.is_ascii() && word.is_alphanumeric();
        let folded = if is_plain { word.text.to_ascii_lowercase() } else { fold(word.text) };
        let last = tokens.last();
        if folded.is_empty() {
            let ends_initial = word.text == "." && last.is_some_and(is_initial);
            has_stop |= !ends_initial && word.text.contains(|c| ",;:.!?()[]{}".contains(c));
            continue;
        }
        let touches = |last: &Token| last.span.end == word.span.start && last.written != "+";
        tokens.push(Token {
            written: word.text,
            folded,
            span: word.span,
            follows_break: (has_stop && has_space) || word.space_before.contains('\t'),
            is_glued: word.is_alphanumeric() && last.is_some_and(touches),
        });
        (has_stop, has_space) = (false, false);
    }
    tokens
}

fn is_initial(token: &Token) -> bool {
    matches!(token.written.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

/// The key of a name without its breaks, then the one with them if it has any.
pub fn keys_of(name: &str) -> Vec<String> {
    let tokens = tokens(&split_words(name));
    let join = |at_break: &str| {
        let mut key = String::new();
        for token in &tokens {
            if !key.is_empty() {
                key += if token.follows_break { at_break } else { " " };
            }
            key += &token.folded;
        }
        key
    };
    let mut keys = match &tokens[..] {
        [] => Vec::new(),
        [token] => vec![token.key_alone().to_owned()],
        _ => vec![join(" "), join(BREAK)],
    };
    keys.dedup();
    keys
}

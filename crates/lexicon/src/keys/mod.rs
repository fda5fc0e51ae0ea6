//! The keys under which names are stored. Names and running text go through the same tokens.
//!
//! Compiled lexicons depend on all of this, so a change needs a new format version.

mod endings;

use std::ops::Range;

use focalis_doc::{Span, Word, fold, split_words};

const LONGEST_SYMBOL: usize = 5;

/// What stands between a token and the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    /// Nothing, as before the `1` of `BRCA1`.
    Glued,
    /// Punctuation alone.
    Hyphen,
    Space,
    /// Punctuation that ends a phrase.
    Break,
}

/// A word that counts for matching.
pub struct Token<'a> {
    pub written: &'a str,
    pub span: Span,
    pub joint: Joint,
    /// Whether a dot follows it.
    pub has_dot: bool,
    folded: Range<usize>,
}

impl<'a> Token<'a> {
    /// As written, less the plural ending of a symbol: `NSAID` for `NSAIDs`.
    pub fn singular(&self) -> &'a str {
        let is_capitals = |stem: &&str| stem.len() > 1 && stem.ends_with(char::is_uppercase);
        self.written.strip_suffix('s').filter(is_capitals).unwrap_or(self.written)
    }

    /// Its key as a name on its own, if that keeps its case: `ALL` is not `all`.
    pub fn symbol(&self) -> Option<&'a str> {
        let letters = self.singular().as_bytes();
        let has_inner_capital = || letters.iter().skip(1).any(u8::is_ascii_uppercase);
        let is_short = letters.len() <= 2 || letters.len() <= LONGEST_SYMBOL && has_inner_capital();
        (is_short && letters.iter().all(u8::is_ascii_alphabetic)).then(|| self.singular())
    }
}

/// The tokens of a text.
pub struct Tokens<'a> {
    pub list: Vec<Token<'a>>,
    /// Their folded forms, joined by spaces.
    folded: String,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Self {
        Self::new(&split_words(text))
    }

    pub fn new(words: &[Word<'a>]) -> Self {
        let mut list: Vec<Token> = Vec::with_capacity(words.len());
        let mut folded = String::with_capacity(8 * words.len());
        let (mut has_stop, mut has_space, mut is_broken, mut previous) = (false, false, false, "");
        for word in words {
            has_space |= !word.space_before.is_empty();
            is_broken |= word.space_before.bytes().any(|byte| byte == b'\t');
            let is_possessive =
                matches!((previous, word.text), ("'" | "’", "s" | "S")) && !has_space;
            previous = word.text;
            let key = if is_possessive { None } else { push_folded(&mut folded, word) };
            let last = list.last_mut();
            let Some(key) = key else {
                let ends_initial = last.is_some_and(|last| {
                    last.has_dot |= word.text == "." && last.span.end == word.span.start;
                    word.text == "." && matches!(last.written.as_bytes(), [b'A'..=b'z'])
                });
                has_stop |= !ends_initial && word.text.contains(|c| ",;:.!?()[]{}".contains(c));
                is_broken |= word.text.starts_with(['=', '<', '>', '%']);
                continue;
            };
            let touches =
                |last: &mut Token| last.span.end == word.span.start && last.written != "+";
            let joint = match (is_broken || has_stop && has_space, has_space) {
                (true, _) => Joint::Break,
                (_, true) => Joint::Space,
                _ if word.is_alphanumeric() && last.is_some_and(touches) => Joint::Glued,
                _ => Joint::Hyphen,
            };
            let (written, span) = (word.text, word.span);
            list.push(Token { written, span, joint, has_dot: false, folded: key });
            (has_stop, has_space, is_broken) = (false, false, false);
        }
        Self { list, folded }
    }

    pub fn folded(&self, token: &Token) -> &str {
        &self.folded[token.folded.clone()]
    }

    /// This token and all after it, folded.
    pub fn onward(&self, token: &Token) -> &str {
        &self.folded[token.folded.start..]
    }

    /// All of them, folded.
    pub fn phrase(&self) -> &str {
        &self.folded
    }

    /// The key of some consecutive tokens as a name.
    pub fn key_of(&self, tokens: &[Token<'a>]) -> &str {
        match tokens {
            [] => "",
            [token] => token.symbol().unwrap_or(self.folded(token)),
            [first, .., last] => &self.folded[first.folded.start..last.folded.end],
        }
    }

    pub fn key(&self) -> &str {
        self.key_of(&self.list)
    }
}

/// Appends the word's folded form, unless it has none, and returns where that lies.
fn push_folded(folded: &mut String, word: &Word) -> Option<Range<usize>> {
    let start = folded.len() + usize::from(!folded.is_empty());
    let mut push = |part: &str| {
        folded.push_str(if folded.is_empty() { "" } else { " " });
        let start = folded.len();
        folded.push_str(part);
        folded[start..].make_ascii_lowercase();
        endings::normalise(folded, start);
    };
    if !word.text.is_ascii() {
        fold(word.text).split_whitespace().for_each(push);
    } else if word.is_alphanumeric() || word.text == "+" {
        push(word.text);
    }
    (folded.len() > start).then_some(start..folded.len())
}

/// Tells apart the spellings of one key, in two bytes where the spelling would take twenty. The
/// first byte ignores case.
pub fn spelling(name: &str) -> [u8; 2] {
    let tidy = name.split_whitespace().collect::<Vec<_>>().join(" ");
    [tidy.to_lowercase(), tidy].map(|text| crc32fast::hash(text.as_bytes()) as u8)
}

/// 0 for the same spelling, 1 where only case differs, and otherwise 2.
pub fn distance(first: [u8; 2], second: [u8; 2]) -> u8 {
    u8::from(first != second) + u8::from(first[0] != second[0])
}

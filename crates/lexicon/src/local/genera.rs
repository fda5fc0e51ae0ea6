//! What the "S." of "S. aureus" stands for in a document.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Bound::{Included, Unbounded};

use crate::keys::{Joint, Token, Tokens};

/// As in "Staph. aureus".
const LONGEST_STUMP: usize = 6;
/// How many capitalised words are tried for one stump.
const MOST_TRIED: usize = 64;

#[derive(Default)]
struct Index<'a> {
    /// For each lower-case word, the capitalised ones that stand before it.
    binomials: HashMap<&'a str, BTreeSet<&'a str>>,
    capitalised: BTreeSet<&'a str>,
}

pub struct Genera<'a> {
    tokens: &'a Tokens<'a>,
    is_uncased: bool,
    index: OnceCell<Index<'a>>,
}

fn is_epithet(token: &Token) -> bool {
    token.written.len() > 2 && token.written.bytes().all(|byte| byte.is_ascii_lowercase())
}

impl<'a> Genera<'a> {
    pub fn new(tokens: &'a Tokens<'a>, text: &str) -> Self {
        Self { tokens, is_uncased: !text.contains(char::is_uppercase), index: OnceCell::new() }
    }

    /// Whether `tokens` begin with what looks like a shortened genus and an epithet.
    pub fn is_shortened(&self, tokens: &[Token]) -> bool {
        let [stump, epithet, ..] = tokens else { return false };
        let is_initial = stump.written.len() == 1 && epithet.joint != Joint::Break;
        (is_initial || stump.has_dot && stump.written.len() <= LONGEST_STUMP)
            && (stump.written.starts_with(char::is_uppercase) || self.is_uncased && stump.has_dot)
            && is_epithet(epithet)
    }

    /// The folded words that the stump may stand for: first those that the document puts before
    /// this very epithet. Without a dot the stump may be an article, so only those.
    pub fn candidates(&self, stump: &Token, epithet: &str) -> Vec<&'a str> {
        let (index, start) =
            (self.index.get_or_init(|| self.index()), stump.written.to_lowercase());
        let sets = index.binomials.get(epithet).into_iter();
        let fitting = sets.chain(stump.has_dot.then_some(&index.capitalised)).flat_map(|genera| {
            let later = genera.range::<str, _>((Included(&*start), Unbounded)).copied();
            later.take_while(|genus| genus.starts_with(&start)).take(MOST_TRIED)
        });
        fitting.collect()
    }

    fn index(&self) -> Index<'a> {
        let (tokens, mut index) = (self.tokens, Index::default());
        let genera = tokens.list.iter().enumerate().filter(|(_, token)| token.written.len() > 3);
        for (at, genus) in genera {
            if self.is_uncased || genus.written.starts_with(char::is_uppercase) {
                if let Some(next) = tokens.list.get(at + 1).filter(|next| is_epithet(next)) {
                    let genera = index.binomials.entry(tokens.folded(next)).or_default();
                    genera.insert(tokens.folded(genus));
                }
                index.capitalised.insert(tokens.folded(genus));
            }
        }
        index
    }
}

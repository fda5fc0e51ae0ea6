//! Finding the names that share most of a name's character trigrams.
//!
//! An index of trigrams would be several times a lexicon's size. So this walks the keys, and turns
//! back from any that has strayed too far from the query's trigrams.

use super::{Hit, LINKS, is_number};
use crate::compiled::Walk;

/// The least Dice coefficient of a match. Lower, the added links are no more often right than wrong.
pub const THRESHOLD: f32 = 0.8;
/// The least for a concept that the document names elsewhere too.
const CORROBORATED: f32 = 0.6;
/// How many trigrams that the query lacks a key may have, in all and in a row.
const MOST_STRAYS: u8 = 6;
const MOST_STRAYS_IN_A_ROW: u8 = 4;
const SHORTEST: usize = 6;

/// Words and starts of words that make another concept, however alike the rest is.
const DECISIVE_WORDS: &str = "no not without iii vii viii alpha beta gamma delta kappa left right";
const DECISIVE_STARTS: &str =
    "hyper hypo non un anti pre post intra extra inter brady tachy micro macro mono poly sub";

type Gram = [u8; 3];

/// The trigrams of each word with a space at both ends, so that their order hardly counts.
fn grams(key: &str) -> Vec<Gram> {
    let padded = format!(" {key} ");
    let all = padded.as_bytes().array_windows().copied();
    all.filter(|&[_, middle, _]| middle != b' ').collect()
}

fn decisive_parts(key: &str) -> Vec<&str> {
    let parts = key.split(' ').filter(|word| !LINKS.contains(word)).filter_map(|word| {
        if is_number(word) || word.len() <= 2 || DECISIVE_WORDS.split(' ').any(|w| w == word) {
            return Some(word);
        }
        DECISIVE_STARTS.split(' ').find(|start| word.starts_with(start))
    });
    let mut parts: Vec<_> = parts.collect();
    // The locants of a chemical must keep their order.
    parts.sort_by_key(|&part| (!is_number(part)).then_some(part));
    parts
}

#[derive(Clone, Copy, Default)]
struct Overlap {
    /// One bit for each of the query's trigrams that the key has.
    shared: u128,
    strays: u8,
    strays_in_a_row: u8,
}

struct Search<'a> {
    query: &'a str,
    grams: Vec<Gram>,
    /// The key so far, after two spaces.
    path: Vec<u8>,
    hits: Vec<Hit>,
}

pub(super) fn neighbours(root: Walk, query: &str) -> Vec<Hit> {
    let mut search = Search { query, grams: grams(query), path: b"  ".into(), hits: Vec::new() };
    if (SHORTEST..=u128::BITS as usize).contains(&search.grams.len()) {
        search.explore(root, Overlap::default());
    }
    search.hits
}

impl Search<'_> {
    /// The overlap with one more byte, unless that is too far astray.
    fn with(&self, mut overlap: Overlap, byte: u8) -> Option<Overlap> {
        let &[.., first, middle] = &self.path[..] else { return None };
        if middle == b' ' {
            return Some(overlap);
        }
        let is_free = |&at: &usize| overlap.shared >> at & 1 == 0;
        let mut places =
            (0..self.grams.len()).filter(|&at| self.grams[at] == [first, middle, byte]);
        if let Some(at) = places.find(is_free) {
            return Some(Overlap {
                shared: overlap.shared | 1 << at,
                strays_in_a_row: 0,
                ..overlap
            });
        }
        overlap.strays += 1;
        overlap.strays_in_a_row += 1;
        let is_near =
            overlap.strays <= MOST_STRAYS && overlap.strays_in_a_row <= MOST_STRAYS_IN_A_ROW;
        // A word that begins like none of the query's says something that the query does not.
        (is_near && first != b' ').then_some(overlap)
    }

    fn explore(&mut self, walk: Walk, overlap: Overlap) {
        if let Some((position, whole)) = walk.position().zip(self.with(overlap, b' ')) {
            let shared = whole.shared.count_ones() as f32;
            let similarity =
                2.0 * shared / (self.grams.len() as f32 + shared + f32::from(whole.strays));
            let key = String::from_utf8_lossy(&self.path[2..]);
            if similarity >= CORROBORATED && decisive_parts(&key) == decisive_parts(self.query) {
                self.hits.push(Hit { key: key.into(), position, similarity });
            }
        }
        for (byte, next) in walk.turns() {
            if let Some(overlap) = self.with(overlap, byte) {
                self.path.push(byte);
                self.explore(next(), overlap);
                self.path.pop();
            }
        }
    }
}

//! Finding a name's words in any order. The keys themselves prune the orders, so it needs no index.

use super::{Hit, LINKS, is_number};
use crate::compiled::Walk;

const MOST_WORDS: usize = 10;

pub(super) fn reorderings(root: Walk, phrase: &str) -> Vec<Hit> {
    let mut words: Vec<_> = phrase.split(' ').filter(|word| !LINKS.contains(word)).collect();
    let mut hits = Vec::new();
    // 2-chloro-4-nitrophenol is not 4-chloro-2-nitrophenol.
    let has_locants = words.iter().filter(|word| is_number(word)).count() > 1;
    if (2..=MOST_WORDS).contains(&words.len()) && !has_locants {
        words.sort_unstable();
        extend(root, "", &words, &mut hits);
    }
    hits
}

fn extend(walk: Walk, key: &str, unused: &[&str], hits: &mut Vec<Hit>) {
    if unused.is_empty() {
        hits.extend(walk.position().map(|position| Hit {
            key: key.into(),
            position,
            similarity: 1.0,
        }));
        return;
    }
    let space = if key.is_empty() { "" } else { " " };
    let Some(walk) = walk.along(space) else { return };
    let links = LINKS.iter().filter(|_| !key.is_empty() && key.len() < 200);
    for (at, word) in unused.iter().chain(links).enumerate() {
        let is_repeat = at > 0 && unused.get(at - 1) == Some(word);
        if let Some(next) = walk.along(word).filter(|_| !is_repeat) {
            let others = unused.iter().enumerate().filter(|&(other, _)| other != at);
            let others: Vec<_> = others.map(|(_, &word)| word).collect();
            extend(next, &format!("{key}{space}{word}"), &others, hits);
        }
    }
}

//! Lenient scoring, in which a prediction need only share a character with a gold mention of its type.

use std::collections::{HashMap, VecDeque};

use super::places::Places;
use crate::Tally;

/// Pairs as many as it can, one to one, so that one long prediction cannot stand for several.
pub(super) fn tally(gold: &Places, predicted: &Places) -> Tally {
    let mut partners: Vec<Option<usize>> = vec![None; predicted.mentions.len()];
    let correct = (0..gold.mentions.len()).filter(|&at| pair(at, gold, predicted, &mut partners));
    Tally {
        correct: correct.count(),
        predicted: predicted.mentions.len(),
        gold: gold.mentions.len(),
    }
}

/// Finds gold mention `first` a prediction, if need be by giving others another one.
fn pair(first: usize, gold: &Places, predicted: &Places, partners: &mut [Option<usize>]) -> bool {
    // For each prediction seen: the gold mention that wants it, and the prediction that one has now.
    let mut wanted_by = HashMap::new();
    let mut seekers = VecDeque::from([(first, None)]);
    while let Some((seeker, held)) = seekers.pop_front() {
        let mention = gold.mentions[seeker];
        for at in predicted.touching(mention) {
            if predicted.mentions[at].kind != mention.kind || wanted_by.contains_key(&at) {
                continue;
            }
            wanted_by.insert(at, (seeker, held));
            if let Some(holder) = partners[at] {
                seekers.push_back((holder, Some(at)));
                continue;
            }
            for freed in std::iter::successors(Some(at), |freed| wanted_by[freed].1) {
                partners[freed] = Some(wanted_by[&freed].0);
            }
            return true;
        }
    }
    false
}

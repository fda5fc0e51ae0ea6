//! How far an F1 could move on other documents like these.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::Tally;

const SAMPLES: usize = 1000;

/// The middle 95% of the F1 when the documents are drawn anew. It needs two of them.
pub(super) fn interval(documents: &[Tally]) -> Option<[f64; 2]> {
    if documents.len() < 2 {
        return None;
    }
    let f1 = |seed: usize| {
        let (mut generator, mut total) = (ChaCha8Rng::seed_from_u64(seed as u64), Tally::default());
        documents
            .iter()
            .filter_map(|_| documents.choose(&mut generator))
            .for_each(|&drawn| total += drawn);
        total.f1()
    };
    let mut scores: Vec<f64> = (0..SAMPLES).into_par_iter().map(f1).collect();
    scores.sort_by(f64::total_cmp);
    Some([scores[SAMPLES / 40], scores[SAMPLES - 1 - SAMPLES / 40]])
}

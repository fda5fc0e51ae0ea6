//! Shuffling examples into batches, and batches into shards.

use std::cmp::Reverse;

use rand::seq::SliceRandom;

use super::Schedule;
use crate::noise::{Purpose, generator};

/// A batch runs as this many graphs side by side, which also spreads candle's single-threaded
/// work. It is fixed so that the model does not depend on the machine; further cores help inside
/// the kernels.
pub(super) const SHARDS: usize = 2;

pub(super) struct Batch {
    /// Lists of examples, of about equal size and none empty.
    pub shards: Vec<Vec<usize>>,
    pub size: usize,
}

pub(super) fn of_epoch(sizes: &[usize], schedule: &Schedule, epoch: usize) -> Vec<Batch> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.shuffle(&mut generator(schedule.seed, Purpose::Shuffling, epoch));
    let mut batches = Vec::new();
    let (mut examples, mut size) = (Vec::new(), 0);
    for (count, &example) in order.iter().enumerate() {
        examples.push(example);
        size += sizes[example];
        if size >= schedule.batch_size || count + 1 == order.len() {
            let shards = balance(std::mem::take(&mut examples), sizes);
            batches.push(Batch { shards, size: std::mem::take(&mut size) });
        }
    }
    batches
}

/// Deals the examples out, largest first, each to the lightest shard.
fn balance(mut examples: Vec<usize>, sizes: &[usize]) -> Vec<Vec<usize>> {
    examples.sort_by_key(|&example| Reverse(sizes[example]));
    let mut shards = vec![(0, Vec::new()); SHARDS];
    for example in examples {
        shards.sort_by_key(|&(size, _)| size);
        shards[0].0 += sizes[example];
        shards[0].1.push(example);
    }
    shards.into_iter().map(|(_, shard)| shard).filter(|shard| !shard.is_empty()).collect()
}

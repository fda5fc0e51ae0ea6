//! Shuffling examples into batches, and batches into shards.

use std::collections::VecDeque;

use rand::seq::SliceRandom;

use super::Schedule;
use crate::noise::{Purpose, generator};

/// A batch runs as this many graphs side by side, which also spreads candle's single-threaded
/// work. It is fixed so that the model does not depend on the machine; further cores help inside
/// the kernels.
pub(super) const SHARDS: usize = 2;

/// How far past its turn an example may be taken, to fill a shard.
const LOOK_AHEAD: usize = 32;

/// Its multiples spread evenly between 0 and 1.
const GOLDEN_FRACTION: f64 = 0.618_033_988_749_895;

pub(super) struct Batch {
    /// Lists of examples, of about equal size and none empty.
    pub shards: Vec<Vec<usize>>,
    pub size: usize,
}

/// How often an epoch shows an example. Those with a fraction take turns, so that every epoch has
/// about as many, and none comes again before all have come.
fn showings(example: usize, share: f64, epoch: usize) -> usize {
    let phase = (example as f64 * GOLDEN_FRACTION).fract();
    let until = |epoch: usize| (epoch as f64 * share + phase) as usize;
    until(epoch + 1) - until(epoch)
}

pub(super) fn of_epoch(
    sizes: &[usize],
    shares: &[f64],
    schedule: &Schedule,
    epoch: usize,
) -> Vec<Batch> {
    let shown = |(example, &share)| std::iter::repeat_n(example, showings(example, share, epoch));
    let mut order: Vec<usize> = shares.iter().enumerate().flat_map(shown).collect();
    order.shuffle(&mut generator(schedule.seed, Purpose::Shuffling, epoch));
    let (mut waiting, mut batches) = (VecDeque::from(order), Vec::new());
    while !waiting.is_empty() {
        let mut batch = Batch { shards: Vec::new(), size: 0 };
        let mut room = schedule.batch_size.div_ceil(SHARDS);
        while batch.shards.len() < SHARDS && batch.size < schedule.batch_size && !waiting.is_empty()
        {
            let (shard, size) = fill(&mut waiting, sizes, room);
            batch.shards.push(shard);
            batch.size += size;
            // The shards run side by side, so the batch takes as long as its largest.
            room = room.max(size);
        }
        batches.push(batch);
    }
    batches
}

/// Takes the next example, and then those near the front that fit into the `room` that is left.
fn fill(waiting: &mut VecDeque<usize>, sizes: &[usize], room: usize) -> (Vec<usize>, usize) {
    let (mut shard, mut size, mut next) = (Vec::new(), 0, Some(0));
    while let Some(example) = next.and_then(|at| waiting.remove(at)) {
        shard.push(example);
        size += sizes[example];
        next = waiting.iter().take(LOOK_AHEAD).position(|&other| size + sizes[other] <= room);
    }
    (shard, size)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rates;

    #[test]
    fn examples_with_a_fraction_take_turns() {
        for (share, total) in [(0.25, 1), (1.5, 6)] {
            let shown = |example, epoch| showings(example, share, epoch);
            assert!((0..1000).all(|e| (0..4).map(|epoch| shown(e, epoch)).sum::<usize>() == total));
            let in_one: usize = (0..1000).map(|example| shown(example, 2)).sum();
            assert!(in_one.abs_diff(250 * total) < 5);
        }
    }

    #[test]
    fn an_epoch_shows_each_example_once_in_shards_of_like_size() {
        let sizes: Vec<usize> = (0..900).map(|number| 10 + number * number % 140).collect();
        let rates = Rates { encoder: 0.0, head: 0.0 };
        let schedule = Schedule {
            epochs: 1,
            patience: None,
            averages: false,
            batch_size: 512,
            rates,
            seed: 1,
        };
        let batches = of_epoch(&sizes, &[1.0; 900], &schedule, 0);
        let mut shown: Vec<_> = batches.iter().flat_map(|batch| batch.shards.concat()).collect();
        shown.sort_unstable();
        assert!(shown.into_iter().eq(0..900));
        assert!(batches.iter().all(|batch| batch.size <= 512));
        assert!(batches.len() * 512 < sizes.iter().sum::<usize>() * 11 / 10);
    }
}

//! Sparse features, known by a hash. Stored models depend on how it is computed.

use std::collections::HashMap;

use candle_core::{Device, Tensor};
use focalis_nn::{Error, Result, Weights};

/// A word, or several with the role that they play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cue(u64);

impl Cue {
    /// The same for every letter case.
    pub fn of(text: &str) -> Self {
        let letters = text.chars().flat_map(char::to_lowercase);
        Self(letters.fold(0xcbf2_9ce4_8422_2325, |hash, c| {
            (hash ^ u64::from(c)).wrapping_mul(0x100_0000_01b3)
        }))
    }

    /// Like [`of`](Self::of), but all numbers are one.
    pub fn of_word(word: &str) -> Self {
        Self::of(if word.starts_with(char::is_numeric) { "0" } else { word })
    }

    pub fn number(number: usize) -> Self {
        Self(number as u64)
    }

    /// This cue, followed by another.
    pub fn then(self, other: Self) -> Self {
        Self(
            (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ other.0)
                .wrapping_mul(0xbf58_476d_1ce4_e5b9),
        )
    }

    /// 24 bits, which an f32 holds exactly.
    fn bucket(self) -> u32 {
        ((self.0 ^ (self.0 >> 31)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 40) as u32
    }
}

/// The cues that a model has weights for.
#[derive(Clone, Default)]
pub(crate) struct Vocabulary(Vec<u32>);

impl Vocabulary {
    /// The cues that occur in at least `fewest` of the groups.
    pub fn new(
        groups: impl IntoIterator<Item = impl IntoIterator<Item = Cue>>,
        fewest: usize,
    ) -> Self {
        let mut seen: HashMap<u32, (usize, usize)> = HashMap::new();
        for (group, cues) in groups.into_iter().enumerate() {
            for cue in cues {
                let (count, last_group) = seen.entry(cue.bucket()).or_insert((1, group));
                (*count, *last_group) = (*count + usize::from(*last_group != group), group);
            }
        }
        let common = seen.into_iter().filter(|&(_, (count, _))| count >= fewest);
        // With one bucket to spare, no table is empty.
        let mut buckets: Vec<_> = common.map(|(bucket, _)| bucket).chain([0]).collect();
        buckets.sort_unstable();
        buckets.dedup();
        Self(buckets)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The positions of the cues that it knows.
    pub fn rows(&self, cues: impl IntoIterator<Item = Cue>) -> Vec<u32> {
        cues.into_iter()
            .filter_map(|cue| self.0.binary_search(&cue.bucket()).ok())
            .map(|row| row as u32)
            .collect()
    }

    /// Like [`rows`](Self::rows), but sorted and each once.
    pub fn distinct_rows(&self, cues: impl IntoIterator<Item = Cue>) -> Vec<u32> {
        let mut rows = self.rows(cues);
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    pub fn store(&self, weights: &mut Weights, name: &str) -> Result<()> {
        put_values(weights, name, self.0.iter().map(|&bucket| bucket as f32).collect())
    }

    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        let buckets: Vec<f32> = weights.get(name)?.to_vec1()?;
        Ok(Self(buckets.into_iter().map(|bucket| bucket as u32).collect()))
    }
}

pub(crate) fn put_values(weights: &mut Weights, name: &str, values: Vec<f32>) -> Result<()> {
    weights.0.insert(name.into(), Tensor::new(values, &Device::Cpu)?);
    Ok(())
}

/// All values of a tensor that must have `count`.
pub(crate) fn get_values(weights: &Weights, name: &str, count: usize) -> Result<Vec<f32>> {
    match weights.get(name)?.flatten_all()?.to_vec1()? {
        values if values.len() == count => Ok(values),
        values => Err(Error::Weights(format!(
            "the tensor {name} has {} values, where {count} are needed",
            values.len()
        ))),
    }
}

//! Precision, recall and F1.

use std::collections::HashSet;
use std::hash::Hash;

/// Counts from comparing predictions with gold. Its rates are percentages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Items on both sides.
    pub correct: usize,
    /// Items predicted.
    pub predicted: usize,
    /// Items in gold.
    pub gold: usize,
}

impl Tally {
    /// Counts two sets in; an item that one side repeats counts once.
    pub fn add<T: Eq + Hash>(
        &mut self,
        gold: impl IntoIterator<Item = T>,
        predicted: impl IntoIterator<Item = T>,
    ) {
        let gold: HashSet<T> = gold.into_iter().collect();
        let predicted: HashSet<T> = predicted.into_iter().collect();
        self.correct += gold.intersection(&predicted).count();
        self.predicted += predicted.len();
        self.gold += gold.len();
    }

    /// The share of predictions that are right.
    pub fn precision(self) -> f64 {
        percentage(self.correct, self.predicted)
    }

    /// The share of gold that was found.
    pub fn recall(self) -> f64 {
        percentage(self.correct, self.gold)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(self) -> f64 {
        percentage(2 * self.correct, self.predicted + self.gold)
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.correct += other.correct;
        self.predicted += other.predicted;
        self.gold += other.gold;
    }
}

/// Rounded to two decimals, with ties to even.
fn percentage(part: usize, whole: usize) -> f64 {
    (1e4 * part as f64 / whole.max(1) as f64).round_ties_even() / 100.0
}

//! The logistic regression of a review.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::candidates::Candidate;
use super::cues::TYPED;

/// The weight of the prior, a unit normal, against that of one example.
const PRIOR: f64 = 1.0;
const SWEEPS: usize = 400;

type Table = BTreeMap<String, f64>;
/// The examples in which a cue is not zero, and its value there.
type Column = Vec<(usize, f64)>;

/// A weight for each cue, and for each type more for a few of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReviewWeights {
    /// The lowest probability of a mention, with its rivals. F1 is best near half its own value.
    pub(super) threshold: f64,
    all: Table,
    types: BTreeMap<String, Table>,
}

fn sigmoid(margin: f64) -> f64 {
    (1.0 + (-margin).exp()).recip()
}

impl ReviewWeights {
    /// Weights that are yet to be fitted.
    pub fn new(types: impl IntoIterator<Item = String>, threshold: f64) -> Self {
        let types = types.into_iter().map(|kind| (kind, Table::new())).collect();
        Self { threshold, all: Table::new(), types }
    }

    pub(super) fn kinds(&self) -> Vec<&str> {
        self.types.keys().map(String::as_str).collect()
    }

    pub(super) fn probability(&self, candidate: &Candidate) -> f64 {
        let tables =
            || [Some(&self.all), self.types.get(&candidate.mention.kind)].into_iter().flatten();
        let term = |&(cue, value): &(&str, f64)| {
            value * tables().filter_map(|table| table.get(cue)).sum::<f64>()
        };
        sigmoid(candidate.cues.iter().map(term).sum())
    }

    /// Newton's steps, on one weight at a time.
    pub(super) fn fit(&mut self, examples: &[(Candidate, bool)]) {
        let mut columns: BTreeMap<(Option<&str>, &str), Column> = BTreeMap::new();
        for (row, (candidate, _)) in examples.iter().enumerate() {
            for &(cue, value) in &candidate.cues {
                let own = TYPED.contains(&cue).then_some(Some(&*candidate.mention.kind));
                for kind in [None].into_iter().chain(own) {
                    columns.entry((kind, cue)).or_default().push((row, value));
                }
            }
        }
        let (mut margins, mut weights) = (vec![0.0; examples.len()], vec![0.0; columns.len()]);
        for _ in 0..SWEEPS {
            for (weight, column) in weights.iter_mut().zip(columns.values()) {
                let (mut slope, mut curvature) = (PRIOR * *weight, PRIOR);
                for &(row, value) in column {
                    let probability = sigmoid(margins[row]);
                    slope += value * (probability - f64::from(examples[row].1));
                    curvature += value * value * probability * (1.0 - probability);
                }
                let step = (slope / curvature).clamp(-1.0, 1.0);
                *weight -= step;
                column.iter().for_each(|&(row, value)| margins[row] -= step * value);
            }
        }
        for ((kind, cue), weight) in columns.into_keys().zip(weights) {
            let table =
                kind.map_or(&mut self.all, |kind| self.types.entry(kind.into()).or_default());
            table.insert(cue.into(), (weight * 1e3).round() / 1e3);
        }
    }
}

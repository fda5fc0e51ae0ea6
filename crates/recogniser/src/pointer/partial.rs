//! The loss where a corpus leaves some types unmarked.
//!
//! There, gold's `Next` means only that no mention of a marked type goes on from here. So it is
//! also right to end an unmarked type, or to join a word on the way to one. Which type a join is on
//! the way to is read from the odds among the ends, which gold's own joins train.

use candle_core::Tensor;
use focalis_nn::{Result, indices, log_softmax, pick_rows, softmax};

use super::trace::Move;

/// Keeps the logarithm finite.
const LEAST_PROBABILITY: f64 = 1e-12;

/// A batch's frames, by what gold says of them.
#[derive(Default)]
pub(super) struct Evidence {
    /// The frames that have one right move, and its key.
    certain: (Vec<usize>, Vec<usize>),
    /// Those where an unmarked mention may go on, and for each of them and each type, 1 if it may.
    open: (Vec<usize>, Vec<f32>),
    /// Those that join a word, and the type of the mention that this leads to.
    joins: (Vec<usize>, Vec<usize>),
}

impl Evidence {
    /// Adds the next frame, with its right move, that move's `key`, and the types that are `open`.
    pub fn add(&mut self, right: Move, key: usize, open: &[usize], types: usize) {
        let frame = self.certain.0.len() + self.open.0.len();
        if right == Move::Next && !open.is_empty() {
            self.open.0.push(frame);
            self.open.1.extend((0..types).map(|kind| f32::from(open.contains(&kind))));
        } else {
            self.certain.0.push(frame);
            self.certain.1.push(key);
        }
    }

    /// Says that the last frame's right move is a join towards a mention of this type.
    pub fn add_aim(&mut self, kind: usize) {
        self.joins.0.push(self.certain.0.len() + self.open.0.len() - 1);
        self.joins.1.push(kind);
    }

    /// The summed negative log-probability of what gold says. `scores` has a row a frame and a
    /// column a key; `aims` has a column a type.
    pub fn loss(self, scores: &Tensor, aims: &Tensor) -> Result<Tensor> {
        let mut terms = Vec::new();
        for (table, (frames, columns)) in [(scores, self.certain), (aims, self.joins)] {
            if !frames.is_empty() {
                let columns = indices(columns, table.device())?.unsqueeze(1)?;
                terms.push(log_softmax(&pick_rows(table, frames)?)?.gather(&columns, 1)?);
            }
        }
        if let (frames @ [_, ..], unmarked) = (&self.open.0[..], self.open.1) {
            let [moves, aims] =
                [scores, aims].map(|table| pick_rows(table, frames.iter().copied()));
            let (moves, aims) = (softmax(&moves?)?, softmax(&aims?)?);
            let (types, keys) = (aims.dim(1)?, moves.dim(1)?);
            let unmarked = Tensor::from_vec(unmarked, aims.shape(), aims.device())?;
            let ends = (moves.narrow(1, 1, types)? * &unmarked)?.sum_keepdim(1)?;
            let joins = moves.narrow(1, 1 + types, keys - 1 - types)?.sum_keepdim(1)?;
            let joins = (joins * (aims * unmarked)?.sum_keepdim(1)?)?;
            terms.push((((moves.narrow(1, 0, 1)? + ends)? + joins)? + LEAST_PROBABILITY)?.log()?);
        }
        Ok(Tensor::cat(&terms, 0)?.sum_all()?.neg()?)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::*;

    #[test]
    fn next_is_also_satisfied_by_the_moves_of_unmarked_types() {
        let row = |shares: &[f32]| {
            Tensor::new(shares, &Device::Cpu).unwrap().log().unwrap().unsqueeze(0).unwrap()
        };
        let probability = |unmarked: Vec<usize>| {
            let mut evidence = Evidence::default();
            evidence.add(Move::Next, 0, &unmarked, 2);
            let loss = evidence.loss(&row(&[0.1, 0.2, 0.3, 0.25, 0.15]), &row(&[0.75, 0.25]));
            (-loss.unwrap().to_scalar::<f32>().unwrap()).exp()
        };
        for (unmarked, expected) in [(vec![], 0.1), (vec![1], 0.5), (vec![0, 1], 1.0)] {
            assert!((probability(unmarked) - expected).abs() < 1e-5);
        }
    }
}

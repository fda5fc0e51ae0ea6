//! Multi-head self-attention over sequences laid end to end, without padding.
//!
//! A row of input is a token's query, key and value side by side.

use rayon::prelude::*;
use rten_tensor::Matrix;

use crate::matrix::{columns, product, rows};
use crate::vector::{dot, softmax};

/// How a token's vector divides into heads.
#[derive(Clone, Copy, Debug)]
pub struct Heads {
    /// The number of heads.
    pub count: usize,
    /// The width of each.
    pub size: usize,
}

impl Heads {
    /// The width of all heads together.
    pub fn width(self) -> usize {
        self.count * self.size
    }

    /// The factor on the scores.
    pub fn scale(self) -> f32 {
        (self.size as f32).sqrt().recip()
    }

    /// One head's queries, keys and values.
    fn split(self, sequence: &[f32], head: usize) -> [Matrix<'_, f32>; 3] {
        let first = |part| part * self.width() + head * self.size;
        [0, 1, 2].map(|part| columns(sequence, 3 * self.width(), first(part), self.size))
    }

    fn weights(self, queries: Matrix<f32>, keys: Matrix<f32>, length: usize) -> Vec<f32> {
        let mut weights = product(queries, keys.transposed(), self.scale());
        weights.chunks_exact_mut(length).for_each(softmax);
        weights
    }

    /// Copies one head's rows into the columns from `first` of rows that are `stride` long.
    fn place(self, target: &mut [f32], stride: usize, first: usize, head: &[f32]) {
        for (target, row) in target.chunks_exact_mut(stride).zip(head.chunks_exact(self.size)) {
            target[first..first + self.size].copy_from_slice(row);
        }
    }
}

/// Runs `work(first_row, length, rows)` on each sequence's part of a fresh output.
fn for_each_sequence(
    lengths: &[usize],
    width: usize,
    work: impl Fn(usize, usize, &mut [f32]) + Sync,
) -> Vec<f32> {
    let mut output = vec![0.0; lengths.iter().sum::<usize>() * width];
    let (mut rest, mut first_row) = (&mut output[..], 0);
    let mut tasks = Vec::with_capacity(lengths.len());
    for &length in lengths.iter().filter(|&&length| length > 0) {
        let (part, after) = rest.split_at_mut(length * width);
        tasks.push((first_row, length, part));
        (rest, first_row) = (after, first_row + length);
    }
    tasks.into_par_iter().for_each(|(first_row, length, part)| work(first_row, length, part));
    output
}

/// Lets each token attend to the tokens of its own sequence.
pub fn forward(input: &[f32], lengths: &[usize], heads: Heads) -> Vec<f32> {
    let width = heads.width();
    for_each_sequence(lengths, width, |first_row, length, output| {
        let sequence = &input[first_row * 3 * width..][..length * 3 * width];
        for head in 0..heads.count {
            let [queries, keys, values] = heads.split(sequence, head);
            let weights = heads.weights(queries, keys, length);
            let mixed = product(rows(&weights, length), values, 1.0);
            heads.place(output, width, head * heads.size, &mixed);
        }
    })
}

/// The gradient of the input. The weights are recomputed, which costs less than storing them.
pub fn backward(input: &[f32], gradient: &[f32], lengths: &[usize], heads: Heads) -> Vec<f32> {
    let width = heads.width();
    for_each_sequence(lengths, 3 * width, |first_row, length, output| {
        let sequence = &input[first_row * 3 * width..][..length * 3 * width];
        let gradient = &gradient[first_row * width..][..length * width];
        for head in 0..heads.count {
            let [queries, keys, values] = heads.split(sequence, head);
            let upstream = columns(gradient, width, head * heads.size, heads.size);
            let weights = heads.weights(queries, keys, length);
            let mut of_scores = product(upstream, values.transposed(), 1.0);
            for (row, weights) in of_scores.chunks_exact_mut(length).zip(weights.chunks(length)) {
                let expected = dot(row, weights);
                row.iter_mut().zip(weights).for_each(|(g, weight)| *g = (*g - expected) * weight);
            }
            let of_scores = rows(&of_scores, length);
            let parts = [
                product(of_scores, keys, heads.scale()),
                product(of_scores.transposed(), queries, heads.scale()),
                product(rows(&weights, length).transposed(), upstream, 1.0),
            ];
            for (part, values) in parts.iter().enumerate() {
                heads.place(output, 3 * width, part * width + head * heads.size, values);
            }
        }
    })
}

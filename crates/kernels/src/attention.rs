//! Multi-head self-attention over sequences laid end to end, without padding.
//!
//! A row of input is a token's query, key and value side by side. Weights are kept with a row for
//! each key and a column for each query, so that softmax runs down whole vectors.

use rayon::prelude::*;
use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

use crate::cpu::vectorised;
use crate::matrix::{PANEL, Panels, View};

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

    /// Where one head's query, key and value begin in a row.
    fn starts(self, head: usize) -> [usize; 3] {
        [0, 1, 2].map(|part| part * self.width() + head * self.size)
    }

    /// One head's queries, keys and values.
    fn split(self, sequence: &[f32], head: usize) -> [View<'_>; 3] {
        self.starts(head).map(|first| View::columns(sequence, 3 * self.width(), first, self.size))
    }
}

/// A value for each key and query, in rows that are padded to whole vectors.
struct Square {
    values: Vec<f32>,
    length: usize,
    stride: usize,
}

impl Square {
    fn new(length: usize) -> Self {
        let stride = length.next_multiple_of(PANEL);
        Self { values: vec![0.0; length * stride], length, stride }
    }

    fn view(&self) -> View<'_> {
        View::columns(&self.values, self.stride, 0, self.length)
    }

    /// Becomes the product of each row of `keys` with each row of `queries`.
    fn set_products(&mut self, keys: View, queries: View, scratch: &mut Panels) {
        scratch.repack(queries.transposed());
        scratch.include_padding();
        scratch.multiply_into(keys, &mut self.values, self.stride);
    }

    fn set_weights(&mut self, keys: View, queries: View, scale: f32, scratch: &mut Panels) {
        self.set_products(keys, queries, scratch);
        SoftmaxOfColumns { square: self, scale }.dispatch();
    }

    /// Turns the gradient of `weights` into that of the products behind them.
    #[inline(always)]
    fn undo_softmax(&mut self, weights: &Self, scale: f32) {
        let mut expected = vec![0.0; self.stride];
        let rows = || weights.values.chunks_exact(weights.stride);
        for (row, weights) in self.values.chunks_exact(self.stride).zip(rows()) {
            for ((expected, gradient), weight) in expected.iter_mut().zip(row).zip(weights) {
                *expected += gradient * weight;
            }
        }
        for (row, weights) in self.values.chunks_exact_mut(self.stride).zip(rows()) {
            for ((gradient, expected), weight) in row.iter_mut().zip(&expected).zip(weights) {
                *gradient = (*gradient - expected) * weight * scale;
            }
        }
    }
}

struct SoftmaxOfColumns<'a> {
    square: &'a mut Square,
    scale: f32,
}

impl SimdOp for SoftmaxOfColumns<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        // Lower scores leave no weight to speak of, and would make slow subnormal numbers.
        const FLOOR: f32 = -40.0;
        let (ops, Square { values, length, stride }) = (isa.f32(), self.square);
        for column in (0..*length).step_by(ops.len()) {
            let (mut most, mut total) = (ops.splat(f32::MIN), ops.zero());
            for row in values.chunks_exact(*stride) {
                most = ops.max(most, ops.load(&row[column..]));
            }
            for row in values.chunks_exact_mut(*stride) {
                let score = ops.mul(ops.sub(ops.load(&row[column..]), most), ops.splat(self.scale));
                let weight = Exp::apply(isa, ops.max(score, ops.splat(FLOOR)));
                total = ops.add(total, weight);
                ops.store(weight, &mut row[column..]);
            }
            let factor = ops.div(ops.one(), total);
            for row in values.chunks_exact_mut(*stride) {
                ops.store(ops.mul(ops.load(&row[column..]), factor), &mut row[column..]);
            }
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
        let (mut weights, mut right) = (Square::new(length), Panels::default());
        for head in 0..heads.count {
            let [queries, keys, values] = heads.split(sequence, head);
            weights.set_weights(keys, queries, heads.scale(), &mut right);
            right.repack(values);
            let output = &mut output[head * heads.size..];
            right.multiply_into(weights.view().transposed(), output, width);
        }
    })
}

/// The gradient of the input. The weights are recomputed, which costs less than storing them.
pub fn backward(input: &[f32], gradient: &[f32], lengths: &[usize], heads: Heads) -> Vec<f32> {
    let width = heads.width();
    for_each_sequence(lengths, 3 * width, |first_row, length, output| {
        let sequence = &input[first_row * 3 * width..][..length * 3 * width];
        let gradient = &gradient[first_row * width..][..length * width];
        let (mut weights, mut of_scores) = (Square::new(length), Square::new(length));
        let mut right = Panels::default();
        for head in 0..heads.count {
            let [queries, keys, values] = heads.split(sequence, head);
            let upstream = View::columns(gradient, width, head * heads.size, heads.size);
            weights.set_weights(keys, queries, heads.scale(), &mut right);
            of_scores.set_products(values, upstream, &mut right);
            vectorised(
                #[inline(always)]
                || of_scores.undo_softmax(&weights, heads.scale()),
            );
            let factors = [
                (of_scores.view().transposed(), keys),
                (of_scores.view(), queries),
                (weights.view(), upstream),
            ];
            for (first, (left, factor)) in heads.starts(head).into_iter().zip(factors) {
                right.repack(factor);
                right.multiply_into(left, &mut output[first..], 3 * width);
            }
        }
    })
}

//! Attention's weights, with a row for each key and a column for each query, so that softmax runs
//! down whole vectors.

use std::ops::Range;

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

use crate::matrix::{PANEL, Panels, View};

const HIDDEN: f32 = -1e30;

/// A value for each key and query, in rows that are padded to whole vectors.
pub(super) struct Grid {
    values: Vec<f32>,
    queries: usize,
    stride: usize,
}

impl Grid {
    pub fn new(keys: usize, queries: usize) -> Self {
        let stride = queries.next_multiple_of(PANEL);
        Self { values: vec![0.0; keys * stride], queries, stride }
    }

    pub fn view(&self) -> View<'_> {
        View::columns(&self.values, self.stride, 0, self.queries)
    }

    /// Becomes the product of each row of `keys` with each row of `queries`.
    pub fn set_products(&mut self, keys: View, queries: View, scratch: &mut Panels) {
        scratch.repack(queries.transposed());
        scratch.include_padding();
        scratch.multiply_into(keys, &mut self.values, self.stride);
    }

    /// Hides a key from all queries outside that range.
    pub fn confine(&mut self, key: usize, queries: Range<usize>) {
        let row = &mut self.values[key * self.stride..][..self.queries];
        row[..queries.start.min(self.queries)].fill(HIDDEN);
        row[queries.end.min(self.queries)..].fill(HIDDEN);
    }

    /// Turns products into weights.
    pub fn softmax(&mut self, scale: f32) {
        SoftmaxOfColumns { grid: self, scale }.dispatch();
    }

    /// Turns the gradient of `weights` into that of the products behind them.
    #[inline(always)]
    pub fn undo_softmax(&mut self, weights: &Self, scale: f32) {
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
    grid: &'a mut Grid,
    scale: f32,
}

impl SimdOp for SoftmaxOfColumns<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        // Lower scores leave no weight to speak of, and would make slow subnormal numbers.
        const FLOOR: f32 = -40.0;
        let (ops, Grid { values, queries, stride }) = (isa.f32(), self.grid);
        for column in (0..*queries).step_by(ops.len()) {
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

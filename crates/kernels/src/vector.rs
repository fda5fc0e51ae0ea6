//! Small operations on single vectors.

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Softmax, SumSquare, Tanh};

/// `total += scale * addend`.
pub fn add_scaled(total: &mut [f32], addend: &[f32], scale: f32) {
    for (total, addend) in total.iter_mut().zip(addend) {
        *total += scale * addend;
    }
}

/// `total += addend`, and then the sum of its squares, in one pass over memory.
pub fn add_and_sum_squares(total: &mut [f32], addend: &[f32]) -> f32 {
    const CACHED: usize = 4096;
    let blocks = total.chunks_mut(CACHED).zip(addend.chunks(CACHED));
    let squares = blocks.map(|(total, addend)| {
        add_scaled(total, addend, 1.0);
        sum_of_squares(total)
    });
    squares.sum()
}

/// The dot product.
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    // Independent sums let the compiler use SIMD without reordering anything.
    let mut lanes = [0.0; 16];
    let ((left, left_tail), (right, right_tail)) =
        (left.as_chunks::<16>(), right.as_chunks::<16>());
    for (left, right) in left.iter().zip(right) {
        for ((lane, left), right) in lanes.iter_mut().zip(left).zip(right) {
            *lane += left * right;
        }
    }
    let tail: f32 = left_tail.iter().zip(right_tail).map(|(left, right)| left * right).sum();
    lanes.iter().sum::<f32>() + tail
}

/// The sum of squares.
pub fn sum_of_squares(values: &[f32]) -> f32 {
    SumSquare::new(values).dispatch()
}

/// Turns scores into probabilities.
pub fn softmax(scores: &mut [f32]) {
    Softmax::new_mut(scores).dispatch();
}

/// Applies the hyperbolic tangent.
pub fn tanh(values: &mut [f32]) {
    Tanh {}.map_mut(values);
}

/// The sum of all rows.
pub(crate) fn sum_rows(values: &[f32], width: usize) -> Vec<f32> {
    let mut total = vec![0.0; width];
    for row in values.chunks_exact(width) {
        add_scaled(&mut total, row, 1.0);
    }
    total
}

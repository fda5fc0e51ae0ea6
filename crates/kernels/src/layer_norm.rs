//! Layer normalisation over each row.

use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_vecmath::Sum;

use crate::cpu::TASK_SIZE;
use crate::vector::{dot, sum_of_squares, sum_rows};

fn mean(row: &[f32]) -> f32 {
    Sum::new(row).dispatch() / row.len() as f32
}

/// Gives the row zero mean and unit variance, and returns the factor that scaled it.
fn standardise(row: &mut [f32], epsilon: f32) -> f32 {
    let centre = mean(row);
    row.iter_mut().for_each(|value| *value -= centre);
    let factor = (sum_of_squares(row) / row.len() as f32 + epsilon).sqrt().recip();
    row.iter_mut().for_each(|value| *value *= factor);
    factor
}

/// Normalises each row, then scales and shifts it.
pub fn forward(input: &[f32], scale: &[f32], shift: &[f32], epsilon: f32) -> Vec<f32> {
    let mut output = input.to_vec();
    let rows = output.par_chunks_mut(scale.len()).with_min_len(TASK_SIZE.div_ceil(scale.len()));
    rows.for_each(|row| {
        standardise(row, epsilon);
        for ((value, scale), shift) in row.iter_mut().zip(scale).zip(shift) {
            *value = *value * scale + shift;
        }
    });
    output
}

/// The gradients of input, scale and shift.
pub fn backward(input: &[f32], scale: &[f32], gradient: &[f32], epsilon: f32) -> [Vec<f32>; 3] {
    let width = scale.len();
    let mut of_input = input.to_vec();
    let mut of_scale = vec![0.0; width];
    let mut scaled = vec![0.0; width];
    for (row, upstream) in of_input.chunks_exact_mut(width).zip(gradient.chunks_exact(width)) {
        let factor = standardise(row, epsilon);
        for at in 0..width {
            of_scale[at] += upstream[at] * row[at];
            scaled[at] = upstream[at] * scale[at];
        }
        let (centre, along) = (mean(&scaled), dot(&scaled, row) / width as f32);
        for (value, scaled) in row.iter_mut().zip(&scaled) {
            *value = factor * (scaled - centre - *value * along);
        }
    }
    [of_input, of_scale, sum_rows(gradient, width)]
}

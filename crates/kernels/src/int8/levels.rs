//! Rounding weights and activations to levels whose products cannot saturate.

use rten_simd::SimdOp;
use rten_vecmath::MinMax;

use super::depth_of;
use crate::cpu::vectorised;

/// Without VNNI, products are summed in 16 bits before they are widened. Of each `GROUP` inputs,
/// the even pairs share one such sum and the odd pairs another.
pub(super) const GROUP: usize = 16;
/// The most that the levels of one sign in a 16-bit sum may add up to: 255 × 128 < 2¹⁵.
const BUDGET: f32 = 128.0;

/// A weight as signed levels, with a scale for each output.
pub(super) struct Weights {
    /// One row of `depth` for each output.
    pub levels: Vec<i8>,
    pub depth: usize,
    pub scales: Vec<f32>,
}

impl Weights {
    pub fn new(weight: &[f32], inputs: usize) -> Self {
        let (depth, outputs) = (depth_of(inputs), weight.len() / inputs);
        let (mut levels, mut scales) = (vec![0; outputs * depth], Vec::with_capacity(outputs));
        let mut padded = vec![0.0; depth];
        for (row, levels) in weight.chunks_exact(inputs).zip(levels.chunks_exact_mut(depth)) {
            padded[..inputs].copy_from_slice(row);
            scales.push(vectorised(
                #[inline(always)]
                || round_weights(&padded, levels),
            ));
        }
        Self { levels, depth, scales }
    }
}

/// Writes the levels, and returns their scale: the finest at which no 16-bit sum can overflow.
#[inline(always)]
fn round_weights(row: &[f32], levels: &mut [i8]) -> f32 {
    let mut heaviest = 0.0_f32;
    for group in row.as_chunks::<GROUP>().0 {
        let (mut sums, mut sizes) = ([0.0; 4], [0.0; 4]);
        for four in group.as_chunks::<4>().0 {
            for at in 0..4 {
                sums[at] += four[at];
                sizes[at] += four[at].abs();
            }
        }
        // Half of this is the larger of the positive weights' sum and the negative ones'.
        let load = |at: usize| sizes[at] + sizes[at + 1] + (sums[at] + sums[at + 1]).abs();
        heaviest = heaviest.max(load(0).max(load(2)) / 2.0);
    }
    // Rounding adds at most a half to each of the weights in a sum.
    let scale = (heaviest / (BUDGET - GROUP as f32 / 4.0)).max(f32::MIN_POSITIVE);
    let factor = scale.recip();
    for (level, value) in levels.iter_mut().zip(row) {
        *level = low_byte(value * factor).cast_signed();
    }
    scale
}

/// The low byte of the nearest integer. Unlike a cast, which saturates, this vectorises.
#[inline(always)]
fn low_byte(value: f32) -> u8 {
    const UNITS_IN_LAST_PLACE: f32 = (3 << 22) as f32;
    (value + UNITS_IN_LAST_PLACE).to_bits() as u8
}

/// Rows of input as unsigned levels.
pub(super) struct Activations {
    pub levels: Vec<u8>,
    /// Each row's scale, and the level that stands for zero.
    pub ranges: Vec<(f32, i32)>,
}

impl Activations {
    pub fn new(input: &[f32], inputs: usize) -> Self {
        let (depth, rows) = (depth_of(inputs), input.len() / inputs);
        let (mut levels, mut ranges) = (Vec::with_capacity(rows * depth), Vec::with_capacity(rows));
        for row in input.chunks_exact(inputs) {
            let (least, most) = extremes(row);
            // One level is spare, since the zero is rounded too.
            let scale = ((most - least) / 254.0).max(f32::MIN_POSITIVE);
            let factor = scale.recip();
            let zero = low_byte(-least * factor);
            vectorised(
                #[inline(always)]
                || {
                    levels
                        .extend(row.iter().map(|value| low_byte(value * factor).wrapping_add(zero)))
                },
            );
            levels.resize(levels.len() + depth - inputs, 0);
            ranges.push((scale, i32::from(zero)));
        }
        Self { levels, ranges }
    }
}

/// The least and the greatest of zero and the values.
fn extremes(row: &[f32]) -> (f32, f32) {
    let (least, most) = MinMax::new(row).dispatch();
    (least.min(0.0), most.max(0.0))
}

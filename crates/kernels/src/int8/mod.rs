//! Matrix products in 8-bit integers.
//!
//! Weights have a scale for each output, and activations a scale and a zero for each row. The
//! integer sums are exact, so they are the same for every batch and on every processor.

mod levels;
mod portable;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::mem::MaybeUninit;

use crate::cpu::{by_blocks, vectorised};
use levels::{Activations, GROUP, Weights};

/// The rows that are quantised and multiplied together.
const BLOCK_ROWS: usize = 48;

/// A weight, quantised and laid out for this processor.
pub(crate) struct Quantised {
    layout: Layout,
    inputs: usize,
    scales: Vec<f32>,
    /// The sum of each output's levels, which takes the activations' zero back out.
    totals: Vec<i32>,
}

enum Layout {
    #[cfg(target_arch = "x86_64")]
    X86(x86::Panels),
    Portable(portable::Panels),
}

impl Layout {
    fn fastest(weights: &Weights) -> Self {
        #[cfg(target_arch = "x86_64")]
        if !is_x86_feature_detected!("avx512vnni")
            && let Some(panels) = x86::Panels::new(weights, x86::Instructions::Avx512)
                .or_else(|| x86::Panels::new(weights, x86::Instructions::Avx2))
        {
            return Self::X86(panels);
        }
        Self::Portable(portable::Panels::new(weights))
    }
}

impl Quantised {
    /// Quantises a weight of `outputs × inputs`.
    pub fn new(weight: &[f32], inputs: usize) -> Self {
        Self::laid_out(weight, inputs, Layout::fastest)
    }

    fn laid_out(weight: &[f32], inputs: usize, layout: fn(&Weights) -> Layout) -> Self {
        let weights = Weights::new(weight, inputs);
        let total = |row: &[i8]| row.iter().copied().map(i32::from).sum();
        let totals = weights.levels.chunks_exact(weights.depth).map(total).collect();
        Self { layout: layout(&weights), inputs, scales: weights.scales, totals }
    }

    /// `input · weightᵀ + bias`.
    pub fn forward(&self, input: &[f32], bias: &[f32]) -> Vec<f32> {
        let (inputs, width) = (self.inputs, self.scales.len());
        by_blocks(input.len() / inputs * width, BLOCK_ROWS * width, |first, output| {
            let input = &input[first / width * inputs..][..output.len() / width * inputs];
            let activations = Activations::new(input, inputs);
            // SAFETY: any memory is a valid `MaybeUninit`, and both types have the same layout.
            #[allow(unsafe_code)]
            let sums = unsafe { &mut *(std::ptr::from_mut(output) as *mut [MaybeUninit<i32>]) };
            let output = bytemuck::cast_slice_mut(match &self.layout {
                #[cfg(target_arch = "x86_64")]
                Layout::X86(panels) => panels.multiply(&activations.levels, sums),
                Layout::Portable(panels) => panels.multiply(&activations.levels, sums),
            });
            for (row, &(scale, zero)) in output.chunks_exact_mut(width).zip(&activations.ranges) {
                self.rescale(row, scale, zero, bias);
            }
            output
        })
    }

    /// Turns a row that holds the bits of integer sums into results.
    fn rescale(&self, row: &mut [f32], scale: f32, zero: i32, bias: &[f32]) {
        let columns = self.scales.iter().zip(&self.totals).zip(bias);
        vectorised(
            #[inline(always)]
            || {
                for (value, ((own_scale, total), bias)) in row.iter_mut().zip(columns) {
                    let sum = value.to_bits().cast_signed() - zero * total;
                    *value = sum as f32 * (scale * own_scale) + bias;
                }
            },
        );
    }
}

/// The length of a quantised row: the inputs, padded to whole groups.
fn depth_of(inputs: usize) -> usize {
    inputs.next_multiple_of(GROUP)
}

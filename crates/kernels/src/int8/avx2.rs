//! Integer products for AVX2, which has no instruction that sums bytes' products in 32 bits.
//!
//! Widening costs as much as multiplying, so this kernel widens once a [`GROUP`] and not once an
//! instruction. The weights' scales leave room for that.

#![allow(unsafe_code, reason = "it calls the processor's instructions")]

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::levels::{GROUP, Weights};
use crate::cpu::{Line, Upcoming};

const PANEL: usize = 16;
const TILE_ROWS: usize = 3;
/// The inputs that one instruction multiplies for each output.
const STEP: usize = 4;

/// A step of each of a panel's outputs.
type Step = Line<i8, { PANEL * STEP }>;

/// It exists only on a processor with AVX2.
pub(super) struct Panels {
    steps: Vec<Step>,
    depth: usize,
    outputs: usize,
}

impl Panels {
    pub fn new(weights: &Weights) -> Option<Self> {
        if !is_x86_feature_detected!("avx2") {
            return None;
        }
        let (depth, outputs) = (weights.depth, weights.scales.len());
        let mut steps = vec![Line([0; _]); outputs.div_ceil(PANEL) * depth / STEP];
        for (output, row) in weights.levels.chunks_exact(depth).enumerate() {
            let panel = &mut steps[output / PANEL * depth / STEP..];
            for (step, levels) in panel.iter_mut().zip(row.as_chunks::<STEP>().0) {
                step.0[output % PANEL * STEP..][..STEP].copy_from_slice(levels);
            }
        }
        Some(Self { steps, depth, outputs })
    }

    /// Writes the product of each row of `levels` with each output's weights.
    pub fn multiply<'a>(&self, levels: &[u8], sums: &'a mut [MaybeUninit<i32>]) -> &'a mut [i32] {
        assert_eq!(sums.len(), levels.len() / self.depth * self.outputs);
        // SAFETY: `new` found AVX2, and the kernel writes every output of every row.
        unsafe {
            self.multiply_with_avx2(levels, sums);
            sums.assume_init_mut()
        }
    }

    #[target_feature(enable = "avx2")]
    fn multiply_with_avx2(&self, levels: &[u8], sums: &mut [MaybeUninit<i32>]) {
        let (rows, length) = (levels.len() / self.depth, self.depth / STEP);
        let (groups, tiles) = (self.depth / GROUP, rows.div_ceil(TILE_ROWS));
        for (number, panel) in self.steps.chunks_exact(length).enumerate() {
            let mut upcoming = Upcoming::new(panel.as_ptr_range().end, length, 0, tiles * groups);
            for top in (0..rows).step_by(TILE_ROWS) {
                let totals = tile(&levels[top * self.depth..], panel, upcoming.take(groups));
                for (row, &totals) in (top..rows).zip(&totals) {
                    let totals: [i32; PANEL] = bytemuck::cast(totals);
                    let target = &mut sums[row * self.outputs..][..self.outputs][number * PANEL..];
                    match target.first_chunk_mut::<PANEL>() {
                        Some(whole) => whole.write_copy_of_slice(&totals),
                        None => target.write_copy_of_slice(&totals[..target.len()]),
                    };
                }
            }
        }
    }
}

/// The products of the first rows of `levels` with a panel. Past the end, the first row repeats.
#[inline]
#[target_feature(enable = "avx2")]
fn tile(
    levels: &[u8],
    panel: &[Step],
    (mut upcoming, distance): (*const u8, usize),
) -> [[__m256i; 2]; TILE_ROWS] {
    let groups = panel.as_chunks::<{ GROUP / STEP }>().0;
    let levels = levels.as_chunks::<GROUP>().0;
    let mut rows = [&levels[..groups.len()]; TILE_ROWS];
    for (at, row) in rows.iter_mut().enumerate() {
        *row = levels.get(at * groups.len()..(at + 1) * groups.len()).unwrap_or(row);
    }
    let mut totals = [[_mm256_setzero_si256(); 2]; TILE_ROWS];
    for (number, group) in groups.iter().enumerate() {
        _mm_prefetch::<_MM_HINT_T0>(upcoming.cast());
        upcoming = upcoming.wrapping_add(distance);
        let mut narrow = [[_mm256_setzero_si256(); 2]; TILE_ROWS];
        for (at, step) in group.iter().enumerate() {
            let weights: [__m256i; 2] = bytemuck::cast(step.0);
            for (narrow, row) in narrow.iter_mut().zip(rows) {
                let levels = _mm256_set1_epi32(i32::from_ne_bytes(row[number].as_chunks().0[at]));
                for (sum, weights) in narrow.iter_mut().zip(weights) {
                    *sum = pinned(_mm256_add_epi16(*sum, _mm256_maddubs_epi16(levels, weights)));
                }
            }
        }
        for (total, &sum) in totals.as_flattened_mut().iter_mut().zip(narrow.as_flattened()) {
            *total = _mm256_add_epi32(*total, _mm256_madd_epi16(sum, _mm256_set1_epi16(1)));
        }
    }
    totals
}

/// Keeps the compiler from regrouping the sums, which takes more registers than there are.
#[inline]
#[target_feature(enable = "avx2")]
fn pinned(mut sum: __m256i) -> __m256i {
    // SAFETY: it holds no instruction.
    unsafe { asm!("/* {} */", inout(ymm_reg) sum, options(nomem, nostack, preserves_flags)) };
    sum
}

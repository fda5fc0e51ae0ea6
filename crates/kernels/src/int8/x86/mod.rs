//! Integer products for x86 processors without VNNI, which sums bytes' products in 32 bits.
//!
//! Widening costs as much as multiplying, so these kernels widen once a [`GROUP`] and not once an
//! instruction. The weights' scales leave room for that.

#![allow(unsafe_code, reason = "it calls the processor's instructions")]

mod avx2;
mod avx512;

use std::mem::MaybeUninit;

use super::levels::{GROUP, Weights};
use crate::cpu::{Line, Upcoming};

const PANEL: usize = 16;
/// The inputs that one instruction multiplies for each output.
const STEP: usize = 4;

/// A step of each of a panel's outputs.
type Step = Line<i8, { PANEL * STEP }>;
/// The steps between two widenings.
type Group = [Step; GROUP / STEP];

#[derive(Clone, Copy)]
pub(super) enum Instructions {
    Avx2,
    Avx512,
}

/// It exists only on a processor that has its instructions.
pub(super) struct Panels {
    instructions: Instructions,
    steps: Vec<Step>,
    depth: usize,
    outputs: usize,
}

impl Panels {
    pub fn new(weights: &Weights, instructions: Instructions) -> Option<Self> {
        let is_supported = match instructions {
            Instructions::Avx2 => is_x86_feature_detected!("avx2"),
            Instructions::Avx512 => is_x86_feature_detected!("avx512bw"),
        };
        if !is_supported {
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
        Some(Self { instructions, steps, depth, outputs })
    }

    /// Writes the product of each row of `levels` with each output's weights.
    pub fn multiply<'a>(&self, levels: &[u8], sums: &'a mut [MaybeUninit<i32>]) -> &'a mut [i32] {
        assert_eq!(sums.len(), levels.len() / self.depth * self.outputs);
        // SAFETY: `new` found the instructions, and `by_tiles` writes every output of every row.
        unsafe {
            match self.instructions {
                Instructions::Avx2 => avx2::multiply(self, levels, sums),
                Instructions::Avx512 => avx512::multiply(self, levels, sums),
            }
            sums.assume_init_mut()
        }
    }

    /// Fills `sums` with what `multiply` gives for each tile.
    #[inline(always)]
    fn by_tiles<const ROWS: usize, const PANELS: usize>(
        &self,
        levels: &[u8],
        sums: &mut [MaybeUninit<i32>],
        multiply: impl Fn(Tile<ROWS, PANELS>) -> [[[i32; PANEL]; PANELS]; ROWS],
    ) {
        let (rows, groups) = (levels.len() / self.depth, self.depth / GROUP);
        let strips = self.steps.as_chunks().0.chunks(PANELS * groups);
        for (strip, left) in strips.zip((0..).step_by(PANELS * PANEL)) {
            let (lines, rounds) = (strip.as_flattened().len(), rows.div_ceil(ROWS) * groups);
            let mut upcoming = Upcoming::new(strip.as_ptr_range().end, lines, 0, rounds);
            for top in (0..rows).step_by(ROWS) {
                let totals = multiply(Tile {
                    rows: first_parts(levels[top * self.depth..].as_chunks().0, groups),
                    panels: first_parts(strip, groups),
                    upcoming: upcoming.take(groups),
                });
                for (row, totals) in (top..rows).zip(&totals) {
                    let totals = totals.as_flattened();
                    let target = &mut sums[row * self.outputs..][..self.outputs][left..];
                    match target.get_mut(..totals.len()) {
                        Some(whole) => whole.write_copy_of_slice(totals),
                        None => target.write_copy_of_slice(&totals[..target.len()]),
                    };
                }
            }
        }
    }
}

/// The factors whose products fit in the registers. All have the same number of groups.
struct Tile<'a, const ROWS: usize, const PANELS: usize> {
    rows: [&'a [[u8; GROUP]]; ROWS],
    panels: [&'a [Group]; PANELS],
    upcoming: (*const u8, usize),
}

/// The first `N` parts of that `length`. Past the end, the first one repeats.
#[inline(always)]
fn first_parts<T, const N: usize>(values: &[T], length: usize) -> [&[T]; N] {
    let mut parts = [&values[..length]; N];
    for (at, part) in parts.iter_mut().enumerate() {
        *part = values.get(at * length..).and_then(|rest| rest.get(..length)).unwrap_or(part);
    }
    parts
}

//! The loops of the product, for vectors of any width.

#![allow(unsafe_code, reason = "checking bounds or zeroing the output first would slow it")]

use std::mem::MaybeUninit;

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::panels::Step;
use super::{PANEL, Panels, View};
use crate::cpu::Upcoming;

/// The rows of a tile. Six rows of two AVX2 vectors leave just enough registers for the factors.
pub(crate) const TILE_ROWS: usize = 6;
/// The steps of depth in one round of the innermost loop.
const UNROLLED: usize = 4;
/// From this many columns, tiles of four panels save more loads than they waste at the edge.
const WIDE: usize = 12 * PANEL;

/// A right factor.
#[derive(Clone, Copy)]
pub(crate) enum Right<'a> {
    Packed(&'a Panels),
    /// For a single use: each panel is packed just before its turn, and never leaves the cache.
    Unpacked(View<'a>),
}

impl Right<'_> {
    /// The depth and the columns.
    pub fn shape(self) -> [usize; 2] {
        match self {
            Self::Packed(panels) => panels.shape,
            Self::Unpacked(matrix) => matrix.shape,
        }
    }

    /// The memory of `count` panels from `first`.
    #[inline(always)]
    fn upcoming(self, first: usize, count: usize, rounds: usize) -> Upcoming {
        let depth = self.shape()[0];
        match self {
            Self::Packed(panels) => Upcoming::new(
                panels.steps.as_ptr().wrapping_add(first * depth),
                count * depth,
                0,
                rounds,
            ),
            Self::Unpacked(View { values, steps: [down, across], .. }) => {
                let start = values.as_ptr().wrapping_add(first * PANEL * across);
                let lines = if down == 1 { count * depth } else { depth };
                Upcoming::new(start, lines, down * size_of::<f32>(), rounds)
            }
        }
    }
}

/// Writes `left · right + bias` as contiguous rows.
pub(crate) fn multiply<'a>(
    left: View,
    right: Right,
    bias: Option<&[f32]>,
    output: &'a mut [MaybeUninit<f32>],
) -> &'a mut [f32] {
    let stride = right.shape()[1];
    assert_eq!(output.len(), left.shape[0] * stride);
    Product { left, right, bias, output, stride }.dispatch();
    // SAFETY: the product wrote every column of every row.
    unsafe { output.assume_init_mut() }
}

impl Panels {
    /// Writes `left · self` into rows that are `stride` apart.
    pub fn multiply_into(&self, left: View, output: &mut [f32], stride: usize) {
        // SAFETY: the layouts are the same, and the product writes only initialised values.
        let output = unsafe { &mut *(std::ptr::from_mut(output) as *mut [MaybeUninit<f32>]) };
        Product { left, right: Right::Packed(self), bias: None, output, stride }.dispatch();
    }
}

struct Product<'a> {
    left: View<'a>,
    right: Right<'a>,
    bias: Option<&'a [f32]>,
    output: &'a mut [MaybeUninit<f32>],
    stride: usize,
}

impl SimdOp for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        match isa.f32().len() {
            16 if self.right.shape()[1] >= WIDE => self.run::<I, 4, 1>(isa),
            16 => self.run::<I, 2, 1>(isa),
            8 => self.run::<I, 1, 2>(isa),
            _ => self.run::<I, 1, 4>(isa),
        }
    }
}

impl Product<'_> {
    /// A tile spans `PANELS` panels, each `VECTORS` vectors wide.
    #[inline(always)]
    fn run<I: Isa, const PANELS: usize, const VECTORS: usize>(self, isa: I) {
        let Self { left, right, bias, output, stride } = self;
        let (ops, rows, [depth, columns]) = (isa.f32(), left.shape[0], right.shape());
        assert!(VECTORS * ops.len() == PANEL && left.shape[1] == depth);
        let rounds = depth / UNROLLED;
        let mut scratch = Panels::default();
        for first in (0..columns.div_ceil(PANEL)).step_by(PANELS) {
            let steps = match right {
                Right::Packed(panels) => &panels.steps[first * depth..],
                Right::Unpacked(matrix) => {
                    scratch.repack(matrix.part(first * PANEL, PANELS * PANEL));
                    &scratch.steps
                }
            };
            // Past the end, the first panel repeats.
            let mut panels = [&steps[..depth]; PANELS];
            panels.iter_mut().zip(steps.chunks(depth.max(1))).for_each(|(to, from)| *to = from);
            let mut upcoming =
                right.upcoming(first + PANELS, PANELS, rows.div_ceil(TILE_ROWS) * rounds);
            for top in (0..rows).step_by(TILE_ROWS) {
                // Stores that miss the cache would queue up and hold back the next tile.
                for row in top..top + TILE_ROWS {
                    for panel in first..first + PANELS {
                        let end = row * stride + (panel + 1) * PANEL - 1;
                        ops.prefetch(output.as_ptr().wrapping_add(end).cast());
                    }
                }
                let sums =
                    tile::<I, PANELS, VECTORS>(isa, left, top, panels, upcoming.take(rounds));
                for (row, sums) in (top..rows).zip(&sums) {
                    let output = &mut output[row * stride..][..columns];
                    for (at, &sum) in sums.as_flattened().iter().enumerate() {
                        store(isa, sum, bias, output, first * PANEL + at * ops.len());
                    }
                }
            }
        }
    }
}

/// Stores as much of `sum + bias` at `column` as the row has room for.
#[inline(always)]
fn store<I: Isa>(
    isa: I,
    sum: I::F32,
    bias: Option<&[f32]>,
    row: &mut [MaybeUninit<f32>],
    column: usize,
) {
    let ops = isa.f32();
    if let Some(target) = row.get_mut(column..column + ops.len()) {
        let sum = if let Some(bias) = bias { ops.add(sum, ops.load(&bias[column..])) } else { sum };
        ops.store_uninit(sum, target);
        return;
    }
    let mut values = [0.0; PANEL];
    ops.store(sum, &mut values);
    for (at, value) in (column..row.len()).zip(values) {
        row[at].write(bias.map_or(value, |bias| value + bias[at]));
    }
}

/// The products of the rows from `top` with the panels. Past the end, the last row repeats.
#[inline(always)]
fn tile<I: Isa, const PANELS: usize, const VECTORS: usize>(
    isa: I,
    left: View,
    top: usize,
    panels: [&[Step]; PANELS],
    (mut upcoming, distance): (*const u8, usize),
) -> [[[I::F32; VECTORS]; PANELS]; TILE_ROWS] {
    let ops = isa.f32();
    let View { values, shape: [rows, depth], steps: [down, across] } = left;
    assert!(depth == 0 || (rows - 1) * down + (depth - 1) * across < values.len());
    assert!(panels.iter().all(|panel| panel.len() == depth));
    let mut sums = [[[ops.zero(); VECTORS]; PANELS]; TILE_ROWS];
    let mut starts = [values.as_ptr(); TILE_ROWS];
    for (row, start) in starts.iter_mut().enumerate() {
        *start = start.wrapping_add((top + row).min(rows - 1) * down);
    }
    // Unrolled, a step needs next to no counting. With a stride that takes too many registers.
    let rounds = if across == 1 { depth / UNROLLED } else { 0 };
    // SAFETY: the assertions cover the last step of the last row, which lies furthest.
    unsafe {
        for first in (0..rounds).map(|round| round * UNROLLED) {
            for panel in 0..PANELS {
                ops.prefetch(upcoming.wrapping_add(panel * size_of::<Step>()).cast());
            }
            upcoming = upcoming.wrapping_add(distance);
            for step in first..first + UNROLLED {
                add_step(isa, &mut sums, starts, step, panels, step);
            }
        }
        for step in rounds * UNROLLED..depth {
            add_step(isa, &mut sums, starts, step * across, panels, step);
        }
    }
    sums
}

/// # Safety
///
/// Each row must have a value at `offset`, and each panel that `step`.
#[inline(always)]
unsafe fn add_step<I: Isa, const PANELS: usize, const VECTORS: usize>(
    isa: I,
    sums: &mut [[[I::F32; VECTORS]; PANELS]; TILE_ROWS],
    rows: [*const f32; TILE_ROWS],
    offset: usize,
    panels: [&[Step]; PANELS],
    step: usize,
) {
    let ops = isa.f32();
    let mut factors = [[ops.zero(); VECTORS]; PANELS];
    for (factors, panel) in factors.iter_mut().zip(panels) {
        if PANELS > 2 {
            // So many panels outgrow the first-level cache.
            ops.prefetch(panel.as_ptr().wrapping_add(step + 2 * UNROLLED).cast());
        }
        // SAFETY: the caller vouches for it.
        let line = unsafe { &panel.get_unchecked(step).0 };
        for (at, factor) in factors.iter_mut().enumerate() {
            *factor = ops.load(&line[at * ops.len()..]);
        }
    }
    for (sums, row) in sums.iter_mut().zip(rows) {
        // SAFETY: as above.
        let value = ops.splat(unsafe { *row.add(offset) });
        for (sum, &factor) in sums.as_flattened_mut().iter_mut().zip(factors.as_flattened()) {
            *sum = ops.mul_add(value, factor, *sum);
        }
    }
}

#[cfg(test)]
pub(super) fn multiply_by_four_panels<'a>(
    left: View,
    right: Right,
    bias: &[f32],
    output: &'a mut [MaybeUninit<f32>],
) -> &'a [f32] {
    let product = Product { left, right, bias: Some(bias), output, stride: right.shape()[1] };
    product.run::<_, 4, 4>(rten_simd::isa::GenericIsa::new());
    // SAFETY: as in `multiply`.
    unsafe { output.assume_init_ref() }
}

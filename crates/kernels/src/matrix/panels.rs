//! A right factor in the order that the product reads it.

use super::View;
use crate::cpu::Line;

/// The columns that are packed together: a cache line for each step of depth.
pub(crate) const PANEL: usize = 16;

pub(super) type Step = Line<f32, PANEL>;

/// A matrix as panels of [`PANEL`] columns, the last one padded with zeros.
#[derive(Default)]
pub(crate) struct Panels {
    pub(super) steps: Vec<Step>,
    pub(super) shape: [usize; 2],
}

impl Panels {
    pub fn new(matrix: View) -> Self {
        let mut panels = Self::default();
        panels.repack(matrix);
        panels
    }

    /// Takes on another matrix, in the same memory.
    pub fn repack(&mut self, matrix: View) {
        let [depth, columns] = matrix.shape;
        self.shape = matrix.shape;
        self.steps.resize(depth * columns.div_ceil(PANEL), Line([0.0; PANEL]));
        if !columns.is_multiple_of(PANEL) {
            self.steps[depth * (columns / PANEL)..].fill(Line([0.0; PANEL]));
        }
        if matrix.steps[1] == 1 && matrix.steps[0] >= columns {
            return pack_rows(matrix, &mut self.steps);
        }
        for (number, panel) in self.steps.chunks_exact_mut(depth.max(1)).enumerate() {
            pack_columns(matrix.part(number * PANEL, PANEL), panel);
        }
    }

    /// Counts the padding among the columns, which is quicker to compute than to leave out.
    pub fn include_padding(&mut self) {
        self.shape[1] = self.shape[1].next_multiple_of(PANEL);
    }
}

/// Copies contiguous rows. A few at a time, so that memory is read in runs and not in strides.
fn pack_rows(View { values, shape: [depth, columns], steps: [down, _] }: View, steps: &mut [Step]) {
    const ROWS: usize = 4;
    for top in (0..depth).step_by(ROWS) {
        for (panel, left) in steps.chunks_exact_mut(depth).zip((0..).step_by(PANEL)) {
            for (step, row) in panel[top..].iter_mut().zip(top..top + ROWS) {
                let row = &values[row * down..][left..columns];
                match row.first_chunk() {
                    Some(&whole) => step.0 = whole,
                    None => step.0[..row.len()].copy_from_slice(row),
                }
            }
        }
    }
}

/// Turns contiguous columns into one panel, by squares of four.
fn pack_columns(
    View { values, shape: [depth, width], steps: [_, across] }: View,
    panel: &mut [Step],
) {
    let column = |at: usize| &values[at * across..][..depth];
    let squares = panel.as_chunks_mut::<4>().0;
    for first in (0..width / 4 * 4).step_by(4) {
        let fours = |at: usize| column(first + at).as_chunks::<4>().0;
        let columns = fours(0).iter().zip(fours(1)).zip(fours(2)).zip(fours(3));
        for (square, (((&a, &b), &c), &d)) in squares.iter_mut().zip(columns) {
            let rows = turned([a, b, c, d]);
            for at in 0..4 {
                square[at].0[first..first + 4].copy_from_slice(&rows[at]);
            }
        }
    }
    for at in 0..width {
        let done = if at < width / 4 * 4 { depth / 4 * 4 } else { 0 };
        let rest = panel[done..].iter_mut().zip(&column(at)[done..]);
        rest.for_each(|(step, &value)| step.0[at] = value);
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn turned(square: [[f32; 4]; 4]) -> [[f32; 4]; 4] {
    let [mut a, mut b, mut c, mut d] = bytemuck::cast(square);
    // SAFETY: every x86-64 processor has SSE.
    #[allow(unsafe_code)]
    unsafe {
        std::arch::x86_64::_MM_TRANSPOSE4_PS(&mut a, &mut b, &mut c, &mut d);
    }
    bytemuck::cast([a, b, c, d])
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn turned(square: [[f32; 4]; 4]) -> [[f32; 4]; 4] {
    std::array::from_fn(|at| square.map(|row| row[at]))
}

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
        for (number, panel) in self.steps.chunks_exact_mut(depth.max(1)).enumerate() {
            pack(matrix.part(number * PANEL, PANEL), panel);
        }
    }

    /// Counts the padding among the columns, which is quicker to compute than to leave out.
    pub fn include_padding(&mut self) {
        self.shape[1] = self.shape[1].next_multiple_of(PANEL);
    }
}

fn pack(View { values, shape: [_, width], steps: [down, across] }: View, panel: &mut [Step]) {
    if width < PANEL {
        panel.fill(Line([0.0; PANEL]));
    }
    if across == 1 && down >= width {
        for (step, row) in panel.iter_mut().zip(values.chunks(down)) {
            match row.first_chunk() {
                Some(&whole) if width == PANEL => step.0 = whole,
                _ => step.0[..width].copy_from_slice(&row[..width]),
            }
        }
        return;
    }
    let depth = panel.len();
    let column = |at: usize| &values[at * across..][..depth];
    for first in (0..width / 4 * 4).step_by(4) {
        let [a, b, c, d] = [column(first), column(first + 1), column(first + 2), column(first + 3)];
        for (at, step) in panel.iter_mut().enumerate() {
            step.0[first..first + 4].copy_from_slice(&[a[at], b[at], c[at], d[at]]);
        }
    }
    for at in width / 4 * 4..width {
        panel.iter_mut().zip(column(at)).for_each(|(step, &value)| step.0[at] = value);
    }
}

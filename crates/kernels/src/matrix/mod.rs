//! The f32 matrix product.
//!
//! Each result is one chain of multiply-adds in the order of depth, so it does not depend on the
//! rows beside it. The left factor is read where it lies; only the right one is packed.

mod panels;
mod product;
#[cfg(test)]
mod tests;

pub(crate) use panels::{PANEL, Panels};
pub(crate) use product::{Right, TILE_ROWS, multiply};

/// A view of a matrix whose rows or whose columns are contiguous.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    values: &'a [f32],
    shape: [usize; 2],
    steps: [usize; 2],
}

impl<'a> View<'a> {
    /// Contiguous rows.
    pub fn rows(values: &'a [f32], width: usize) -> Self {
        Self::columns(values, width, 0, width)
    }

    /// `width` columns from `first`, in rows that are `stride` long.
    pub fn columns(values: &'a [f32], stride: usize, first: usize, width: usize) -> Self {
        assert!(first + width <= stride && values.len().is_multiple_of(stride));
        Self { values, shape: [values.len() / stride, stride], steps: [stride, 1] }
            .part(first, width)
    }

    pub fn transposed(self) -> Self {
        let ([rows, columns], [down, across]) = (self.shape, self.steps);
        Self { shape: [columns, rows], steps: [across, down], ..self }
    }

    /// Up to `count` columns from `first`.
    fn part(self, first: usize, count: usize) -> Self {
        let values = self.values.get(first * self.steps[1]..).unwrap_or_default();
        Self {
            values,
            shape: [self.shape[0], count.min(self.shape[1].saturating_sub(first))],
            ..self
        }
    }
}

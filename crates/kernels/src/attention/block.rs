//! The attention of some rows to the rows around them.

use std::ops::Range;

use super::Heads;
use super::grid::Grid;
use crate::cpu::vectorised;
use crate::matrix::{Panels, View};

pub(super) struct Block<'a> {
    /// Every row is a key.
    pub rows: &'a [f32],
    pub queries: Range<usize>,
    /// How far to either side a query sees. It always sees the first row.
    pub side: Option<usize>,
    pub heads: Heads,
}

impl Block<'_> {
    fn row_width(&self) -> usize {
        3 * self.heads.width()
    }

    fn grid(&self) -> Grid {
        Grid::new(self.rows.len() / self.row_width(), self.queries.len())
    }

    /// Fills in one head's weights, and returns its queries, keys and values.
    fn weigh(&self, head: usize, weights: &mut Grid, scratch: &mut Panels) -> [View<'_>; 3] {
        let (Range { start, end }, row) = (self.queries.clone(), self.row_width());
        let [queries, ..] = self.heads.split(&self.rows[start * row..end * row], head);
        let [_, keys, values] = self.heads.split(self.rows, head);
        weights.set_products(keys, queries, scratch);
        if let Some(side) = self.side {
            for key in 1..self.rows.len() / row {
                let edges = [key.saturating_sub(side), (key + 1).saturating_add(side)];
                let [first, past] = edges.map(|edge| edge.saturating_sub(start));
                weights.confine(key, first..past);
            }
        }
        weights.softmax(self.heads.scale());
        [queries, keys, values]
    }

    /// Writes a row for each query to the start of `output`.
    pub fn forward(&self, output: &mut [f32]) {
        let (heads, mut weights, mut right) = (self.heads, self.grid(), Panels::default());
        for head in 0..heads.count {
            let [.., values] = self.weigh(head, &mut weights, &mut right);
            right.repack(values);
            let output = &mut output[head * heads.size..];
            right.multiply_into(weights.view().transposed(), output, heads.width());
        }
    }

    /// Writes the gradient of the rows. `gradient` begins with that of the queries' results.
    pub fn backward(&self, gradient: &[f32], output: &mut [f32]) {
        let (heads, width, row) = (self.heads, self.heads.width(), self.row_width());
        let gradient = &gradient[..self.queries.len() * width];
        let (mut weights, mut of_scores, mut right) = (self.grid(), self.grid(), Panels::default());
        for head in 0..heads.count {
            let [queries, keys, values] = self.weigh(head, &mut weights, &mut right);
            let upstream = View::columns(gradient, width, head * heads.size, heads.size);
            of_scores.set_products(values, upstream, &mut right);
            vectorised(
                #[inline(always)]
                || of_scores.undo_softmax(&weights, heads.scale()),
            );
            let factors = [
                (self.queries.start, of_scores.view().transposed(), keys),
                (0, of_scores.view(), queries),
                (0, weights.view(), upstream),
            ];
            for (column, (first, left, factor)) in heads.starts(head).into_iter().zip(factors) {
                right.repack(factor);
                right.multiply_into(left, &mut output[first * row + column..], row);
            }
        }
    }
}

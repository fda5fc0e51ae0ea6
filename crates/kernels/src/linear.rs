//! `input · weightᵀ + bias`, with a weight of `outputs × inputs` as in PyTorch.

use crate::cpu::by_blocks;
use crate::int8::Quantised;
use crate::matrix::{Panels, Right, TILE_ROWS, View, multiply};
use crate::vector::sum_rows;

/// The values of a left factor that stay in the second-level cache while the weights pass by.
const BLOCK_VALUES: usize = 56 << 10;
/// An unpacked factor is packed anew for each block, so blocks are then as large as is useful.
const UNPACKED_BLOCK_ROWS: usize = 64 * TILE_ROWS;
const FEWEST_BLOCK_ROWS: usize = 4 * TILE_ROWS;

/// The rows of one task. They do not change the result.
fn block_rows(rows: usize, right: Right) -> usize {
    let blocks = match right {
        Right::Packed(_) => rows.div_ceil((BLOCK_VALUES / right.shape()[0].max(1)).max(1)),
        // Training already runs two such products side by side.
        Right::Unpacked(_) => {
            rows.div_ceil(UNPACKED_BLOCK_ROWS).max(rayon::current_num_threads() / 2)
        }
    };
    rows.div_ceil(blocks.max(1)).max(FEWEST_BLOCK_ROWS).next_multiple_of(TILE_ROWS)
}

/// `left · right + bias`, for contiguous rows.
pub(crate) fn product(left: &[f32], right: Right, bias: Option<&[f32]>) -> Vec<f32> {
    let [depth, width] = right.shape();
    let rows = left.len() / depth;
    by_blocks(rows * width, block_rows(rows, right) * width, |first, output| {
        let left = &left[first / width * depth..][..output.len() / width * depth];
        multiply(View::rows(left, depth), right, bias, output)
    })
}

/// `leftᵀ · right`, where the rows of `left` are `columns` wide.
pub(crate) fn transposed_product(left: &[f32], columns: usize, right: View) -> Vec<f32> {
    let right = Right::Packed(&Panels::new(right));
    let [depth, width] = right.shape();
    by_blocks(columns * width, block_rows(columns, right) * width, |first, output| {
        // Read in place, the rows of a wide matrix would all fall into the same cache sets.
        let (first, count) = (first / width, output.len() / width);
        let mut block = Vec::with_capacity(count * depth);
        left.chunks_exact(columns).for_each(|row| block.extend(&row[first..first + count]));
        multiply(View::rows(&block, count).transposed(), right, None, output)
    })
}

/// Applies the layer to rows that are `inputs` wide.
pub fn forward(input: &[f32], weight: &[f32], bias: Option<&[f32]>, inputs: usize) -> Vec<f32> {
    product(input, Right::Unpacked(View::rows(weight, inputs).transposed()), bias)
}

/// The gradients of input, weight and bias.
pub fn backward(input: &[f32], weight: &[f32], gradient: &[f32], inputs: usize) -> [Vec<f32>; 3] {
    let outputs = weight.len() / inputs;
    [
        product(gradient, Right::Unpacked(View::rows(weight, inputs)), None),
        transposed_product(gradient, outputs, View::rows(input, inputs)),
        sum_rows(gradient, outputs),
    ]
}

/// A layer laid out once for repeated use.
pub struct Packed {
    weight: Weight,
    bias: Vec<f32>,
    inputs: usize,
}

enum Weight {
    Exact(Panels),
    Quantised(Quantised),
}

impl Packed {
    /// Packs a weight whose rows are `inputs` wide.
    pub fn exact(weight: &[f32], bias: Vec<f32>, inputs: usize) -> Self {
        let weight = Weight::Exact(Panels::new(View::rows(weight, inputs).transposed()));
        Self { weight, bias, inputs }
    }

    /// Like [`exact`](Self::exact), for products in int8.
    pub fn quantised(weight: &[f32], bias: Vec<f32>, inputs: usize) -> Self {
        Self { weight: Weight::Quantised(Quantised::new(weight, inputs)), bias, inputs }
    }

    /// The width of a row of input.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The width of a row of output.
    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// Applies the layer to each row.
    pub fn forward(&self, input: &[f32]) -> Vec<f32> {
        match &self.weight {
            Weight::Exact(weight) => product(input, Right::Packed(weight), Some(&self.bias)),
            Weight::Quantised(weight) => weight.forward(input, &self.bias),
        }
    }
}

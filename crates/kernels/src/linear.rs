//! `input · weightᵀ + bias`, with a weight of `outputs × inputs` as in PyTorch.

use rten_gemm::{GemmExecutor, GemmInputB, PackedBMatrix};
use rten_tensor::Matrix;

use crate::matrix::{affine, product, rows};
use crate::vector::sum_rows;

/// Applies the layer to rows that are `inputs` wide.
pub fn forward(input: &[f32], weight: &[f32], bias: Option<&[f32]>, inputs: usize) -> Vec<f32> {
    let weight = rows(weight, inputs);
    affine(rows(input, inputs), GemmInputB::Unpacked(weight.transposed()), 1.0, bias)
}

/// The gradients of input, weight and bias.
pub fn backward(input: &[f32], weight: &[f32], gradient: &[f32], inputs: usize) -> [Vec<f32>; 3] {
    let outputs = weight.len() / inputs;
    let upstream = rows(gradient, outputs);
    [
        product(upstream, rows(weight, inputs), 1.0),
        product(upstream.transposed(), rows(input, inputs), 1.0),
        sum_rows(gradient, outputs),
    ]
}

/// A layer laid out once for repeated use.
///
/// Packing also keeps a batch of one row on the same code path, with the same rounding, as a
/// full batch.
pub struct Packed {
    weight: PackedBMatrix<f32>,
    bias: Option<Vec<f32>>,
    inputs: usize,
}

impl Packed {
    /// Packs a weight whose rows are `inputs` wide.
    pub fn new(weight: &[f32], bias: Option<Vec<f32>>, inputs: usize) -> Self {
        Self { bias, ..Self::right_factor(rows(weight, inputs).transposed()) }
    }

    pub(crate) fn right_factor(matrix: Matrix<f32>) -> Self {
        let weight = GemmExecutor::<f32>::new().prepack_b(matrix);
        Self { inputs: GemmInputB::Packed(&weight).rows(), weight, bias: None }
    }

    /// The width of a row of input.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The width of a row of output.
    pub fn outputs(&self) -> usize {
        GemmInputB::Packed(&self.weight).cols()
    }

    /// Applies the layer to each row.
    pub fn forward(&self, input: &[f32]) -> Vec<f32> {
        let weight = GemmInputB::Packed(&self.weight);
        affine(rows(input, self.inputs), weight, 1.0, self.bias.as_deref())
    }
}

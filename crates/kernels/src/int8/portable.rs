//! Integer products by `rten-gemm`, which has kernels for VNNI and for Arm's dot products.

use std::mem::MaybeUninit;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix};
use rten_tensor::Matrix;

use super::levels::Weights;

type Executor = GemmExecutor<u8, i8, i32>;

pub(super) struct Panels(PackedBMatrix<i8>);

impl Panels {
    pub fn new(weights: &Weights) -> Self {
        let matrix = Matrix::from_data([weights.scales.len(), weights.depth], &weights.levels[..]);
        Self(Executor::new().prepack_b(matrix.transposed()))
    }

    /// Writes the product of each row of `levels` with each output's weights.
    pub fn multiply<'a>(&self, levels: &[u8], sums: &'a mut [MaybeUninit<i32>]) -> &'a mut [i32] {
        let right = GemmInputB::Packed(&self.0);
        let left = Matrix::from_data([levels.len() / right.rows(), right.rows()], levels);
        Executor::new()
            .gemm_uninit(sums, GemmInputA::Unpacked(left), right, GemmUninitOptions::default())
            .expect("the shapes agree")
    }
}

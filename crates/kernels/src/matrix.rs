//! The one door to `rten-gemm`.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions};
use rten_tensor::Matrix;

/// A view of contiguous rows.
pub(crate) fn rows(values: &[f32], width: usize) -> Matrix<'_, f32> {
    Matrix::from_data([values.len() / width, width], values)
}

/// A view of `width` columns from `first`, in rows that are `stride` long.
pub(crate) fn columns(
    values: &[f32],
    stride: usize,
    first: usize,
    width: usize,
) -> Matrix<'_, f32> {
    Matrix::from_slice_with_strides([values.len() / stride, width], &values[first..], [stride, 1])
        .expect("the columns lie inside the rows")
}

/// `scale * left · right + bias`.
pub(crate) fn affine(
    left: Matrix<f32>,
    right: GemmInputB<f32>,
    scale: f32,
    bias: Option<&[f32]>,
) -> Vec<f32> {
    let left = GemmInputA::Unpacked(left);
    let length = left.rows() * right.cols();
    let mut output = Vec::with_capacity(length);
    let options =
        GemmUninitOptions { alpha: scale, bias: bias.map(BiasVector::Row), ..Default::default() };
    GemmExecutor::<f32>::new()
        .gemm_uninit(&mut output.spare_capacity_mut()[..length], left, right, options)
        .expect("the shapes agree");
    // SAFETY: `gemm_uninit` succeeded, so it initialised all `length` values.
    #[allow(unsafe_code)]
    unsafe {
        output.set_len(length);
    }
    output
}

/// `scale * left · right`.
pub(crate) fn product(left: Matrix<f32>, right: Matrix<f32>, scale: f32) -> Vec<f32> {
    affine(left, GemmInputB::Unpacked(right), scale, None)
}

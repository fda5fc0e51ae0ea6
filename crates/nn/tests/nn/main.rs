//! The tests of this crate, in one binary because candle is slow to link.

mod encoder;
mod operations;
mod storage;
mod training;
mod vectors;

use candle_core::Tensor;

fn values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "at {index}: {found} against {expected}");
    }
}

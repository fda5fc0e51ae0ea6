//! The exact (error-function) GELU that BERT uses.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use rayon::prelude::*;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};
use rten_vecmath::{Erf, Exp, Gelu};

use crate::TASK_SIZE;

/// Φ(x) + x·φ(x).
struct Derivative;

impl SimdUnaryOp<f32> for Derivative {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        let half = ops.splat(0.5);
        let erf = Erf::apply(isa, ops.mul(x, ops.splat(FRAC_1_SQRT_2)));
        let bell = Exp::apply(isa, ops.mul(ops.mul(x, x), ops.splat(-0.5)));
        let density = ops.mul(bell, ops.splat(0.5 * FRAC_1_SQRT_2 * FRAC_2_SQRT_PI));
        ops.mul_add(x, density, ops.mul_add(erf, half, half))
    }
}

/// Applies GELU to each value.
pub fn forward(input: &[f32]) -> Vec<f32> {
    let mut output = input.to_vec();
    output.par_chunks_mut(TASK_SIZE).for_each(|values| Gelu {}.map_mut(values));
    output
}

/// The gradient of the input.
pub fn backward(input: &[f32], gradient: &[f32]) -> Vec<f32> {
    let mut output = input.to_vec();
    let tasks = output.par_chunks_mut(TASK_SIZE).zip(gradient.par_chunks(TASK_SIZE));
    tasks.for_each(|(values, gradient)| {
        Derivative.map_mut(values);
        values.iter_mut().zip(gradient).for_each(|(value, gradient)| *value *= gradient);
    });
    output
}

//! The error-function GELU that BERT uses, x·Φ(x).
//!
//! Φ and the derivative are minimax rational fits, good to 3e-6 at a third of the cost of `erf`.

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};

use crate::cpu::{TASK_SIZE, by_blocks};

/// ½ + x·P(x²)/Q(x²), which is flat beyond its limit. The highest powers come first.
struct Fit<const P: usize, const Q: usize> {
    limit: f32,
    numerator: [f32; P],
    denominator: [f32; Q],
}

const PHI: Fit<4, 4> = Fit {
    limit: 5.0,
    numerator: [3.099_132_7e-5, 3.753_554_5e-3, 2.818_050_2e-2, 0.398_930_3],
    denominator: [1.114_028_7e-3, 2.399_843_6e-2, 0.237_224_65, 1.0],
};

const DERIVATIVE: Fit<5, 6> = Fit {
    limit: 5.5,
    numerator: [2.292_157_3e-5, 3.121_426_3e-4, 1.274_798_4e-2, -1.704_567_5e-2, 0.797_872_5],
    denominator: [2.706_493_4e-6, 2.541_172e-4, 3.776_031_5e-3, 4.513_070_4e-2, 0.311_867_27, 1.0],
};

impl<const P: usize, const Q: usize> SimdUnaryOp<f32> for Fit<P, Q> {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        let x = ops.clamp(x, ops.splat(-self.limit), ops.splat(self.limit));
        let square = ops.mul(x, x);
        let above = polynomial(isa, &self.numerator, square);
        let below = polynomial(isa, &self.denominator, square);
        ops.mul_add(x, ops.div(above, below), ops.splat(0.5))
    }
}

#[inline(always)]
fn polynomial<I: Isa>(isa: I, coefficients: &[f32], x: I::F32) -> I::F32 {
    let ops = isa.f32();
    let mut value = ops.splat(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        value = ops.mul_add(value, x, ops.splat(coefficient));
    }
    value
}

struct Gelu;

impl SimdUnaryOp<f32> for Gelu {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        // Held at the limit, a very negative x does not magnify the fit's error.
        let ops = isa.f32();
        ops.mul(ops.max(ops.splat(-PHI.limit), x), PHI.eval(isa, x))
    }
}

/// Applies GELU to each value.
pub fn forward(input: &[f32]) -> Vec<f32> {
    by_blocks(input.len(), TASK_SIZE, |first, output| {
        Gelu.map(&input[first..][..output.len()], output)
    })
}

/// The gradient of the input.
pub fn backward(input: &[f32], gradient: &[f32]) -> Vec<f32> {
    by_blocks(input.len(), TASK_SIZE, |first, output| {
        let output = DERIVATIVE.map(&input[first..][..output.len()], output);
        output.iter_mut().zip(&gradient[first..]).for_each(|(value, gradient)| *value *= gradient);
        output
    })
}

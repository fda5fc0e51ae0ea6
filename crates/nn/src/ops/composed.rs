//! The same operations in stock candle, written to be read.

use candle_core::{Result, Tensor};
use focalis_kernels::attention::Heads;

use super::softmax;

pub(super) fn linear(input: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
    let product = input.matmul(&weight.t()?)?;
    match bias {
        Some(bias) => product.broadcast_add(bias),
        None => Ok(product),
    }
}

pub(super) fn gelu(input: &Tensor) -> Result<Tensor> {
    input * (input * std::f64::consts::FRAC_1_SQRT_2)?.erf()?.affine(0.5, 0.5)?
}

pub(super) fn layer_norm(
    input: &Tensor,
    scale: &Tensor,
    shift: &Tensor,
    epsilon: f32,
) -> Result<Tensor> {
    let centred = input.broadcast_sub(&input.mean_keepdim(1)?)?;
    let deviation = (centred.sqr()?.mean_keepdim(1)? + f64::from(epsilon))?.sqrt()?;
    centred.broadcast_div(&deviation)?.broadcast_mul(scale)?.broadcast_add(shift)
}

pub(super) fn attention(input: &Tensor, lengths: &[usize], heads: Heads) -> Result<Tensor> {
    by_sequence(input, lengths, |sequence, length| {
        let part = |part| {
            let columns = sequence.narrow(1, part * heads.width(), heads.width())?;
            columns.reshape((length, heads.count, heads.size))?.transpose(0, 1)?.contiguous()
        };
        let scores = (part(0)?.matmul(&part(1)?.t()?)? * f64::from(heads.scale()))?;
        softmax(&scores)?.matmul(&part(2)?)?.transpose(0, 1)?.reshape((length, heads.width()))
    })
}

pub(super) fn lstm(gates: &Tensor, weight: &Tensor, lengths: &[usize]) -> Result<Tensor> {
    let sigmoid = |gate: &Tensor| (gate * 0.5)?.tanh()?.affine(0.5, 0.5);
    let zeros = Tensor::zeros((1, weight.dim(1)?), gates.dtype(), gates.device())?;
    by_sequence(gates, lengths, |sequence, length| {
        let (mut hidden, mut cell) = (zeros.clone(), zeros.clone());
        let mut states = Vec::with_capacity(length);
        for time in 0..length {
            let gates =
                (sequence.narrow(0, time, 1)? + linear(&hidden, weight, None)?)?.chunk(4, 1)?;
            cell = ((sigmoid(&gates[1])? * cell)? + (sigmoid(&gates[0])? * gates[2].tanh()?)?)?;
            hidden = (sigmoid(&gates[3])? * cell.tanh()?)?;
            states.push(hidden.clone());
        }
        Tensor::cat(&states, 0)
    })
}

pub(super) fn dropout(input: &Tensor, rate: f32, seed: u32) -> Result<Tensor> {
    let mask = focalis_kernels::dropout::apply(&vec![1.0; input.elem_count()], rate, seed);
    input * Tensor::from_vec(mask, input.shape(), input.device())?
}

fn by_sequence(
    input: &Tensor,
    lengths: &[usize],
    work: impl Fn(Tensor, usize) -> Result<Tensor>,
) -> Result<Tensor> {
    let mut outputs = Vec::with_capacity(lengths.len());
    let mut start = 0;
    for &length in lengths.iter().filter(|&&length| length > 0) {
        outputs.push(work(input.narrow(0, start, length)?, length)?);
        start += length;
    }
    Tensor::cat(&outputs, 0)
}

//! The same operations in stock candle, for any device.
//!
//! Sequences are padded here: slicing each one out would cost a full-size gradient apiece.

use candle_core::{Result, Tensor};
use focalis_kernels::attention::{Heads, Reach};

use super::{pick_rows, softmax};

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

/// A window is a mask here, so it saves no work.
pub(super) fn attention(
    input: &Tensor,
    lengths: &[usize],
    heads: Heads,
    reach: Reach,
) -> Result<Tensor> {
    let padding = Padding::new(lengths);
    let (count, longest) = (lengths.len(), padding.longest);
    let places = || (0..count).flat_map(|sequence| (0..longest).map(move |time| (sequence, time)));
    let padded = pick_rows(input, places().map(|(sequence, time)| padding.row(sequence, time)))?;
    let part = |part| {
        let columns = padded.narrow(1, part * heads.width(), heads.width())?;
        columns.reshape((count, longest, heads.count, heads.size))?.transpose(1, 2)?.contiguous()
    };
    let mask =
        places().map(|(sequence, time)| if time < lengths[sequence] { 0.0 } else { -1e9_f32 });
    let mask = Tensor::from_iter(mask, input.device())?.reshape((count, 1, 1, longest))?;
    let mut scores = (part(0)?.matmul(&part(1)?.t()?)? * f64::from(heads.scale()))?;
    if let Reach::Window(side) = reach {
        let pairs = (0..longest).flat_map(|query| (0..longest).map(move |key| (query, key)));
        let band = pairs.map(
            |(query, key)| if key == 0 || query.abs_diff(key) <= side { 0.0 } else { -1e9_f32 },
        );
        scores = scores.broadcast_add(
            &Tensor::from_iter(band, input.device())?.reshape((longest, longest))?,
        )?;
    }
    let mixed = softmax(&scores.broadcast_add(&mask)?)?.matmul(&part(2)?)?;
    let mixed = mixed.transpose(1, 2)?.reshape((count * longest, heads.width()))?;
    let mixed =
        pick_rows(&mixed, padding.tokens().map(|(sequence, time)| sequence * longest + time))?;
    if reach == Reach::All {
        return Ok(mixed);
    }
    let kept = padding.tokens().map(|(_, time)| f32::from((time == 0) == (reach == Reach::First)));
    mixed.broadcast_mul(&Tensor::from_iter(kept, input.device())?.unsqueeze(1)?)
}

pub(super) fn lstm(gates: &Tensor, weight: &Tensor, lengths: &[usize]) -> Result<Tensor> {
    let sigmoid = |gate: &Tensor| (gate * 0.5)?.tanh()?.affine(0.5, 0.5);
    let (padding, count) = (Padding::new(lengths), lengths.len());
    let mut hidden = Tensor::zeros((count, weight.dim(1)?), gates.dtype(), gates.device())?;
    let (mut cell, mut states) = (hidden.clone(), Vec::with_capacity(padding.longest));
    for time in 0..padding.longest {
        let inputs = pick_rows(gates, (0..count).map(|sequence| padding.row(sequence, time)))?;
        let gates = (inputs + linear(&hidden, weight, None)?)?.chunk(4, 1)?;
        cell = ((sigmoid(&gates[1])? * cell)? + (sigmoid(&gates[0])? * gates[2].tanh()?)?)?;
        hidden = (sigmoid(&gates[3])? * cell.tanh()?)?;
        states.push(hidden.clone());
    }
    let rows = padding.tokens().map(|(sequence, time)| time * count + sequence);
    pick_rows(&Tensor::cat(&states, 0)?, rows)
}

pub(super) fn dropout(input: &Tensor, rate: f32, seed: u32) -> Result<Tensor> {
    let mask = focalis_kernels::dropout::apply(&vec![1.0; input.elem_count()], rate, seed);
    input * Tensor::from_vec(mask, input.shape(), input.device())?
}

/// Sequences laid end to end, seen as if all were as long as the longest.
struct Padding<'a> {
    lengths: &'a [usize],
    starts: Vec<usize>,
    longest: usize,
}

impl<'a> Padding<'a> {
    fn new(lengths: &'a [usize]) -> Self {
        let starts =
            lengths.iter().scan(0, |next, &length| Some(std::mem::replace(next, *next + length)));
        Self {
            lengths,
            starts: starts.collect(),
            longest: lengths.iter().copied().max().unwrap_or(0),
        }
    }

    /// The row at that place. Any row will do as padding, whose results are dropped.
    fn row(&self, sequence: usize, time: usize) -> usize {
        if time < self.lengths[sequence] { self.starts[sequence] + time } else { 0 }
    }

    /// The sequence and time of each row.
    fn tokens(&self) -> impl Iterator<Item = (usize, usize)> {
        let sequences = self.lengths.iter().enumerate();
        sequences.flat_map(|(sequence, &length)| (0..length).map(move |time| (sequence, time)))
    }
}

//! The operations that models are made of, each in a fused and a composed form.

mod bridge;
mod composed;
mod fused;
mod gradients;

use candle_core::{D, Device, Result, Tensor, bail};
use focalis_kernels::attention::{Heads, Reach};

pub(crate) use bridge::{read, write};
pub use gradients::backward;

/// Which form of the operations to run. Both take matrices with one row a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// Our CPU kernels.
    #[default]
    Fused,
    /// Stock candle operations: what a GPU runs, and what the kernels are tested against.
    Composed,
}

impl Backend {
    /// `input · weightᵀ + bias`.
    pub fn linear(self, input: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
        let ((rows, inputs), (outputs, expected)) = (input.dims2()?, weight.dims2()?);
        if inputs != expected || bias.is_some_and(|bias| bias.dims() != [outputs]) {
            bail!("linear: {:?} does not fit the weight {:?}", input.shape(), weight.shape());
        }
        let kernel = fused::Linear { inputs };
        match (self, bias) {
            (Self::Fused, Some(bias)) => {
                bridge::apply(kernel, &[input, weight, bias], (rows, outputs))
            }
            (Self::Fused, None) => bridge::apply(kernel, &[input, weight], (rows, outputs)),
            (Self::Composed, _) => composed::linear(input, weight, bias),
        }
    }

    /// The exact GELU.
    pub fn gelu(self, input: &Tensor) -> Result<Tensor> {
        match self {
            Self::Fused => bridge::apply(fused::Gelu, &[input], input.dims2()?),
            Self::Composed => composed::gelu(input),
        }
    }

    /// Normalises each row, then scales and shifts it.
    pub fn layer_norm(
        self,
        input: &Tensor,
        scale: &Tensor,
        shift: &Tensor,
        epsilon: f32,
    ) -> Result<Tensor> {
        let (rows, width) = input.dims2()?;
        if scale.dims() != [width] || shift.dims() != [width] {
            bail!("layer norm: {:?} does not fit the scale {:?}", input.shape(), scale.shape());
        }
        match self {
            Self::Fused => {
                bridge::apply(fused::LayerNorm { epsilon }, &[input, scale, shift], (rows, width))
            }
            Self::Composed => composed::layer_norm(input, scale, shift, epsilon),
        }
    }

    /// Self-attention within each sequence. A row holds query, key and value side by side.
    pub fn attention(
        self,
        input: &Tensor,
        lengths: &[usize],
        heads: usize,
        reach: Reach,
    ) -> Result<Tensor> {
        let (rows, columns) = input.dims2()?;
        if rows != lengths.iter().sum::<usize>() || heads == 0 || columns % (3 * heads) != 0 {
            bail!("attention: {:?} does not fit {heads} heads and {lengths:?}", input.shape());
        }
        let heads = Heads { count: heads, size: columns / (3 * heads) };
        match self {
            Self::Fused => {
                let kernel = fused::Attention { lengths: lengths.to_vec(), heads, reach };
                bridge::apply(kernel, &[input], (rows, heads.width()))
            }
            Self::Composed => composed::attention(input, lengths, heads, reach),
        }
    }

    /// An LSTM's recurrence within each sequence, over input that is already projected to gates.
    pub fn lstm(self, gates: &Tensor, weight: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let (rows, width) = (lengths.iter().sum(), weight.dim(1)?);
        if gates.dims() != [rows, 4 * width] || weight.dims() != [4 * width, width] {
            bail!("LSTM: {:?} does not fit {:?} and {lengths:?}", gates.shape(), weight.shape());
        }
        match self {
            Self::Fused => {
                bridge::apply(fused::Lstm::new(lengths, width), &[gates, weight], (rows, width))
            }
            Self::Composed => composed::lstm(gates, weight, lengths),
        }
    }

    /// Dropout with the mask that `seed` gives.
    pub fn dropout(self, input: &Tensor, rate: f32, seed: u32) -> Result<Tensor> {
        match self {
            Self::Fused => bridge::apply(fused::Dropout { rate, seed }, &[input], input.dims2()?),
            Self::Composed => composed::dropout(input, rate, seed),
        }
    }
}

/// Positions as a tensor, for `index_select` and `gather`.
pub fn indices(positions: impl IntoIterator<Item = usize>, device: &Device) -> Result<Tensor> {
    Tensor::from_iter(positions.into_iter().map(|position| position as u32), device)
}

/// The given rows of a matrix.
pub fn pick_rows(table: &Tensor, rows: impl IntoIterator<Item = usize>) -> Result<Tensor> {
    table.index_select(&indices(rows, table.device())?, 0)
}

/// Softmax over the last dimension. candle-nn's fast one silently drops gradients.
pub fn softmax(scores: &Tensor) -> Result<Tensor> {
    let weights = without_maximum(scores)?.exp()?;
    weights.broadcast_div(&weights.sum_keepdim(D::Minus1)?)
}

/// The logarithm of [`softmax`].
pub fn log_softmax(scores: &Tensor) -> Result<Tensor> {
    let scores = without_maximum(scores)?;
    scores.broadcast_sub(&scores.exp()?.sum_keepdim(D::Minus1)?.log()?)
}

fn without_maximum(scores: &Tensor) -> Result<Tensor> {
    scores.broadcast_sub(&scores.detach().max_keepdim(D::Minus1)?)
}

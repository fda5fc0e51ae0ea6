//! A stack of Transformer layers, each normalised after its two blocks as in BERT.

use candle_core::Tensor;

use crate::layers::LayerNorm;
use crate::{Backend, Linear, ModelBuilder, Noise, Reach, Result};

/// The sizes of a [`Transformer`].
#[derive(Clone, Copy, Debug)]
pub struct TransformerSizes {
    /// The number of layers.
    pub layers: usize,
    /// The width of a token's vector.
    pub width: usize,
    /// The width inside a feed-forward block.
    pub inner: usize,
    /// The number of heads in each layer.
    pub heads: usize,
    /// The constant under layer norm's root.
    pub epsilon: f32,
}

struct Layer {
    query_key_value: Linear,
    /// In a Longformer: the tokens seen on either side, and the first token's own projections.
    window: Option<(usize, Linear)>,
    attention_output: Linear,
    attention_norm: LayerNorm,
    expand: Linear,
    contract: Linear,
    output_norm: LayerNorm,
}

/// Transformer layers.
pub struct Transformer {
    layers: Vec<Layer>,
    heads: usize,
    backend: Backend,
}

impl Transformer {
    /// Layers that start from random weights unless the builder has some. Their tensors are named
    /// `NAME.N.…`. A Longformer has `windows`: for each layer, the tokens seen on both sides together.
    pub fn new(
        builder: &mut ModelBuilder,
        name: &str,
        sizes: TransformerSizes,
        windows: &[usize],
    ) -> Result<Self> {
        let TransformerSizes { layers, width, inner, heads, epsilon } = sizes;
        let layers = (0..layers).map(|number| {
            let name = |part| format!("{name}.{number}.{part}");
            let window = windows.get(number).map(|window| {
                Linear::new(builder, &name("global"), width, 3 * width)
                    .map(|global| (window / 2, global))
            });
            Ok(Layer {
                window: window.transpose()?,
                query_key_value: Linear::new(builder, &name("query_key_value"), width, 3 * width)?,
                attention_output: Linear::new(builder, &name("attention_output"), width, width)?,
                attention_norm: LayerNorm::new(builder, &name("attention_norm"), width, epsilon)?,
                expand: Linear::new(builder, &name("expand"), width, inner)?,
                contract: Linear::new(builder, &name("contract"), inner, width)?,
                output_norm: LayerNorm::new(builder, &name("output_norm"), width, epsilon)?,
            })
        });
        Ok(Self { layers: layers.collect::<Result<_>>()?, heads, backend: builder.backend() })
    }

    /// Transforms sequences of the given `lengths`, laid end to end.
    pub fn forward(
        &self,
        mut state: Tensor,
        lengths: &[usize],
        dropout: f32,
        noise: &mut Noise,
    ) -> Result<Tensor> {
        let backend = self.backend;
        for layer in &self.layers {
            let attend = |projection: &Linear, reach| -> Result<Tensor> {
                Ok(backend.attention(&projection.forward(&state)?, lengths, self.heads, reach)?)
            };
            let attended = match &layer.window {
                None => attend(&layer.query_key_value, Reach::All)?,
                Some((side, global)) => {
                    (attend(&layer.query_key_value, Reach::Window(*side))?
                        + attend(global, Reach::First)?)?
                }
            };
            let update =
                noise.dropout(backend, layer.attention_output.forward(&attended)?, dropout)?;
            state = layer.attention_norm.forward(&(state + update)?)?;
            let expanded = backend.gelu(&layer.expand.forward(&state)?)?;
            let update = noise.dropout(backend, layer.contract.forward(&expanded)?, dropout)?;
            state = layer.output_norm.forward(&(state + update)?)?;
        }
        Ok(state)
    }
}

//! The kernels of `focalis-kernels`, each with the settings of one call.

use std::sync::OnceLock;

use focalis_kernels::{attention, dropout, gelu, layer_norm, linear, lstm};

use super::bridge::Kernel;

/// Inputs: rows, weight and perhaps a bias.
pub(super) struct Linear {
    pub inputs: usize,
}

impl Kernel for Linear {
    const NAME: &'static str = "linear";

    fn forward(&self, inputs: &[&[f32]]) -> Vec<f32> {
        linear::forward(inputs[0], inputs[1], inputs.get(2).copied(), self.inputs)
    }

    fn backward(&self, inputs: &[&[f32]], _: &[f32], gradient: &[f32]) -> Vec<Vec<f32>> {
        linear::backward(inputs[0], inputs[1], gradient, self.inputs).into()
    }
}

pub(super) struct Gelu;

impl Kernel for Gelu {
    const NAME: &'static str = "gelu";

    fn forward(&self, inputs: &[&[f32]]) -> Vec<f32> {
        gelu::forward(inputs[0])
    }

    fn backward(&self, inputs: &[&[f32]], _: &[f32], gradient: &[f32]) -> Vec<Vec<f32>> {
        vec![gelu::backward(inputs[0], gradient)]
    }
}

/// Inputs: rows, scale and shift.
pub(super) struct LayerNorm {
    pub epsilon: f32,
}

impl Kernel for LayerNorm {
    const NAME: &'static str = "layer norm";

    fn forward(&self, inputs: &[&[f32]]) -> Vec<f32> {
        layer_norm::forward(inputs[0], inputs[1], inputs[2], self.epsilon)
    }

    fn backward(&self, inputs: &[&[f32]], _: &[f32], gradient: &[f32]) -> Vec<Vec<f32>> {
        layer_norm::backward(inputs[0], inputs[1], gradient, self.epsilon).into()
    }
}

pub(super) struct Attention {
    pub lengths: Vec<usize>,
    pub heads: attention::Heads,
    pub reach: attention::Reach,
}

impl Kernel for Attention {
    const NAME: &'static str = "attention";

    fn forward(&self, inputs: &[&[f32]]) -> Vec<f32> {
        attention::forward(inputs[0], &self.lengths, self.heads, self.reach)
    }

    fn backward(&self, inputs: &[&[f32]], _: &[f32], gradient: &[f32]) -> Vec<Vec<f32>> {
        vec![attention::backward(inputs[0], gradient, &self.lengths, self.heads, self.reach)]
    }
}

/// Inputs: gates and the recurrent weight.
pub(super) struct Lstm {
    lengths: Vec<usize>,
    width: usize,
    activations: OnceLock<lstm::Activations>,
}

impl Lstm {
    pub fn new(lengths: &[usize], width: usize) -> Self {
        Self { lengths: lengths.to_vec(), width, activations: OnceLock::new() }
    }
}

impl Kernel for Lstm {
    const NAME: &'static str = "lstm";

    fn forward(&self, inputs: &[&[f32]]) -> Vec<f32> {
        let (output, activations) = lstm::forward(inputs[0], inputs[1], &self.lengths, self.width);
        self.activations.get_or_init(|| activations);
        output
    }

    fn backward(&self, inputs: &[&[f32]], output: &[f32], gradient: &[f32]) -> Vec<Vec<f32>> {
        let activations = self.activations.get().expect("the forward pass came first");
        lstm::backward(inputs[1], output, activations, gradient, &self.lengths, self.width).into()
    }
}

pub(super) struct Dropout {
    pub rate: f32,
    pub seed: u32,
}

impl Kernel for Dropout {
    const NAME: &'static str = "dropout";

    fn forward(&self, inputs: &[&[f32]]) -> Vec<f32> {
        dropout::apply(inputs[0], self.rate, self.seed)
    }

    fn backward(&self, _: &[&[f32]], _: &[f32], gradient: &[f32]) -> Vec<Vec<f32>> {
        vec![self.forward(&[gradient])]
    }
}

//! Layers: operations together with their parameters.

use candle_core::{Device, Tensor};
use focalis_kernels::linear::Packed;
use focalis_kernels::{lstm, vector};

use crate::{Backend, Error, Init, ModelBuilder, Precision, Result, ops};

/// A linear layer. For inference on the CPU its weight is packed once.
pub struct Linear(Form);

enum Form {
    Tensors { weight: Tensor, bias: Option<Tensor>, backend: Backend },
    Packed(Packed),
}

impl Linear {
    /// A layer that starts from random weights unless the builder has some.
    pub fn new(
        builder: &mut ModelBuilder,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self> {
        let weight =
            builder.tensor(&format!("{name}.weight"), &[outputs, inputs], fan_in(inputs))?;
        let bias = builder.tensor(&format!("{name}.bias"), &[outputs], Init::Zeros)?;
        Self::of_tensors(builder, weight, Some(bias))
    }

    fn of_tensors(builder: &ModelBuilder, weight: Tensor, bias: Option<Tensor>) -> Result<Self> {
        let backend = builder.backend();
        if builder.is_training() || backend != Backend::Fused {
            return Ok(Self(Form::Tensors { weight, bias, backend }));
        }
        let (outputs, inputs) = weight.dims2()?;
        let bias = bias.map_or(Ok(vec![0.0; outputs]), |bias| bias.to_vec1())?;
        let pack = match builder.engine().precision {
            Precision::F32 => Packed::exact,
            Precision::Int8 => Packed::quantised,
        };
        Ok(Self(Form::Packed(ops::read(&[&weight], |weight| pack(weight[0], bias, inputs))?)))
    }

    /// Applies the layer to each row.
    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        match &self.0 {
            Form::Tensors { weight, bias, backend } => {
                Ok(backend.linear(input, weight, bias.as_ref())?)
            }
            Form::Packed(packed) if input.dim(1)? == packed.inputs() => {
                let output = ops::read(&[input], |input| packed.forward(input[0]))?;
                Ok(Tensor::from_vec(output, (input.dim(0)?, packed.outputs()), &Device::Cpu)?)
            }
            Form::Packed(packed) => {
                let (found, needed) = (input.dims(), packed.inputs());
                Err(Error::Weights(format!("a layer of {needed} inputs was given {found:?}")))
            }
        }
    }

    /// [`forward`](Self::forward) on plain rows, for decoding loops. It tracks no gradient.
    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>> {
        match &self.0 {
            Form::Packed(packed) => Ok(packed.forward(rows)),
            Form::Tensors { weight, .. } => {
                let input = Tensor::from_slice(rows, ((), weight.dim(1)?), weight.device())?;
                Ok(self.forward(&input)?.flatten_all()?.to_vec1()?)
            }
        }
    }
}

/// The variance of PyTorch's default for linear layers.
fn fan_in(inputs: usize) -> Init {
    Init::Normal((3.0 * inputs as f32).sqrt().recip())
}

/// Normalises each row, then scales and shifts it.
pub struct LayerNorm {
    scale: Tensor,
    shift: Tensor,
    epsilon: f32,
    backend: Backend,
}

impl LayerNorm {
    /// A layer that starts neutral unless the builder has weights for it.
    pub fn new(builder: &mut ModelBuilder, name: &str, width: usize, epsilon: f32) -> Result<Self> {
        Ok(Self {
            scale: builder.tensor(&format!("{name}.weight"), &[width], Init::Ones)?,
            shift: builder.tensor(&format!("{name}.bias"), &[width], Init::Zeros)?,
            epsilon,
            backend: builder.backend(),
        })
    }

    /// Applies the layer to each row.
    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        Ok(self.backend.layer_norm(input, &self.scale, &self.shift, self.epsilon)?)
    }
}

/// A one-layer LSTM.
pub struct Lstm {
    input: Linear,
    recurrent: Tensor,
    /// The recurrent weight as a layer, for single steps.
    feedback: Linear,
    backend: Backend,
}

impl Lstm {
    /// An LSTM that starts from random weights unless the builder has some.
    pub fn new(
        builder: &mut ModelBuilder,
        name: &str,
        inputs: usize,
        width: usize,
    ) -> Result<Self> {
        let input = Linear::new(builder, &format!("{name}.input"), inputs, 4 * width)?;
        let recurrent =
            builder.tensor(&format!("{name}.recurrent"), &[4 * width, width], fan_in(width))?;
        let feedback = Linear::of_tensors(builder, recurrent.clone(), None)?;
        Ok(Self { input, recurrent, feedback, backend: builder.backend() })
    }

    /// The hidden state at every row of sequences laid end to end.
    pub fn forward(&self, input: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        Ok(self.backend.lstm(&self.input.forward(input)?, &self.recurrent, lengths)?)
    }

    /// Advances many sequences by one step; each argument has one row a sequence.
    pub fn step(&self, input: &[f32], hidden: &mut [f32], cells: &mut [f32]) -> Result<()> {
        let width = self.recurrent.dim(1)?;
        let fed_back = self.feedback.apply(hidden)?;
        let mut gates = self.input.apply(input)?;
        vector::add_scaled(&mut gates, &fed_back, 1.0);
        let states = cells.chunks_mut(width).zip(hidden.chunks_mut(width));
        for (gates, (cell, hidden)) in gates.chunks_mut(4 * width).zip(states) {
            lstm::step(gates, cell, hidden);
        }
        Ok(())
    }
}

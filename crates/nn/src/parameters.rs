//! Handing a model its tensors: as variables to train, or as constants to infer with.

use std::collections::BTreeMap;

use candle_core::{DType, Tensor, Var};
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::noise::{Purpose, generator};
use crate::{Backend, Engine, Error, Result, Weights};

/// Which learning rate a parameter gets. Its name decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Names that begin with `encoder.`.
    Encoder,
    /// All others.
    Head,
}

impl Group {
    /// The group of the parameter called `name`.
    pub fn of(name: &str) -> Self {
        if name.starts_with("encoder.") { Self::Encoder } else { Self::Head }
    }
}

/// How a parameter starts when training begins without a value for it.
#[derive(Clone, Copy, Debug)]
pub enum Init {
    /// It must have a value.
    Given,
    /// All zeros.
    Zeros,
    /// All ones.
    Ones,
    /// Normally distributed, with this deviation.
    Normal(f32),
}

/// The tensors of a model in training.
#[derive(Default)]
pub struct Parameters {
    trained: BTreeMap<String, Var>,
    frozen: Weights,
    pub(crate) backend: Backend,
}

impl Parameters {
    /// The variables that training changes, by name.
    pub fn trained(&self) -> &BTreeMap<String, Var> {
        &self.trained
    }

    /// All tensors, sharing their memory with the variables.
    pub fn weights(&self) -> Weights {
        let mut weights = self.frozen.clone();
        weights.0.extend(
            self.trained.iter().map(|(name, var)| (name.clone(), var.as_detached_tensor())),
        );
        weights
    }
}

/// Gives the layers of a model their tensors by name.
pub struct ModelBuilder {
    given: Weights,
    engine: Engine,
    /// Present when the model is to be trained.
    generator: Option<ChaCha8Rng>,
    is_freezing: bool,
    parameters: Parameters,
}

impl ModelBuilder {
    /// For a model to infer with: every tensor must be among `weights`.
    pub fn for_inference(weights: Weights, engine: impl Into<Engine>) -> Self {
        let engine = engine.into();
        let parameters = Parameters { backend: engine.backend, ..Parameters::default() };
        Self { given: weights, engine, generator: None, is_freezing: false, parameters }
    }

    /// For a model to train: tensors that `weights` lacks are drawn from `seed`.
    pub fn for_training(weights: Weights, engine: impl Into<Engine>, seed: u64) -> Self {
        let generator = Some(generator(seed, Purpose::Initialisation, 0));
        Self { generator, ..Self::for_inference(weights, engine) }
    }

    /// The form of the operations that the model runs.
    pub fn backend(&self) -> Backend {
        self.engine.backend
    }

    /// Where and how the model computes.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(crate) fn is_training(&self) -> bool {
        self.generator.is_some()
    }

    /// A tensor that training changes.
    pub fn tensor(&mut self, name: &str, shape: &[usize], init: Init) -> Result<Tensor> {
        let is_given = self.given.0.contains_key(name);
        let value = match (&mut self.generator, init) {
            (Some(_), Init::Zeros) if !is_given => {
                Tensor::zeros(shape, DType::F32, &self.engine.device)?
            }
            (Some(_), Init::Ones) if !is_given => {
                Tensor::ones(shape, DType::F32, &self.engine.device)?
            }
            (Some(generator), Init::Normal(deviation)) if !is_given => {
                let draws = generator.sample_iter(StandardNormal).map(|draw: f32| draw * deviation);
                Tensor::from_iter(draws.take(shape.iter().product()), &self.engine.device)?
                    .reshape(shape)?
            }
            _ => self.take(name, shape)?,
        };
        if !self.is_training() {
            if self.is_freezing {
                self.parameters.frozen.0.insert(name.to_owned(), value.clone());
            }
            return Ok(value);
        }
        let variable = Var::from_tensor(&value)?;
        self.parameters.trained.insert(name.to_owned(), variable.clone());
        Ok(variable.into_inner())
    }

    /// A given tensor that training leaves as it is.
    pub fn frozen(&mut self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let value = self.take(name, shape)?;
        self.parameters.frozen.0.insert(name.to_owned(), value.clone());
        Ok(value)
    }

    /// Has `build` make a part that training leaves as it is, and that runs as in inference.
    pub fn freezing<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let generator = self.generator.take();
        self.is_freezing = generator.is_some();
        let part = build(self);
        (self.generator, self.is_freezing) = (generator, false);
        part
    }

    /// The tensors handed out for training.
    pub fn finish(self) -> Parameters {
        self.parameters
    }

    /// Removes the tensor, so that its memory is freed once a layer has packed it.
    fn take(&mut self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let value = self.given.get(name)?.clone();
        self.given.0.remove(name);
        if value.dims() != shape || value.elem_count() == 0 {
            let found = value.dims();
            return Err(Error::Weights(format!(
                "the tensor {name} is {found:?}, where {shape:?} is needed"
            )));
        }
        Ok(value.to_device(&self.engine.device)?)
    }
}

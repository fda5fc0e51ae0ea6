//! A small perceptron over where and how often an entity is mentioned. It needs no encoder.

pub(crate) mod features;

use candle_core::{Device, Tensor};
use focalis_nn::training::Progress;
use focalis_nn::{
    Backend, Linear, ModelBuilder, Noise, Parameters, Precision, Result, Weights, WordStates,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Scorer, Verdict, verdicts};
use crate::outline::Outline;
use crate::stored::Design;
use crate::train::{Job, Learner, Trained, Trainer, Variation, logistic_loss, schedule};
use features::{FEATURES, Features, features};

#[derive(Serialize, Deserialize)]
struct Settings {
    epochs: usize,
    seed: u64,
    batch_size: usize,
    rate: f64,
    width: usize,
    #[serde(flatten)]
    variation: Variation,
}

pub(crate) struct Network {
    hidden: [Linear; 2],
    output: Linear,
}

impl Network {
    fn new(builder: &mut ModelBuilder, width: usize) -> Result<Self> {
        Ok(Self {
            hidden: [
                Linear::new(builder, "hidden.0", FEATURES, width)?,
                Linear::new(builder, "hidden.1", width, width)?,
            ],
            output: Linear::new(builder, "output", width, 2)?,
        })
    }

    pub fn load(weights: Weights, width: usize) -> Result<Self> {
        Self::new(&mut ModelBuilder::for_inference(weights, Backend::Fused), width)
    }

    fn forward(&self, entities: &[Features]) -> Result<Tensor> {
        let shape = (entities.len(), FEATURES);
        let mut state = Tensor::from_slice(entities.as_flattened(), shape, &Device::Cpu)?;
        for layer in &self.hidden {
            state = Backend::Fused.gelu(&layer.forward(&state)?)?;
        }
        self.output.forward(&state)
    }
}

impl Scorer for Network {
    fn judge(&self, outline: &Outline, _: &WordStates) -> Result<Vec<Verdict>> {
        verdicts(&self.forward(&features(outline))?)
    }
}

struct Learning {
    network: Network,
    width: usize,
    parameters: Parameters,
    examples: Vec<(Features, bool)>,
}

impl Learner for Learning {
    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn sizes(&self) -> Vec<usize> {
        vec![1; self.examples.len()]
    }

    fn loss(&self, examples: &[usize], _: &mut Noise) -> Result<Tensor> {
        let (features, labels): (Vec<_>, Vec<_>) =
            examples.iter().map(|&at| self.examples[at]).unzip();
        logistic_loss(&self.network.forward(&features)?, labels)
    }

    fn snapshot(&self) -> Result<Trained> {
        let weights = self.parameters.weights().to_bytes(Precision::F32, None)?;
        Ok(Trained { design: Design::Structure { width: self.width }, weights, tokeniser: None })
    }
}

pub(crate) fn train(job: &Job, report: &mut dyn FnMut(Progress)) -> Result<()> {
    let defaults = Settings {
        epochs: 20,
        seed: 1,
        batch_size: 256,
        rate: 3e-3,
        width: 64,
        variation: Variation::default(),
    };
    let trainer = Trainer::new(job, defaults, report)?;
    let Settings { epochs, seed, batch_size, rate, width, variation } = trainer.recipe.settings;
    let documents = job
        .train
        .par_iter()
        .enumerate()
        .flat_map_iter(|(number, document)| variation.apply(document, seed, number));
    let examples = documents.flat_map_iter(|variant| {
        let outline = Outline::new(&variant.document);
        let entities = features(&outline).into_iter().zip(outline.labels());
        entities.filter_map(|(features, label)| Some((features, label?))).collect::<Vec<_>>()
    });
    let mut builder = ModelBuilder::for_training(Weights::default(), Backend::Fused, seed);
    let network = Network::new(&mut builder, width)?;
    let learning =
        Learning { network, width, parameters: builder.finish(), examples: examples.collect() };
    trainer.descend(job, &learning, schedule(epochs, batch_size, [rate; 2], seed), report)
}

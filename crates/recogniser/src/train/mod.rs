//! Training a recogniser on annotated documents.

mod corpus;
pub(crate) mod examples;
mod pool;
mod scoring;
pub(crate) mod start;
pub(crate) mod swaps;

use std::path::Path;

use candle_core::Tensor;
use focalis_nn::training::{self, Progress, Run, Scores, Task};
use focalis_nn::{
    Engine, Error, ModelBuilder, ModelFiles, Noise, Parameters, Provenance, Result, Weights,
};

use crate::architecture::Architecture;
use crate::encoder::Reader;
use crate::marking::Coverage;
use crate::network::{Network, Pass};
use crate::passage::{self, Sentence};
use crate::{Recipe, Recogniser};
pub use corpus::Corpus;
use examples::Example;
use pool::Pool;
use start::Start;
pub use start::StartingPoint;

/// Trains a recogniser, and keeps the epoch with the best mean F1 on the corpora's dev data.
pub fn train(
    corpora: &[Corpus],
    recipe: &Recipe,
    earlier: Option<StartingPoint>,
    run: &Run,
    engine: Engine,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    recipe.check()?;
    let types = corpus::choose_types(corpora, &recipe.types)?;
    let guidelines = corpus::guidelines(corpora, &types, recipe.decoder)?;
    let texts: Vec<&str> =
        corpora.iter().flat_map(|corpus| &corpus.train).map(|one| &*one.text).collect();
    let Start { architecture, weights, reader } =
        Start::new(recipe, earlier, (types, guidelines), &texts, report)?;
    let pool = Pool::new(corpora, &architecture, &reader, recipe, report)?;
    let mut builder = ModelBuilder::for_training(weights, engine.clone(), recipe.seed);
    let network = Network::new(&mut builder, &architecture, &reader.inventory)?;
    let markings: Vec<_> = corpora.iter().map(|corpus| corpus.marking(&architecture)).collect();
    let task = Recognition {
        network,
        parameters: builder.finish(),
        coverage: Coverage::of(&markings),
        architecture,
        reader,
        corpora,
        pool,
        recipe,
        engine,
    };
    let sizes = task.sizes().into_iter().enumerate();
    let size: f64 = sizes.map(|(example, size)| size as f64 * task.share(example)).sum();
    let fingerprint = training::fingerprint(&(recipe, corpora))?;
    let schedule = recipe.schedule(size as usize);
    for (number, corpus) in corpora.iter().enumerate() {
        let examples = task.pool.sources.iter().filter(|&&source| source == number).count();
        if (examples * schedule.epochs) as f64 * corpus.recipe.share < 1.0 {
            let cause =
                format!("{} has too little text, for its share, ever to be shown", corpus.name());
            return Err(Error::Training(cause));
        }
    }
    training::train(&task, schedule, run, fingerprint, report)
}

struct Recognition<'a> {
    network: Network,
    parameters: Parameters,
    architecture: Architecture,
    reader: Reader,
    corpora: &'a [Corpus],
    pool: Pool,
    coverage: Coverage,
    recipe: &'a Recipe,
    engine: Engine,
}

impl Recognition<'_> {
    /// The example with some mentions swapped and some words masked.
    fn vary(&self, number: usize, noise: &mut Noise) -> Example {
        let (example, swaps) =
            (&self.pool.examples[number], &self.pool.swaps[self.pool.sources[number]]);
        let mut varied = Example::default();
        for (sentence, mentions) in example.sentences.iter().zip(&example.mentions) {
            let mut phrase = swaps.vary(&sentence.tokens, mentions, self.recipe.swapping, noise);
            for token in phrase.tokens.iter_mut().filter(|_| noise.chance(self.recipe.masking)) {
                self.reader.inventory.mask(token);
            }
            let marking = sentence.marking.clone();
            varied.sentences.push(Sentence { tokens: phrase.tokens, spans: Vec::new(), marking });
            varied.mentions.push(phrase.mentions);
        }
        varied
    }
}

impl Task for Recognition<'_> {
    /// The calibrated architecture and the content of the weights file.
    type Snapshot = (Architecture, Vec<u8>);

    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn sizes(&self) -> Vec<usize> {
        self.pool.examples.iter().map(|example| passage::size(&example.sentences)).collect()
    }

    fn share(&self, example: usize) -> f64 {
        self.corpora[self.pool.sources[example]].recipe.share
    }

    fn loss(&self, examples: &[usize], done: f64, noise: &mut Noise) -> Result<Tensor> {
        let examples: Vec<_> = examples.iter().map(|&example| self.vary(example, noise)).collect();
        let passages: Vec<_> = examples.iter().map(|example| &example.sentences[..]).collect();
        let mentions: Vec<_> =
            examples.iter().flat_map(|example| &example.mentions).map(Vec::as_slice).collect();
        let [first, last] = self.recipe.pointer.unwrap_or_default().teacher_forcing;
        let pass = Pass {
            dropout: self.recipe.dropout as f32,
            teacher_forcing: first + done * (last - first),
            coverage: self.coverage,
        };
        self.network.loss(&passages, &mentions, pass, noise)
    }

    /// Scores the weights as they would be stored and run, so that the figures hold in use.
    fn evaluate(&self) -> Result<(Scores, Self::Snapshot)> {
        let stored = self.parameters.weights().to_bytes(self.recipe.weights, None)?;
        let mut architecture = self.architecture.clone();
        let recogniser = Recogniser::new(
            self.reader.clone(),
            architecture.clone(),
            Weights::from_bytes(&stored)?,
            self.engine.clone(),
        )?;
        let scores = scoring::score_and_calibrate(recogniser, self.corpora, &mut architecture)?;
        Ok((scores, (architecture, stored)))
    }

    fn save(
        &self,
        (architecture, weights): Self::Snapshot,
        folder: &Path,
        provenance: &Provenance,
    ) -> Result<()> {
        ModelFiles::write(
            folder,
            &architecture,
            self.recipe,
            provenance,
            &weights,
            Some(&self.reader.inventory.to_json()?),
        )
    }
}

//! Training a recogniser on annotated documents.

mod corpus;
pub(crate) mod examples;
pub(crate) mod start;
pub(crate) mod swaps;

use std::collections::BTreeSet;
use std::path::Path;

use candle_core::Tensor;
use focalis_doc::{Document, Mention};
use focalis_nn::training::{self, Progress, Run, Scores, Task};
use focalis_nn::{
    Calibration, Engine, Error, ModelBuilder, ModelFiles, Noise, Parameters, Provenance, Result,
    Weights,
};

use crate::architecture::Architecture;
use crate::encoder::Reader;
use crate::network::{Network, Pass};
use crate::passage::{self, Sentence};
use crate::{MentionScores, Recipe, Recognised, Recogniser, Wanted};
use corpus::Corpus;
use examples::Example;
use start::Start;
pub use start::StartingPoint;

/// Trains a recogniser, and keeps the epoch with the best F1 on `dev`.
pub fn train(
    [train, dev]: [&[Document]; 2],
    recipe: &Recipe,
    earlier: StartingPoint,
    run: &Run,
    engine: Engine,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    recipe.check()?;
    let types = choose_types(train, dev, recipe)?;
    let Start { architecture, weights, reader } =
        Start::new(recipe, earlier, types, train, report)?;
    let corpus = Corpus::new(train, &architecture, &reader, recipe, report)?;
    // A fault in the dev data should not cost an epoch to find.
    dev.iter()
        .try_for_each(|document| examples::prepare(document, &architecture, &reader).map(drop))?;
    let mut builder = ModelBuilder::for_training(weights, engine.clone(), recipe.seed);
    let network = Network::new(&mut builder, &architecture, &reader.inventory)?;
    let task = Recognition {
        network,
        parameters: builder.finish(),
        architecture,
        reader,
        corpus,
        dev: dev.iter().collect(),
        recipe,
        engine,
    };
    let schedule = recipe.schedule(task.sizes().iter().sum());
    training::train(&task, schedule, run, training::fingerprint(&(recipe, train, dev))?, report)
}

fn types_in(documents: &[Document]) -> BTreeSet<&String> {
    documents.iter().flat_map(|document| &document.mentions).map(|mention| &mention.kind).collect()
}

fn choose_types(train: &[Document], dev: &[Document], recipe: &Recipe) -> Result<Vec<String>> {
    let present = types_in(train);
    let chosen =
        if recipe.types.is_empty() { present.clone() } else { recipe.types.iter().collect() };
    let fault = if present.is_empty() {
        "the training data has no mentions".to_owned()
    } else if let Some(absent) = chosen.difference(&present).next() {
        format!("the training data has no mention of type {absent:?}; it has {present:?}")
    } else if chosen.is_disjoint(&types_in(dev)) {
        format!("the dev data has no mention of {chosen:?}, so no epoch could be chosen")
    } else {
        return Ok(chosen.into_iter().cloned().collect());
    };
    Err(Error::Training(fault))
}

struct Recognition<'a> {
    network: Network,
    parameters: Parameters,
    architecture: Architecture,
    reader: Reader,
    corpus: Corpus,
    dev: Vec<&'a Document>,
    recipe: &'a Recipe,
    engine: Engine,
}

impl Recognition<'_> {
    /// The example with some mentions swapped and some words masked.
    fn vary(&self, example: &Example, noise: &mut Noise) -> Example {
        let mut varied = Example::default();
        for (sentence, mentions) in example.sentences.iter().zip(&example.mentions) {
            let mut phrase =
                self.corpus.swaps.vary(&sentence.tokens, mentions, self.recipe.swapping, noise);
            for token in phrase.tokens.iter_mut().filter(|_| noise.chance(self.recipe.masking)) {
                self.reader.inventory.mask(token);
            }
            varied.sentences.push(Sentence { tokens: phrase.tokens, spans: Vec::new() });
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
        self.corpus.examples.iter().map(|example| passage::size(&example.sentences)).collect()
    }

    fn loss(&self, examples: &[usize], done: f64, noise: &mut Noise) -> Result<Tensor> {
        let examples: Vec<_> = examples
            .iter()
            .map(|&example| self.vary(&self.corpus.examples[example], noise))
            .collect();
        let passages: Vec<_> = examples.iter().map(|example| &example.sentences[..]).collect();
        let mentions: Vec<_> =
            examples.iter().flat_map(|example| &example.mentions).map(Vec::as_slice).collect();
        let [first, last] = self.recipe.pointer.unwrap_or_default().teacher_forcing;
        let pass = Pass {
            dropout: self.recipe.dropout as f32,
            teacher_forcing: first + done * (last - first),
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
        let (mut scores, mut outcomes) = (MentionScores::default(), Vec::new());
        let recognised =
            recogniser.recognise_scoring(&self.dev, Wanted::MENTIONS, |log_odds| log_odds)?;
        for (document, Recognised { mentions: found, .. }) in self.dev.iter().zip(recognised) {
            scores.add(&document.mentions, &found, &architecture.types);
            let is_right = |found: &Mention| {
                document
                    .mentions
                    .iter()
                    .any(|gold| gold.spans == found.spans && gold.kind == found.kind)
            };
            outcomes.extend(
                found.iter().filter_map(|mention| Some((mention.score?, is_right(mention)))),
            );
        }
        architecture.calibration = Calibration::fit(&outcomes);
        let all = scores.mentions;
        let mut named =
            vec![("f1", all.f1()), ("precision", all.precision()), ("recall", all.recall())];
        if scores.discontinuous.gold > 0 {
            named.push(("discontinuous_f1", scores.discontinuous.f1()));
        }
        Ok((named, (architecture, stored)))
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

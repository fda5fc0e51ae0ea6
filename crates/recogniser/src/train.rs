//! Training a recogniser on annotated documents.

use std::collections::BTreeSet;
use std::path::Path;

use candle_core::Tensor;
use focalis_doc::{Document, Mention};
use focalis_nn::training::{self, Progress, Run, Scores, Task};
use focalis_nn::{
    Calibration, Device, Engine, Error, ModelBuilder, ModelFiles, Noise, Parameters, Pretrained,
    Provenance, Result, Tokeniser, Weights,
};
use rayon::prelude::*;

use crate::examples::{self, Example, Prepared};
use crate::network::{Architecture, Network};
use crate::trace::WordMention;
use crate::{MentionScores, Recipe, Recogniser};

/// Fine-tunes an encoder with a new decoder, and keeps the epoch with the best F1 on `dev`.
pub fn train(
    train: &[Document],
    dev: &[Document],
    recipe: &Recipe,
    run: &Run,
    device: Device,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    train_on(train, dev, recipe, run, Engine::new(device, None)?, report)
}

pub(crate) fn train_on(
    train: &[Document],
    dev: &[Document],
    recipe: &Recipe,
    run: &Run,
    engine: Engine,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    let schedule = recipe.schedule()?;
    let types = choose_types(train, dev, recipe)?;
    let Pretrained { config, weights, tokeniser } = Pretrained::load(&recipe.encoder)?;
    let examples = collect_examples(train, &types, &tokeniser, recipe, report)?;
    let architecture = Architecture {
        types,
        width: recipe.width,
        calibration: Calibration::default(),
        encoder: config,
    };
    let mut builder = ModelBuilder::for_training(weights, engine.clone(), recipe.seed);
    let network = Network::new(&mut builder, &architecture)?;
    let task = Recognition {
        network,
        parameters: builder.finish(),
        architecture,
        tokeniser,
        examples,
        dev: dev.iter().collect(),
        recipe,
        engine,
    };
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

fn collect_examples(
    documents: &[Document],
    types: &[String],
    tokeniser: &Tokeniser,
    recipe: &Recipe,
    report: &mut dyn FnMut(Progress),
) -> Result<Vec<Example>> {
    let prepared =
        documents.par_iter().map(|document| examples::prepare(document, types, tokeniser));
    let prepared: Vec<Prepared> = prepared.collect::<Result<_>>()?;
    let all = || prepared.iter().flat_map(|document| &document.examples);
    let mentions: usize = all().map(|example| example.gold.len()).sum();
    let subwords: usize = all().map(|example| example.sentence.size()).sum();
    let (sentences, types) = (all().count(), types.join(", "));
    report(Progress::Note(format!(
        "training on {sentences} sentences, {subwords} subwords and {mentions} mentions of {types}"
    )));
    let inside: usize = prepared.iter().map(|document| document.inside_words).sum();
    let across: usize = prepared.iter().map(|document| document.across_sentences).sum();
    if inside + across > 0 {
        report(Progress::Note(format!(
            "left out {inside} mentions that cut a word and {across} that span several sentences"
        )));
    }
    if mentions == 0 {
        return Err(Error::Training("no mention is left to learn from; check the offsets".into()));
    }
    let repeated =
        prepared.into_iter().flat_map(|document| document.examples).flat_map(|example| {
            let has_gap = example.gold.iter().any(WordMention::has_gap);
            std::iter::repeat_n(example, if has_gap { recipe.discontinuous_repeats } else { 1 })
        });
    Ok(repeated.collect())
}

struct Recognition<'a> {
    network: Network,
    parameters: Parameters,
    architecture: Architecture,
    tokeniser: Tokeniser,
    examples: Vec<Example>,
    dev: Vec<&'a Document>,
    recipe: &'a Recipe,
    engine: Engine,
}

impl Task for Recognition<'_> {
    /// The calibrated architecture and the content of the weights file.
    type Snapshot = (Architecture, Vec<u8>);

    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn sizes(&self) -> Vec<usize> {
        self.examples.iter().map(|example| example.sentence.size()).collect()
    }

    fn loss(&self, examples: &[usize], noise: &mut Noise) -> Result<Tensor> {
        let examples: Vec<_> = examples.iter().map(|&example| &self.examples[example]).collect();
        self.network.loss(&examples, self.recipe.dropout as f32, noise)
    }

    /// Scores the weights as they would be stored and run, so that the figures hold in use.
    fn evaluate(&self) -> Result<(Scores, Self::Snapshot)> {
        let stored = self.parameters.weights().to_bytes(self.recipe.weights, None)?;
        let mut architecture = self.architecture.clone();
        let recogniser = Recogniser::new(
            self.tokeniser.clone(),
            architecture.clone(),
            Weights::from_bytes(&stored)?,
            self.engine.clone(),
        )?;
        let (mut scores, mut outcomes) = (MentionScores::default(), Vec::new());
        for (document, found) in
            self.dev.iter().zip(recogniser.recognise_scoring(&self.dev, |log_odds| log_odds)?)
        {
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
            Some(&self.tokeniser.to_json()?),
        )
    }
}

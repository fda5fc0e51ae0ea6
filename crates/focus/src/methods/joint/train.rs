//! Training the joint ranker, on a recogniser's frozen states or on an encoder of its own.

use candle_core::Tensor;
use focalis_doc::Document;
use focalis_nn::training::{Progress, Schedule};
use focalis_nn::{
    Error, ModelBuilder, Noise, Parameters, Precision, Pretrained, Result, Weights, WordStates,
    check_range, pick_rows,
};
use focalis_recogniser::{Recogniser, Wanted};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::encoder::{OwnEncoder, Passage};
use super::evidence::{Evidence, Gatherer};
use super::network::Network;
use super::wording::Wording;
use super::{Design, VOCABULARY};
use crate::cues::Vocabulary;
use crate::outline::Outline;
use crate::train::{Job, Learner, Trained, Trainer, Variant, Variation, logistic_loss, schedule};
use crate::{COPIED_RECOGNISER, stored};

/// The training documents in which a cue must occur to get a weight.
const FEWEST_DOCUMENTS: usize = 4;
/// The documents whose states are in memory at once, before they are pooled.
const ENCODED_AT_ONCE: usize = 64;

#[derive(Serialize, Deserialize)]
struct Settings {
    /// The recogniser to read: a folder, `default` or `none`.
    recogniser: Option<String>,
    /// An encoder to fine-tune in its place.
    encoder: Option<String>,
    concepts: bool,
    #[serde(flatten)]
    variation: Variation,
    epochs: Option<usize>,
    seed: u64,
    batch_size: Option<usize>,
    encoder_rate: f64,
    rate: f64,
    width: usize,
    dropout: f32,
    /// The weight of the cue weights' squares, beside the summed loss.
    penalty: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recogniser: None,
            encoder: None,
            concepts: false,
            variation: Variation::default(),
            epochs: None,
            seed: 1,
            batch_size: None,
            encoder_rate: 1e-4,
            rate: 2e-3,
            width: 64,
            dropout: 0.3,
            penalty: 0.5,
        }
    }
}

struct Example {
    evidence: Evidence,
    labels: Vec<Option<bool>>,
    /// A row for each of the evidence's spans, from a frozen encoder.
    vectors: Option<Tensor>,
    /// The text, for an encoder that learns.
    passages: Vec<Passage>,
}

struct Learning {
    design: Design,
    gatherer: Gatherer,
    encoder: Option<OwnEncoder>,
    network: Network,
    parameters: Parameters,
    examples: Vec<Example>,
    dropout: f32,
    /// Each labelled entity's share of the penalty.
    penalty: f64,
}

impl Learning {
    fn example(
        &self,
        Variant { document, shift }: &Variant,
        states: &WordStates,
    ) -> Result<Example> {
        let outline = Outline::new(document);
        let evidence = self.gatherer.gather(&outline);
        let (vectors, passages) = match &self.encoder {
            Some(encoder) => (None, encoder.passages(&outline)?),
            None => (evidence.pool(states, *shift, self.design.state_width)?, Vec::new()),
        };
        Ok(Example { evidence, labels: outline.labels().collect(), vectors, passages })
    }
}

impl Learner for Learning {
    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn sizes(&self) -> Vec<usize> {
        self.examples.iter().map(|example| example.labels.iter().flatten().count()).collect()
    }

    fn loss(&self, examples: &[usize], noise: &mut Noise) -> Result<Tensor> {
        let examples: Vec<_> = examples.iter().map(|&at| &self.examples[at]).collect();
        let vectors = if let Some(encoder) = &self.encoder {
            let texts: Vec<_> = examples
                .iter()
                .map(|example| (&example.passages[..], &example.evidence.spans[..]))
                .collect();
            Some(encoder.pool(&texts, noise)?)
        } else {
            let frozen: Option<Vec<_>> =
                examples.iter().map(|example| example.vectors.as_ref()).collect();
            frozen.map(|vectors| Tensor::cat(&vectors, 0)).transpose()?
        };
        let evidence: Vec<_> = examples.iter().map(|example| &example.evidence).collect();
        let (logits, _) = self.network.forward(&evidence, vectors, self.dropout, noise)?;
        let labels = examples.iter().flat_map(|example| &example.labels).enumerate();
        let (rows, labels): (Vec<_>, Vec<_>) =
            labels.filter_map(|(row, label)| Some((row, (*label)?))).unzip();
        let penalty = (self.network.penalty()? * (self.penalty * labels.len() as f64))?;
        Ok((logistic_loss(&pick_rows(&logits, rows)?, labels)? + penalty)?)
    }

    fn snapshot(&self) -> Result<Trained> {
        let mut weights = self.parameters.weights();
        self.gatherer.vocabulary.store(&mut weights, VOCABULARY)?;
        // A copy, so that a newer built-in tagger changes no stored ranker.
        self.gatherer.discourse.store(&mut weights)?;
        Ok(Trained {
            design: stored::Design::Joint(self.design.clone()),
            weights: weights.to_bytes(Precision::Int8, None)?,
            tokeniser: self
                .encoder
                .as_ref()
                .map(|encoder| encoder.tokeniser.to_json())
                .transpose()?,
        })
    }
}

fn vocabulary(documents: &[Document], knows_concepts: bool) -> Vocabulary {
    let cues = documents.iter().map(Outline::new).map(|outline| {
        let wording = Wording::new(&outline);
        outline
            .entities
            .iter()
            .flat_map(|mentioned| wording.cues(mentioned, knows_concepts))
            .flatten()
            .collect::<Vec<_>>()
    });
    Vocabulary::new(cues, FEWEST_DOCUMENTS)
}

fn encode(recogniser: Option<&Recogniser>, documents: &[&Document]) -> Result<Vec<WordStates>> {
    let Some(recogniser) = recogniser else {
        return Ok(vec![WordStates::default(); documents.len()]);
    };
    Ok(recogniser
        .recognise(documents, Wanted::STATES)?
        .into_iter()
        .map(|found| found.states)
        .collect())
}

pub(crate) fn train(job: &Job, report: &mut dyn FnMut(Progress)) -> Result<()> {
    let mut trainer = Trainer::new(job, Settings::default(), report)?;
    let settings = &trainer.recipe.settings;
    check_range("penalty", settings.penalty, 0.0..=1e4)?;
    let (files, pretrained) = match (&settings.recogniser, &settings.encoder) {
        (Some(_), Some(_)) => {
            return Err(Error::Training(
                "name a recogniser to read or an encoder to fine-tune, not both".into(),
            ));
        }
        (_, Some(encoder)) => (None, Some(Pretrained::load(encoder)?)),
        (recogniser, None) => ((job.recogniser)(recogniser.as_deref().unwrap_or("default"))?, None),
    };
    let recogniser = files
        .as_ref()
        .map(|files| Recogniser::load(files, None, job.engine.clone()))
        .transpose()?;
    let config = pretrained.as_ref().map(|pretrained| pretrained.config.clone());
    let state_width = recogniser
        .as_ref()
        .map(Recogniser::state_width)
        .or(config.as_ref().map(|config| config.hidden_size));
    let design = Design {
        width: settings.width,
        concepts: settings.concepts,
        state_width: state_width.unwrap_or(0),
        recogniser: files.as_ref().map(|files| files.checksum()),
        encoder: config,
    };
    let mut learning = begin(job, settings, design, pretrained)?;
    job.run.prepare()?;
    // A later release has another built-in recogniser, so the ranker keeps its own.
    files.iter().try_for_each(|files| files.copy_to(&job.run.folder.join(COPIED_RECOGNISER)))?;

    report(Progress::Note(format!("reading {} documents", job.train.len() + trainer.dev.len())));
    let numbered: Vec<_> = job.train.iter().enumerate().collect();
    for batch in numbered.chunks(ENCODED_AT_ONCE) {
        let states = encode(
            recogniser.as_ref(),
            &batch.iter().map(|&(_, document)| document).collect::<Vec<_>>(),
        )?;
        let examples =
            batch.par_iter().zip(&states).flat_map_iter(|(&(number, document), states)| {
                let variants = settings.variation.apply(document, settings.seed, number);
                variants.iter().map(|variant| learning.example(variant, states)).collect::<Vec<_>>()
            });
        let examples: Vec<_> = examples.collect::<Result<_>>()?;
        learning.examples.extend(examples);
    }
    learning.examples.retain(|example| learning.encoder.is_none() || !example.passages.is_empty());
    for batch in trainer.dev.chunks_mut(ENCODED_AT_ONCE) {
        let states = encode(
            recogniser.as_ref(),
            &batch.iter().map(|(outline, _)| outline.document).collect::<Vec<_>>(),
        )?;
        batch.iter_mut().zip(states).for_each(|((_, slot), states)| *slot = states);
    }
    let (epochs, batch_size) = if learning.encoder.is_some() { (2, 16) } else { (10, 128) };
    let rates = [settings.encoder_rate, settings.rate];
    let plain = schedule(
        settings.epochs.unwrap_or(epochs),
        settings.batch_size.unwrap_or(batch_size),
        rates,
        settings.seed,
    );
    trainer.descend(job, &learning, Schedule { averages: true, ..plain }, report)
}

/// The untrained model, with no examples yet.
fn begin(
    job: &Job,
    settings: &Settings,
    design: Design,
    pretrained: Option<Pretrained>,
) -> Result<Learning> {
    let vocabulary = vocabulary(job.train, design.concepts);
    let weights =
        pretrained.as_ref().map_or_else(Weights::default, |pretrained| pretrained.weights.clone());
    let mut builder = ModelBuilder::for_training(weights, job.engine.clone(), settings.seed);
    let encoder = pretrained.map(|Pretrained { config, tokeniser, .. }| {
        OwnEncoder::new(&mut builder, &config, tokeniser)
    });
    let labelled = job
        .train
        .iter()
        .flat_map(|document| &document.entities)
        .filter(|entity| entity.focus.is_some());
    Ok(Learning {
        encoder: encoder.transpose()?,
        network: Network::new(&mut builder, &design, vocabulary.len())?,
        gatherer: Gatherer {
            vocabulary,
            discourse: job.discourse.clone(),
            knows_concepts: design.concepts,
        },
        design,
        parameters: builder.finish(),
        examples: Vec::new(),
        dropout: settings.dropout,
        penalty: settings.penalty / labelled.count() as f64,
    })
}

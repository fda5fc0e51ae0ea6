//! The paper's transformers, which read the masked text once for each entity and classify its
//! first token.

use candle_core::Tensor;
use focalis_doc::split_words;
use focalis_nn::training::Progress;
use focalis_nn::{
    Backend, Bert, BertConfig, DEFAULT_ENCODER, Engine, Linear, ModelBuilder, Noise, Parameters,
    Precision, Pretrained, Result, Tokeniser, Weights, WordStates, check_range, pick_rows,
};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Scorer, Verdict, verdicts};
use crate::masked::masked_text;
use crate::outline::{Mentioned, Outline};
use crate::stored;
use crate::train::{Job, Learner, Trained, Trainer, logistic_loss, schedule};

const DROPOUT: f32 = 0.1;

#[derive(Clone, Serialize, Deserialize)]
struct Settings {
    encoder: String,
    /// The subwords that are read.
    length: usize,
    epochs: usize,
    seed: u64,
    batch_size: usize,
    encoder_rate: f64,
    rate: f64,
}

impl Settings {
    fn of_length(length: usize) -> Self {
        Self {
            encoder: DEFAULT_ENCODER.into(),
            length,
            epochs: 3,
            seed: 1,
            batch_size: 8,
            encoder_rate: 1e-4,
            rate: 1e-3,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct LongSettings {
    #[serde(flatten)]
    common: Settings,
    window: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    length: usize,
    encoder: BertConfig,
}

pub(crate) struct PerEntity {
    bert: Bert,
    pooler: Linear,
    output: Linear,
    tokeniser: Tokeniser,
    length: usize,
    backend: Backend,
}

impl PerEntity {
    fn new(builder: &mut ModelBuilder, design: &Design, tokeniser: Tokeniser) -> Result<Self> {
        check_range("length", design.length, 4..=design.encoder.max_position_embeddings)?;
        let width = design.encoder.hidden_size;
        Ok(Self {
            bert: Bert::new(builder, &design.encoder)?,
            pooler: Linear::new(builder, "pooler", width, width)?,
            output: Linear::new(builder, "output", width, 2)?,
            tokeniser,
            length: design.length,
            backend: builder.backend(),
        })
    }

    pub fn load(
        design: &Design,
        weights: Weights,
        tokeniser: Option<&[u8]>,
        engine: &Engine,
    ) -> Result<Self> {
        let tokeniser = Tokeniser::new(tokeniser.unwrap_or_default(), &design.encoder)?;
        Self::new(&mut ModelBuilder::for_inference(weights, engine.clone()), design, tokeniser)
    }

    fn ids(&self, outline: &Outline, mentioned: &Mentioned) -> Result<Vec<u32>> {
        self.tokeniser
            .opening(&split_words(&masked_text(outline.document, mentioned.entity)), self.length)
    }

    fn forward(&self, texts: &[&[u32]], noise: &mut Noise) -> Result<Tensor> {
        let lengths: Vec<_> = texts.iter().map(|ids| ids.len()).collect();
        let states = self.bert.forward(&texts.concat(), &lengths, None, noise)?;
        let firsts =
            lengths.iter().scan(0, |next, length| Some(std::mem::replace(next, *next + length)));
        let pooled = self.pooler.forward(&pick_rows(&states, firsts)?)?.tanh()?;
        self.output.forward(&noise.dropout(self.backend, pooled, DROPOUT)?)
    }
}

impl Scorer for PerEntity {
    fn judge(&self, outline: &Outline, _: &WordStates) -> Result<Vec<Verdict>> {
        let logits = outline
            .entities
            .par_iter()
            .map(|mentioned| self.forward(&[&self.ids(outline, mentioned)?], &mut Noise::off()));
        verdicts(&Tensor::cat(&logits.collect::<Result<Vec<_>>>()?, 0)?)
    }

    fn reach(&self) -> Option<usize> {
        Some(self.length)
    }
}

struct Learning {
    model: PerEntity,
    design: stored::Design,
    parameters: Parameters,
    examples: Vec<(Vec<u32>, bool)>,
}

impl Learner for Learning {
    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn sizes(&self) -> Vec<usize> {
        vec![1; self.examples.len()]
    }

    fn loss(&self, examples: &[usize], noise: &mut Noise) -> Result<Tensor> {
        let texts: Vec<_> = examples.iter().map(|&at| &self.examples[at].0[..]).collect();
        logistic_loss(
            &self.model.forward(&texts, noise)?,
            examples.iter().map(|&at| self.examples[at].1),
        )
    }

    fn snapshot(&self) -> Result<Trained> {
        Ok(Trained {
            design: self.design.clone(),
            weights: self.parameters.weights().to_bytes(Precision::Int8, None)?,
            tokeniser: Some(self.model.tokeniser.to_json()?),
        })
    }
}

pub(crate) fn train_bert(job: &Job, report: &mut dyn FnMut(Progress)) -> Result<()> {
    let trainer = Trainer::new(job, Settings::of_length(512), report)?;
    let settings = &trainer.recipe.settings;
    train(
        job,
        &trainer,
        settings,
        Pretrained::load(&settings.encoder)?,
        stored::Design::Bert,
        report,
    )
}

pub(crate) fn train_longformer(job: &Job, report: &mut dyn FnMut(Progress)) -> Result<()> {
    let trainer = Trainer::new(
        job,
        LongSettings { common: Settings::of_length(1250), window: None },
        report,
    )?;
    let LongSettings { common, window } = &trainer.recipe.settings;
    check_range("length", common.length, 4..=1 << 16)?;
    check_range("window", window.unwrap_or(2), 2..=1 << 16)?;
    let mut pretrained = Pretrained::load(&common.encoder)?;
    pretrained.stretch(common.length, *window)?;
    train(job, &trainer, common, pretrained, stored::Design::Longformer, report)
}

fn train<S: Serialize + DeserializeOwned + Sync>(
    job: &Job,
    trainer: &Trainer<S>,
    settings: &Settings,
    Pretrained { config, weights, tokeniser }: Pretrained,
    method: fn(Design) -> stored::Design,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    let length = settings.length.min(config.max_position_embeddings);
    let design = Design { length, encoder: config };
    let mut builder = ModelBuilder::for_training(weights, job.engine.clone(), settings.seed);
    let (model, mut examples) = (PerEntity::new(&mut builder, &design, tokeniser)?, Vec::new());
    for outline in job.train.iter().map(Outline::new) {
        for (mentioned, label) in outline.entities.iter().zip(outline.labels()) {
            examples.extend(
                label
                    .map(|label| model.ids(&outline, mentioned).map(|ids| (ids, label)))
                    .transpose()?,
            );
        }
    }
    let cut = examples.iter().filter(|(ids, _)| ids.len() == length).count();
    report(Progress::Note(format!(
        "it reads {length} subwords of a text, which {cut} examples fill"
    )));
    let learning =
        Learning { model, design: method(design), parameters: builder.finish(), examples };
    let rates = [settings.encoder_rate, settings.rate];
    trainer.descend(
        job,
        &learning,
        schedule(settings.epochs, settings.batch_size, rates, settings.seed),
        report,
    )
}

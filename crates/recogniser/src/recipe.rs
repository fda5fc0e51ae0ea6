//! The settings of a training run. `docs/training.md` describes each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use focalis_doc::Sentences;
use focalis_nn::training::Schedule;
use focalis_nn::{Error, Precision, Rates, Result, check_range};
use serde::{Deserialize, Serialize, Serializer};

use crate::architecture::{DEFAULT_GUIDELINE, Scorer};

/// Without a number of epochs, a run makes about this many updates, within [`USUAL_EPOCHS`].
const USUAL_UPDATES: usize = 1200;
const USUAL_EPOCHS: [usize; 2] = [6, 60];

/// How to train a recogniser. In a TOML file every key is optional, and an unknown one is refused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// A pretrained checkpoint: a folder, or a name on the Hugging Face hub. By default MiniLM-L6.
    pub encoder: Option<String>,
    /// A recogniser to carry on from, in place of an encoder: a model folder, or `default`.
    pub start_from: Option<PathBuf>,
    /// The types to learn; if empty, all those in the training data.
    pub types: Vec<String>,
    /// What counts as a sentence.
    pub sentences: Sentences,
    /// The most passes over the data; by default more for a small corpus.
    pub epochs: Option<usize>,
    /// The seed of initialisation, shuffling and dropout.
    pub seed: u64,
    pub(crate) patience: Option<usize>,
    pub(crate) average_weights: bool,
    pub(crate) freeze_encoder: bool,
    pub(crate) context: usize,
    pub(crate) batch_size: usize,
    pub(crate) encoder_rate: f64,
    pub(crate) decoder_rate: f64,
    pub(crate) width: Option<usize>,
    pub(crate) dropout: f64,
    pub(crate) masking: f64,
    pub(crate) swapping: f64,
    pub(crate) discontinuous_repeats: usize,
    pub(crate) decoder: Decoder,
    pub(crate) weights: Precision,
    pub(crate) pointer: Option<PointerRecipe>,
    pub(crate) words: Option<WordsRecipe>,
    /// Corpora that differ in their types or guidelines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub corpora: Vec<CorpusRecipe>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            encoder: None,
            start_from: None,
            types: Vec::new(),
            sentences: Sentences::Auto,
            epochs: None,
            seed: 1,
            patience: None,
            average_weights: true,
            freeze_encoder: false,
            context: 160,
            batch_size: 512,
            encoder_rate: 1.5e-4,
            decoder_rate: 1e-3,
            width: None,
            dropout: 0.2,
            masking: 0.08,
            swapping: 0.1,
            discontinuous_repeats: 2,
            decoder: Decoder::Pointer,
            weights: Precision::F32,
            pointer: None,
            words: None,
            corpora: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Decoder {
    #[default]
    Pointer,
    Bio,
    Biohd,
}

/// A `[[corpora]]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CorpusRecipe {
    /// Its documents to learn from.
    // Models are passed on, so they record names and not paths.
    #[serde(serialize_with = "serialize_file_name")]
    pub train: PathBuf,
    /// Its dev documents.
    #[serde(skip_serializing)]
    pub dev: Option<PathBuf>,
    pub(crate) name: Option<String>,
    pub(crate) guideline: String,
    pub(crate) marks: Option<Vec<String>>,
    pub(crate) share: f64,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) rename: BTreeMap<String, String>,
}

impl Default for CorpusRecipe {
    fn default() -> Self {
        Self {
            train: PathBuf::new(),
            dev: None,
            name: None,
            guideline: DEFAULT_GUIDELINE.into(),
            marks: None,
            share: 1.0,
            rename: BTreeMap::new(),
        }
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().map_or("train".into(), |name| name.to_string_lossy().into_owned())
}

fn serialize_file_name<S: Serializer>(path: &Path, to: S) -> std::result::Result<S::Ok, S::Error> {
    to.serialize_str(&file_name(path))
}

impl CorpusRecipe {
    /// Whether it gives this type another name.
    pub fn renames(&self, kind: &str) -> bool {
        self.rename.contains_key(kind)
    }

    pub(crate) fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| file_name(&self.train))
    }
}

/// The `[pointer]` table.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PointerRecipe {
    pub memory: bool,
    pub history: bool,
    pub feed_input: bool,
    pub scorer: Scorer,
    /// The share of moves that follow gold, at the first update and at the last.
    pub teacher_forcing: [f64; 2],
}

impl Default for PointerRecipe {
    fn default() -> Self {
        Self {
            memory: true,
            history: true,
            feed_input: false,
            scorer: Scorer::Product,
            teacher_forcing: [1.0, 1.0],
        }
    }
}

/// The `[words]` table: the paper's own encoder, by default with its sizes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WordsRecipe {
    pub vectors: PathBuf,
    pub commonest: usize,
    pub contextual_vectors: Option<PathBuf>,
    pub positions: usize,
    pub characters: usize,
    pub kernels: Vec<usize>,
    pub layer: Layer,
    pub layers: usize,
    pub width: usize,
}

impl Default for WordsRecipe {
    fn default() -> Self {
        Self {
            vectors: PathBuf::new(),
            commonest: 50_000,
            contextual_vectors: None,
            positions: 30,
            characters: 50,
            kernels: vec![3, 4, 5],
            layer: Layer::Transformer,
            layers: 3,
            width: 768,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layer {
    Transformer,
    Bilstm,
}

fn refuse_if(is_wrong: bool, cause: &str) -> Result<()> {
    if is_wrong { Err(Error::Training(format!("the recipe {cause}"))) } else { Ok(()) }
}

impl Recipe {
    /// Refuses settings that are out of range or contradict each other.
    pub fn check(&self) -> Result<()> {
        check_range("epochs", self.epochs.unwrap_or(1), 1..=10_000)?;
        check_range("patience", self.patience.unwrap_or(1), 1..=10_000)?;
        check_range("seed", self.seed, 0..=u64::from(u32::MAX))?;
        check_range("context", self.context, 0..=254)?;
        check_range("batch_size", self.batch_size, 1..=8192)?;
        check_range("encoder_rate", self.encoder_rate, 0.0..1.0)?;
        check_range("decoder_rate", self.decoder_rate, 0.0..1.0)?;
        check_range("width", self.width.unwrap_or(1), 1..=2048)?;
        check_range("dropout", self.dropout, 0.0..1.0)?;
        check_range("masking", self.masking, 0.0..1.0)?;
        check_range("swapping", self.swapping, 0.0..1.0)?;
        check_range("discontinuous_repeats", self.discontinuous_repeats, 1..=100)?;
        for share in self.pointer.iter().flat_map(|pointer| pointer.teacher_forcing) {
            check_range("pointer.teacher_forcing", share, 0.0..=1.0)?;
        }
        for corpus in &self.corpora {
            check_range("corpora.share", corpus.share, 0.001..=100.0)?;
            refuse_if(corpus.train.as_os_str().is_empty(), "needs train in each of its corpora")?;
        }
        let sources = [self.encoder.is_some(), self.start_from.is_some(), self.words.is_some()];
        refuse_if(
            sources.into_iter().filter(|&is_set| is_set).count() > 1,
            "may have only one of encoder, start_from and [words]",
        )?;
        refuse_if(
            self.start_from.is_some() && self.width.is_some(),
            "cannot set width, which comes from the model in start_from",
        )?;
        refuse_if(
            self.pointer.is_some() && self.decoder != Decoder::Pointer,
            "has a [pointer] table, but another decoder",
        )?;
        refuse_if(
            self.freeze_encoder && self.words.is_some(),
            "cannot freeze the encoder of [words], which starts untrained",
        )?;
        self.words.as_ref().map_or(Ok(()), WordsRecipe::check)
    }

    /// The schedule for examples of that summed size.
    pub(crate) fn schedule(&self, size: usize) -> Schedule {
        let usual = (USUAL_UPDATES * self.batch_size).div_ceil(size.max(1));
        let epochs = self.epochs.unwrap_or(usual.clamp(USUAL_EPOCHS[0], USUAL_EPOCHS[1]));
        Schedule {
            epochs,
            // Scores are noisy until the rate has fallen, so a short wait would stop too soon.
            patience: Some(self.patience.unwrap_or(epochs.div_ceil(2).max(3))),
            batch_size: self.batch_size,
            rates: Rates { encoder: self.encoder_rate, head: self.decoder_rate },
            averages: self.average_weights,
            seed: self.seed,
        }
    }
}

impl WordsRecipe {
    fn check(&self) -> Result<()> {
        refuse_if(self.vectors.as_os_str().is_empty(), "needs words.vectors: a file of them")?;
        check_range("words.positions", self.positions, 0..=1024)?;
        check_range("number of words.kernels", self.kernels.len(), 1..=8)?;
        for &kernel in &self.kernels {
            check_range("words.kernels", kernel, 1..=16)?;
        }
        if self.characters > 0 {
            check_range("words.characters", self.characters, self.kernels.len()..=1024)?;
        }
        check_range("words.layers", self.layers, 1..=24)?;
        check_range("words.width", self.width, 2..=2048)?;
        refuse_if(!self.width.is_multiple_of(2), "needs an even words.width")
    }
}

//! What a stored recogniser must say of itself to be rebuilt.

use focalis_doc::Sentences;
use focalis_nn::{BertConfig, Calibration, Error, Manifest, Result};
use serde::{Deserialize, Serialize};

use crate::encoder::WordsConfig;
use crate::marking::Marking;
use crate::recipe::{Decoder, PointerRecipe};

/// The name of the guideline of a corpus that names none.
pub(crate) const DEFAULT_GUIDELINE: &str = "default";

/// The `[model]` table of a recogniser's `model.toml`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Architecture {
    pub types: Vec<String>,
    /// The width of a word's vector and of the LSTM.
    pub width: usize,
    #[serde(default)]
    pub sentences: Sentences,
    #[serde(default)]
    pub context: usize,
    #[serde(default)]
    pub freeze_encoder: bool,
    #[serde(default)]
    pub decoder: Decoder,
    #[serde(default)]
    pub pointer: PointerDesign,
    pub calibration: Calibration,
    pub encoder: EncoderConfig,
    /// Empty where there is only the default one. Otherwise the first is followed by default.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guidelines: Vec<Guideline>,
}

/// One way to mark a text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Guideline {
    pub name: String,
    pub types: Vec<String>,
    /// Without dev data it has none. It then only helped to train the others, and is not offered.
    pub calibration: Option<Calibration>,
}

impl Architecture {
    pub fn marking(&self, guideline: usize) -> Marking {
        let own = self.guidelines.get(guideline).map_or(&self.types, |own| &own.types);
        let foreign = (0..self.types.len()).filter(|&kind| !own.contains(&self.types[kind]));
        Marking { guideline, foreign: foreign.collect(), unmarked: Vec::new() }
    }

    /// The place of an offered guideline. That of `default` is the first, whatever its name.
    pub fn guideline(&self, name: &str) -> Result<usize> {
        let offered =
            || self.guidelines.iter().enumerate().filter(|(_, one)| one.calibration.is_some());
        let found = offered().find(|(_, one)| one.name == name).map(|(number, _)| number);
        found.or((name == DEFAULT_GUIDELINE).then_some(0)).ok_or_else(|| {
            let mut names: Vec<_> = offered().map(|(_, one)| one.name.as_str()).collect();
            names.extend(names.is_empty().then_some(DEFAULT_GUIDELINE));
            Error::Weights(format!("it has no guideline {name:?}, only {names:?}"))
        })
    }
}

impl Manifest for Architecture {
    const KIND: &'static str = "recogniser";
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "the sizes of an encoder")]
pub(crate) enum EncoderConfig {
    Pretrained(BertConfig),
    Words(WordsConfig),
}

/// How a query and a target's key make a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scorer {
    Product,
    /// Equation 4 without its tanh.
    Biaffine,
    /// Equation 4 as printed.
    BiaffineTanh,
}

/// The settings of [`PointerRecipe`] that shape the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PointerDesign {
    pub memory: bool,
    pub history: bool,
    pub feed_input: bool,
    pub scorer: Scorer,
}

/// That of the models which do not state it. It cannot change, whatever recipes default to.
impl Default for PointerDesign {
    fn default() -> Self {
        Self { memory: true, history: true, feed_input: false, scorer: Scorer::Product }
    }
}

impl From<PointerRecipe> for PointerDesign {
    fn from(PointerRecipe { memory, history, feed_input, scorer, .. }: PointerRecipe) -> Self {
        Self { memory, history, feed_input, scorer }
    }
}

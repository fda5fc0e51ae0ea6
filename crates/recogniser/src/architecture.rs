//! What a stored recogniser must say of itself to be rebuilt.

use focalis_doc::Sentences;
use focalis_nn::{BertConfig, Calibration, Manifest};
use serde::{Deserialize, Serialize};

use crate::encoder::WordsConfig;
use crate::recipe::{Decoder, PointerRecipe};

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

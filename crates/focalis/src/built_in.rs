//! The default models, which are part of the binary. Their cards are in `models/`.

use std::borrow::Cow;
use std::path::Path;

use focalis_lexicon::Lexicon;
use focalis_nn::ModelFiles;

use crate::Result;

macro_rules! embed {
    ($path:literal) => {{
        // A static is stored once, however often its user is inlined.
        static BYTES: &[u8] = include_bytes!(concat!("../../../models/", $path));
        BYTES
    }};
}

pub fn recogniser() -> ModelFiles {
    ModelFiles {
        origin: "the built-in recogniser".into(),
        manifest: Cow::Borrowed(embed!("recogniser/model.toml")),
        weights: Cow::Borrowed(embed!("recogniser/weights.safetensors")),
        tokeniser: Some(Cow::Borrowed(embed!("recogniser/tokenizer.json"))),
    }
}

pub fn ranker() -> ModelFiles {
    ModelFiles {
        origin: "the built-in ranker".into(),
        manifest: Cow::Borrowed(embed!("ranker/model.toml")),
        weights: Cow::Borrowed(embed!("ranker/weights.safetensors")),
        tokeniser: None,
    }
}

pub fn lexicon() -> Result<Lexicon> {
    open_lexicon(embed!("lexicon/default.lexicon"))
}

/// The ids that BC5CDR, BioRED and NCBI Disease give their names.
pub fn corpora_lexicon() -> Result<Lexicon> {
    open_lexicon(embed!("lexicon/corpora.lexicon"))
}

fn open_lexicon(bytes: &'static [u8]) -> Result<Lexicon> {
    Ok(Lexicon::from_compiled(Path::new("the built-in lexicon"), bytes)?)
}

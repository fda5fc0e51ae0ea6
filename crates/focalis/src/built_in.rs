//! The default models, which are part of the binary. Their cards are in `models/`.

use std::borrow::Cow;
use std::path::Path;

use focalis_lexicon::{Lexicon, Reviewer};
use focalis_nn::ModelFiles;

use crate::Result;

/// The guideline of the built-in recogniser that is also the name of a model.
pub const ADVERSE_REACTIONS: &str = "adverse-reactions";

macro_rules! embed {
    ($($path:literal),+) => {{
        // A static is stored once, however often its user is inlined.
        static BYTES: &[u8] = include_bytes!(concat!("../../../models/", $($path),+));
        BYTES
    }};
}

static REVIEWS: [&[u8]; 2] =
    [embed!("recogniser/review-default.toml"), embed!("recogniser/review-adverse-reactions.toml")];
static LEXICONS: [&[u8]; 2] =
    [embed!("lexicon/default.lexicon"), embed!("lexicon/corpora.lexicon")];

pub fn recogniser() -> ModelFiles {
    ModelFiles {
        origin: "the built-in recogniser".into(),
        manifest: Cow::Borrowed(embed!("recogniser/model.toml")),
        weights: Cow::Borrowed(embed!("recogniser/weights.safetensors")),
        tokeniser: Some(Cow::Borrowed(embed!("recogniser/tokenizer.json"))),
    }
}

/// The second look at the mentions of one of the built-in recogniser's guidelines.
pub fn reviewer(guideline: Option<&str>) -> Result<Reviewer> {
    let weights = toml::from_slice(REVIEWS[usize::from(guideline == Some(ADVERSE_REACTIONS))])
        .map_err(|cause| focalis_nn::Error::file(Path::new("the built-in review"), cause))?;
    Ok(Reviewer::new(lexicon()?, weights))
}

macro_rules! without_encoder {
    ($function:ident, $folder:literal) => {
        pub fn $function() -> ModelFiles {
            ModelFiles {
                origin: concat!("the built-in model ", $folder).into(),
                manifest: Cow::Borrowed(embed!($folder, "/model.toml")),
                weights: Cow::Borrowed(embed!($folder, "/weights.safetensors")),
                tokeniser: None,
            }
        }
    };
}

without_encoder!(ranker, "ranker/default");
without_encoder!(pathogens_ranker, "ranker/pathogens");
without_encoder!(structure_ranker, "ranker/structure");
without_encoder!(discourse_tagger, "discourse");

pub fn lexicon() -> Result<Lexicon> {
    open_lexicon(LEXICONS[0])
}

/// The ids that BC5CDR, BioRED and NCBI Disease give their names.
pub fn corpora_lexicon() -> Result<Lexicon> {
    open_lexicon(LEXICONS[1])
}

/// The files of each kind of built-in model, by which a run records their versions.
pub fn built_in_files() -> [(&'static str, Vec<Cow<'static, [u8]>>); 4] {
    let of = |model: ModelFiles| [model.manifest, model.weights].into_iter().chain(model.tokeniser);
    [
        ("recogniser", of(recogniser()).chain(REVIEWS.map(Cow::Borrowed)).collect()),
        ("lexicon", LEXICONS.map(Cow::Borrowed).into()),
        (
            "ranker",
            [ranker(), pathogens_ranker(), structure_ranker()].into_iter().flat_map(of).collect(),
        ),
        ("discourse", of(discourse_tagger()).collect()),
    ]
}

fn open_lexicon(bytes: &'static [u8]) -> Result<Lexicon> {
    Ok(Lexicon::from_compiled(Path::new("the built-in lexicon"), bytes)?)
}

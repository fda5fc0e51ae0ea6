//! The options that choose a pipeline's stages, and the types that come out.

use std::path::PathBuf;

use clap::Args;
use focalis::{Device, Document, Pipeline, PipelineBuilder};

#[derive(Args)]
pub struct Lexicons {
    /// A compiled lexicon or a term list, in place of the built-in one; or default, or none.
    /// Repeat it to combine; the last one's ids win
    #[arg(long, value_name = "NAME|FILE")]
    lexicon: Vec<PathBuf>,
}

impl Lexicons {
    /// A pipeline with these lexicons and no model.
    pub fn builder(&self) -> PipelineBuilder {
        let bare = Pipeline::builder().model("none").focus_model("none");
        self.lexicon.iter().fold(bare, PipelineBuilder::lexicon)
    }
}

#[derive(Args)]
pub struct Hardware {
    /// Where the recogniser runs: cpu, or in a build with that cargo feature cuda or metal
    #[arg(long, value_name = "NAME", default_value = "cpu")]
    pub device: Device,
}

#[derive(Args)]
pub struct Ranking {
    /// The focus ranker: a model folder, default or none
    #[arg(long, value_name = "NAME|DIR", default_value = "default")]
    pub focus_model: PathBuf,
}

#[derive(Args)]
pub struct Types {
    /// Keep only the mentions and entities of these types [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub types: Vec<String>,
}

impl Types {
    /// Runs after ranking, so that an entity's score does not depend on the choice.
    pub fn filter(&self, documents: &mut [&mut Document]) {
        if !self.types.is_empty() {
            documents.iter_mut().for_each(|document| document.retain_types(&self.types));
        }
    }
}

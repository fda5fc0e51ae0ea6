//! The options that choose a pipeline's stages.

use std::path::PathBuf;

use clap::Args;
use focalis::{Device, Pipeline, PipelineBuilder};

use crate::input::pair;

#[derive(Args)]
pub struct Lexicons {
    /// A compiled lexicon or a source of one, in place of the built-in one; or default, corpora or none.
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
pub struct Linking {
    /// Link mentions of type A to concepts of type B, any or none; it may be repeated [default: to
    /// a type that means the same]
    #[arg(long, value_name = "A=B", value_delimiter = ',', value_parser = pair)]
    link_type: Vec<(String, String)>,
    /// A list of names and ids that are never matched
    #[arg(long, value_name = "FILE")]
    block: Vec<PathBuf>,
}

impl Linking {
    pub fn apply(&self, builder: PipelineBuilder) -> PipelineBuilder {
        let builder = self.block.iter().fold(builder, PipelineBuilder::block_list);
        self.link_type.iter().fold(builder, |builder, (from, to)| builder.link_type(from, to))
    }
}

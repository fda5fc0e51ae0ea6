//! The options that choose a pipeline's stages.

use std::path::{Path, PathBuf};

use clap::Args;
use focalis::{Device, Pipeline, PipelineBuilder};

use crate::input::pair;
use crate::output::Destination;
use crate::{Failure, Result, messages};

#[derive(Args)]
pub struct Lexicons {
    /// A compiled lexicon or a source of one, in place of the built-in one; or default, corpora or none.
    /// Repeat it to combine; the last one's ids win
    #[arg(long, value_name = "NAME|FILE")]
    pub lexicon: Vec<PathBuf>,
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
    /// Where encoders run: cpu, or in a build with that cargo feature cuda or metal
    #[arg(long, value_name = "NAME", default_value = "cpu")]
    pub device: Device,
}

#[derive(Args)]
pub struct Ranking {
    /// The focus ranker: a model folder, default, pathogens, structure or none
    #[arg(long, value_name = "NAME|DIR", default_value = "default")]
    pub focus_model: PathBuf,
    /// The lowest score of an entity in focus [default: the ranker's own]
    #[arg(long, value_name = "P", value_parser = share)]
    focus_threshold: Option<f64>,
    /// Add each entity's reason for its score; annotate also adds each frame of the recogniser
    #[arg(long)]
    explain: bool,
    /// Add each sentence's role: fact, goal, hypothesis, implication, method, none, problem or result
    #[arg(long)]
    discourse: bool,
}

pub fn share(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("use a number from 0 to 1")
}

impl Ranking {
    /// The recogniser for a verb that recognises nothing: the default ranker reads the built-in one.
    pub fn recogniser(&self) -> &str {
        if self.focus_model == Path::new("default") { "default" } else { "none" }
    }

    pub fn build(
        &self,
        mut builder: PipelineBuilder,
        destination: &Destination,
    ) -> Result<Pipeline> {
        if let Some(threshold) = self.focus_threshold {
            builder = builder.focus_threshold(threshold);
        }
        // The entity table has a column for the reason's sentence, and no place for frames.
        let is_table = destination.is_entity_table();
        let builder =
            builder.reasons(is_table).explain(self.explain && !is_table).discourse(self.discourse);
        let pipeline = builder.focus_model(&self.focus_model).build().map_err(Failure::library)?;
        if let Some(reach) = pipeline.focus_reach() {
            messages::warn(format_args!("this ranker reads only a text's first {reach} subwords"));
        }
        Ok(pipeline)
    }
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

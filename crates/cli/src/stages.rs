//! The options that choose a pipeline's stages.

use std::path::{Path, PathBuf};

use clap::Args;
use focalis::io::{OutputFormat, Table};
use focalis::{Device, Pipeline, PipelineBuilder, Precision, Sentences};

use crate::input::pair;
use crate::{Failure, Result, messages};

/// All three stages, for the verbs that annotate.
#[derive(Args)]
pub struct Stages {
    /// The recogniser: a model folder, default, adverse-reactions or none
    #[arg(long, value_name = "NAME|DIR", default_value = "default")]
    model: PathBuf,
    /// Which of its guidelines a recogniser follows that was trained on several
    #[arg(long, value_name = "NAME")]
    guideline: Option<String>,
    /// The recogniser's arithmetic: int8 or f32 [default: int8 on the CPU, f32 on a GPU]
    #[arg(long, value_name = "NAME")]
    precision: Option<Precision>,
    /// What counts as a sentence: auto or lines [default: as in the recogniser's training]
    #[arg(long, value_name = "RULE")]
    sentences: Option<Sentences>,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    lexicons: Lexicons,
    /// Find every name of the lexicons, also inside or across another [default: the longest]
    #[arg(long)]
    all_matches: bool,
    /// Give whole spans that do not overlap: one for a coordination, and the outer of nested ones
    #[arg(long, conflicts_with = "all_matches")]
    flat: bool,
    #[command(flatten)]
    linking: Linking,
    #[command(flatten)]
    pub ranking: Ranking,
}

impl Stages {
    /// All but the ranking, which [`Ranking::build`] adds.
    pub fn builder(&self) -> PipelineBuilder {
        let mut builder = self.lexicons.builder().model(&self.model).device(self.hardware.device);
        if let Some(guideline) = &self.guideline {
            builder = builder.guideline(guideline);
        }
        if let Some(precision) = self.precision {
            builder = builder.precision(precision);
        }
        if let Some(sentences) = self.sentences {
            builder = builder.sentences(sentences);
        }
        self.linking.apply(builder).all_matches(self.all_matches).flat(self.flat)
    }
}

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
    pub explain: bool,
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

    pub fn build(&self, mut builder: PipelineBuilder, format: OutputFormat) -> Result<Pipeline> {
        if let Some(threshold) = self.focus_threshold {
            builder = builder.focus_threshold(threshold);
        }
        // The entity table has a column for the reason's sentence, and no place for frames.
        let is_table = matches!(
            format,
            OutputFormat::Csv(Table::Entities) | OutputFormat::Tsv(Table::Entities)
        );
        let builder = builder.reasons(is_table || format == OutputFormat::Html);
        let builder = builder.explain(self.explain && !is_table).discourse(self.discourse);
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

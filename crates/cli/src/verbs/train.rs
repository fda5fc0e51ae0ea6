//! `focalis train`.

use std::path::PathBuf;

use clap::Args;
use focalis::training::{RecogniserRecipe, read_recipe, train_recogniser};
use focalis::{Document, Sentences};

use crate::stages::Hardware;
use crate::{Failure, Result, allocator, training};

#[derive(Args)]
pub struct Train {
    /// A BERT, RoBERTa, DistilBERT or Longformer checkpoint: a folder, or a Hugging Face name [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME|DIR")]
    encoder: Option<String>,
    /// A recogniser to carry on from: a model folder, or default
    #[arg(long, value_name = "NAME|DIR", conflicts_with = "encoder")]
    start_from: Option<PathBuf>,
    /// What counts as a sentence: auto, or lines for a corpus that has one a line [default: auto]
    #[arg(long, value_name = "RULE")]
    sentences: Option<Sentences>,
    /// The types to learn [default: all in the training data]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    types: Option<Vec<String>>,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    options: training::Options,
}

impl Train {
    pub fn run(self) -> Result<()> {
        allocator::keep_freed_memory();
        let stored = self.options.recipe.as_deref().map(read_recipe).transpose();
        let mut recipe: RecogniserRecipe = stored.map_err(Failure::library)?.unwrap_or_default();
        if self.encoder.is_some() || self.start_from.is_some() {
            (recipe.encoder, recipe.start_from) = (self.encoder, self.start_from);
        }
        recipe.sentences = self.sentences.unwrap_or(recipe.sentences);
        recipe.types = self.types.unwrap_or(recipe.types);
        recipe.epochs = self.options.epochs.or(recipe.epochs);
        recipe.seed = self.options.seed.unwrap_or(recipe.seed);
        let is_learned = |kind: &String| recipe.types.is_empty() || recipe.types.contains(kind);
        let annotated = |document: &Document| document.mentions.iter().any(|m| is_learned(&m.kind));
        self.options.run(annotated, |train, dev, run, report| {
            train_recogniser(train, dev, &recipe, run, self.hardware.device, report)
        })
    }
}

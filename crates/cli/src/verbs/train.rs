//! `focalis train`.

use clap::Args;
use focalis::training::{RecogniserRecipe, train_recogniser};

use crate::stages::Hardware;
use crate::{Result, allocator, training};

#[derive(Args)]
pub struct Train {
    /// A BERT checkpoint: a folder, or a Hugging Face name [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME|DIR")]
    encoder: Option<String>,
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
        let mut recipe: RecogniserRecipe = self.options.recipe()?;
        recipe.encoder = self.encoder.unwrap_or(recipe.encoder);
        recipe.types = self.types.unwrap_or(recipe.types);
        recipe.epochs = self.options.epochs.unwrap_or(recipe.epochs);
        recipe.seed = self.options.seed.unwrap_or(recipe.seed);
        self.options.run(|train, dev, run, report| {
            train_recogniser(train, dev, &recipe, run, self.hardware.device, report)
        })
    }
}

//! `focalis focus train`.

use clap::Args;
use focalis::Document;
use focalis::training::{RankerRecipe, train_ranker};

use crate::stages::Hardware;
use crate::{Failure, Result, allocator, training};

const METHODS: [&str; 10] = [
    "joint",
    "structure",
    "all",
    "tf",
    "tf-idf",
    "svm",
    "adaboost",
    "fasttext",
    "bert",
    "longformer",
];

#[derive(Args)]
pub struct Train {
    /// Ours, joint or structure, or one of the paper's [default: joint]
    #[arg(long, value_name = "NAME", value_parser = METHODS)]
    method: Option<String>,
    /// For svm, adaboost and fasttext: all joins the sections, and tag keeps their words apart
    /// [default: all]
    #[arg(long, value_name = "NAME", value_parser = ["all", "tag"])]
    view: Option<String>,
    /// For bert, longformer and joint: a checkpoint to fine-tune, as a folder or a Hugging Face
    /// name [default: sentence-transformers/all-MiniLM-L6-v2; joint reads --model]
    #[arg(long, value_name = "NAME|DIR")]
    encoder: Option<String>,
    /// For joint: the recogniser whose encoder it reads, unchanged; a model folder, default or none
    #[arg(long, value_name = "NAME|DIR", conflicts_with = "encoder")]
    model: Option<String>,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    options: training::Options,
}

impl Train {
    pub fn run(self) -> Result<()> {
        allocator::keep_freed_memory();
        let stored = self.options.recipe.as_deref().map(RankerRecipe::read).transpose();
        let mut recipe = stored.map_err(Failure::library)?.unwrap_or_default();
        let names = [
            ("method", self.method),
            ("view", self.view),
            ("encoder", self.encoder),
            ("recogniser", self.model),
        ];
        for (key, name) in names {
            name.into_iter().for_each(|name| recipe.set(key, name));
        }
        self.options.epochs.into_iter().for_each(|epochs| recipe.set("epochs", epochs));
        self.options.seed.into_iter().for_each(|seed| recipe.set("seed", seed));
        let is_labelled = |document: &Document| document.entities.iter().any(|e| e.focus.is_some());
        let paths = Vec::from_iter(self.options.paths());
        let (train, dev) = self.options.data(&paths, is_labelled)?.remove(0);
        self.options.run(&paths, &dev, |run, report| {
            train_ranker(&train, &dev, &recipe, run, self.hardware.device, report)
        })
    }
}

//! What `train` and `focus train` share: their options, and the reading of their data.

use std::path::PathBuf;

use clap::Args;
use focalis::Document;
use focalis::training::{Progress, Run, read_recipe};
use serde::de::DeserializeOwned;

use crate::input::Reading;
use crate::progress::Display;
use crate::{Failure, Result, messages};

#[derive(Args)]
pub struct Options {
    /// Annotated documents to learn from
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    train: Vec<PathBuf>,
    /// Annotated documents that choose the best epoch and calibrate the scores
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// The model folder to write
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// A TOML file of settings; the options here override it
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Passes over the data
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// The seed; the same seed and data give the same model
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Carry on an interrupted run from its checkpoint in the model folder
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Options {
    /// The settings in the `--recipe` file, or else the defaults.
    pub fn recipe<R: DeserializeOwned + Default>(&self) -> Result<R> {
        let stored = self.recipe.as_deref().map(read_recipe).transpose();
        Ok(stored.map_err(Failure::library)?.unwrap_or_default())
    }

    /// Reads the data, and shows the progress of `train` on it.
    pub fn run<E: Into<focalis::Error>>(
        &self,
        train: impl FnOnce(
            &[Document],
            &[Document],
            &Run,
            &mut dyn FnMut(Progress),
        ) -> std::result::Result<(), E>,
    ) -> Result<()> {
        // Models are passed on, so they record names and not the paths of this machine.
        let names = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| path.file_name().unwrap_or_default().to_string_lossy().into_owned())
                .collect()
        };
        let run = Run {
            folder: self.out.clone(),
            resume: self.resume,
            train_files: names(&self.train),
            dev_files: names(&self.dev),
        };
        let (examples, dev) =
            (self.reading.documents(&self.train)?, self.reading.documents(&self.dev)?);
        let mut display = Display::default();
        train(&examples, &dev, &run, &mut |progress| display.show(progress))
            .map_err(Failure::library)?;
        drop(display);
        messages::say(format_args!("the best epoch's model is in {}", self.out.display()));
        Ok(())
    }
}

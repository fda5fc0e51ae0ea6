//! What `train` and `focus train` share: their options, and the reading of their data.

use std::path::PathBuf;

use clap::Args;
use focalis::Document;
use focalis::training::{Progress, Run, also_in_training, hold_out};

use crate::input::Reading;
use crate::progress::Display;
use crate::{Failure, Result, messages};

#[derive(Args)]
pub struct Options {
    /// Annotated documents to learn from
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    train: Vec<PathBuf>,
    /// Annotated documents that choose the best epoch and calibrate the scores [default: a tenth
    /// of the training data]
    #[arg(long, num_args = 1.., value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// The model folder to write
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// A TOML file of settings; the options here override it
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,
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
    /// Reads the data, and shows the progress of `train` on it. Dev data that is split off gets its
    /// share of the documents that are `annotated`.
    pub fn run<E: Into<focalis::Error>>(
        &self,
        annotated: impl Fn(&Document) -> bool,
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
        let (examples, dev) = self.data(annotated)?;
        let mut display = Display::default();
        train(&examples, &dev, &run, &mut |progress| display.show(progress))
            .map_err(Failure::library)?;
        drop(display);
        if self.dev.is_empty() {
            self.list_dev(&dev)?;
        }
        messages::say(format_args!("the best epoch's model is in {}", self.out.display()));
        Ok(())
    }

    fn data(
        &self,
        annotated: impl Fn(&Document) -> bool,
    ) -> Result<(Vec<Document>, Vec<Document>)> {
        let all = self.reading.documents(&self.train)?;
        if self.dev.is_empty() {
            let (train, dev) = hold_out(all, &annotated);
            if train.iter().any(&annotated) && !dev.iter().any(&annotated) {
                return Err(Failure::NoDev);
            }
            let (held, all) = (dev.len(), train.len() + dev.len());
            messages::say(format_args!("holding out {held} of {all} documents as dev data"));
            return Ok((train, dev));
        }
        let dev = self.reading.documents(&self.dev)?;
        if let shared @ [first, ..] = &also_in_training(&all, &dev)[..] {
            let (count, total, id) = (shared.len(), dev.len(), &first.id);
            messages::warn(format_args!(
                "{count} of {total} dev documents, such as {id:?}, are in the training data too, \
                 so the dev scores will be too high"
            ));
        }
        Ok((all, dev))
    }

    fn list_dev(&self, dev: &[Document]) -> Result<()> {
        let path = self.out.join("dev-ids.txt");
        let ids: String = dev.iter().map(|document| format!("{}\n", document.id)).collect();
        std::fs::write(&path, ids)
            .map_err(|cause| Failure::Write { target: path.display().to_string(), cause })
    }
}

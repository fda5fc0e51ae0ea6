//! What `train` and `focus train` share: their options, and the reading of their data.

use std::path::PathBuf;

use clap::Args;
use focalis::Document;
use focalis::training::{Progress, Run, also_in_training, hold_out, hold_out_everywhere};

use crate::curves::Curves;
use crate::input::Reading;
use crate::progress::Display;
use crate::{Failure, Result, messages};

#[derive(Args)]
pub struct Options {
    /// Annotated documents to learn from
    #[arg(long, required_unless_present = "recipe", num_args = 1.., value_name = "FILE")]
    train: Vec<PathBuf>,
    /// Annotated documents that choose the best epoch and calibrate the scores [default: a tenth
    /// of the training data, unless a recipe lists some]
    #[arg(long, requires = "train", num_args = 1.., value_name = "FILE")]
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

/// Where training and dev documents are.
pub type Paths<'a> = [&'a [PathBuf]; 2];
/// Training and dev documents.
pub type Split = (Vec<Document>, Vec<Document>);

impl Options {
    /// Reads each source. If none has dev data, each gives up a tenth, with its share of the
    /// documents that are `annotated`.
    pub fn data(
        &self,
        sources: &[Paths],
        annotated: impl Fn(&Document) -> bool,
    ) -> Result<Vec<Split>> {
        if sources.is_empty() {
            return Err(Failure::WrongCall(
                "--train is needed, since the recipe lists no corpora".into(),
            ));
        }
        let read = |paths: &[PathBuf]| match paths {
            [] => Ok(Vec::new()),
            paths => self.reading.documents(paths),
        };
        let splits = sources.iter().map(|[train, dev]| Ok((read(train)?, read(dev)?)));
        let mut splits: Vec<Split> = splits.collect::<Result<_>>()?;
        if holds_out(sources) {
            for (split, [paths, _]) in splits.iter_mut().zip(sources) {
                *split = hold_out(std::mem::take(&mut split.0), &annotated);
                let (train, dev) = &*split;
                if train.iter().any(&annotated) && !dev.iter().any(&annotated) {
                    return Err(Failure::NoDev(paths[0].clone()));
                }
                let (held, all) = (dev.len(), train.len() + dev.len());
                messages::say(format_args!("holding out {held} of {all} documents as dev data"));
            }
            if let moved @ 1.. = hold_out_everywhere(&mut splits) {
                messages::say(format_args!("and {moved} more, which another corpus holds out"));
            }
        }
        let dev = || splits.iter().flat_map(|(_, dev)| dev);
        if let shared @ [first, ..] =
            &also_in_training(splits.iter().flat_map(|(train, _)| train), dev())[..]
        {
            let (count, total, id) = (shared.len(), dev().count(), &first.id);
            messages::warn(format_args!(
                "{count} of {total} dev documents, such as {id:?}, are in the training data too, \
                 so the dev scores will be too high"
            ));
        }
        Ok(splits)
    }

    /// Shows the progress of `train`, which works on the [`data`](Self::data) that has this `dev`.
    pub fn run<'a, E: Into<focalis::Error>>(
        &self,
        sources: &[Paths],
        dev: impl IntoIterator<Item = &'a Document>,
        train: impl FnOnce(&Run, &mut dyn FnMut(Progress)) -> std::result::Result<(), E>,
    ) -> Result<()> {
        // Models are passed on, so they record names and not the paths of this machine.
        let names = |side: usize| {
            let paths = sources.iter().flat_map(|source| source[side]);
            paths
                .map(|path| path.file_name().unwrap_or_default().to_string_lossy().into_owned())
                .collect()
        };
        let run = Run {
            folder: self.out.clone(),
            resume: self.resume,
            train_files: names(0),
            dev_files: names(1),
        };
        let (mut display, mut curves) = (Display::default(), Curves::new(&self.out));
        let mut report = |progress| {
            curves.record(&progress);
            display.show(progress);
        };
        train(&run, &mut report).map_err(Failure::library)?;
        drop(display);
        if holds_out(sources) {
            let path = self.out.join("dev-ids.txt");
            let ids: String =
                dev.into_iter().map(|document| format!("{}\n", document.id)).collect();
            std::fs::write(&path, ids)
                .map_err(|cause| Failure::Write { target: path.display().to_string(), cause })?;
        }
        messages::say(format_args!("the best epoch's model is in {}", self.out.display()));
        Ok(())
    }

    /// Those of `--train` and `--dev`.
    pub fn paths(&self) -> Option<Paths<'_>> {
        (!self.train.is_empty()).then_some([&self.train, &self.dev])
    }
}

fn holds_out(sources: &[Paths]) -> bool {
    sources.iter().all(|[_, dev]| dev.is_empty())
}

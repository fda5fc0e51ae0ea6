//! What `train` and `focus train` share: their options, and the display of their progress.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use focalis::Document;
use focalis::training::{Progress, Run, read_recipe};
use indicatif::{HumanDuration, ProgressBar};
use serde::de::DeserializeOwned;

use crate::input::Reading;
use crate::{Failure, Result, messages};

/// How often a log, which has no bar, gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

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

#[derive(Default)]
struct Display {
    /// The bar, and when the last line was logged.
    running: Option<(ProgressBar, Instant)>,
    loss: Option<f32>,
}

impl Display {
    fn show(&mut self, progress: Progress) {
        match progress {
            Progress::Note(note) => messages::say(note),
            Progress::Started { done, steps } => {
                if done > 0 {
                    messages::say(format_args!("resuming at step {done} of {steps}"));
                }
                let bar = messages::progress_bar("{msg} {wide_bar} {percent}%, {eta} left");
                bar.set_length(steps as u64);
                bar.set_position(done as u64);
                bar.reset_eta();
                self.running = Some((bar, Instant::now()));
            }
            Progress::Step { epoch, loss } => self.step(epoch, loss),
            Progress::Epoch { epoch, duration, scores, is_best } => {
                let scores: Vec<_> =
                    scores.iter().map(|(name, score)| format!("{name} {score:.2}")).collect();
                let (seconds, kept) =
                    (duration.as_secs_f32(), if is_best { " (best so far)" } else { "" });
                messages::say(format_args!(
                    "epoch {epoch} in {seconds:.0} s: dev {}{kept}",
                    scores.join(", ")
                ));
            }
        }
    }

    fn step(&mut self, epoch: usize, loss: f32) {
        let Some((bar, logged_at)) = &mut self.running else { return };
        let loss = *self.loss.insert(self.loss.map_or(loss, |smooth| 0.98 * smooth + 0.02 * loss));
        bar.set_message(format!("epoch {epoch}, loss {loss:.4}"));
        bar.inc(1);
        if !std::io::stderr().is_terminal() && logged_at.elapsed() >= LOG_INTERVAL {
            let (step, steps, left) =
                (bar.position(), bar.length().unwrap_or(0), HumanDuration(bar.eta()));
            messages::say(format_args!("{}, step {step} of {steps}, {left} left", bar.message()));
            *logged_at = Instant::now();
        }
    }
}

//! Showing how a training goes: a bar in a terminal, and a line a minute in a log.

use std::time::Instant;

use focalis::training::Progress;
use indicatif::{HumanDuration, ProgressBar};

use crate::messages::{self, Log};

#[derive(Default)]
pub struct Display(Option<Running>);

struct Running {
    bar: ProgressBar,
    began: Instant,
    /// The steps that an interrupted run had made.
    resumed_at: u64,
    log: Log,
    loss: Option<f32>,
}

impl Display {
    pub fn show(&mut self, progress: Progress) {
        match progress {
            Progress::Note(note) => messages::say(note),
            Progress::Started { done, steps } => {
                if done > 0 {
                    messages::say(format_args!("resuming at step {done} of {steps}"));
                }
                let bar = messages::progress_bar("{wide_bar} {percent}% {msg}");
                bar.set_length(steps as u64);
                bar.set_position(done as u64);
                self.0 = Some(Running {
                    bar,
                    began: Instant::now(),
                    resumed_at: done as u64,
                    log: Log::default(),
                    loss: None,
                });
            }
            Progress::Step { epoch, loss } => {
                self.0.iter_mut().for_each(|running| running.step(epoch, loss))
            }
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
            _ => {}
        }
    }
}

impl Running {
    fn step(&mut self, epoch: usize, loss: f32) {
        let loss = *self.loss.insert(self.loss.map_or(loss, |smooth| 0.98 * smooth + 0.02 * loss));
        self.bar.inc(1);
        let (step, steps) = (self.bar.position(), self.bar.length().unwrap_or(0));
        // By the whole run's pace: the bar's own estimate leaps after each pause for scoring.
        let ratio = steps.saturating_sub(step) as f64 / (step - self.resumed_at) as f64;
        let left = HumanDuration(self.began.elapsed().mul_f64(ratio));
        self.bar.set_message(format!("epoch {epoch}, loss {loss:.4}, {left} left"));
        self.log.now_and_then(format_args!("step {step} of {steps}, {}", self.bar.message()));
    }
}

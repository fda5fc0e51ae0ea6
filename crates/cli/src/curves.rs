//! The page with a training's loss and dev curves.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use focalis::io::AtomicFile;
use focalis::training::Progress;
use focalis_viewer::Page;
use serde::{Deserialize, Serialize};

use crate::messages;

const PAGE: &str = "training.html";
/// About how many points the loss has in a whole run.
const POINTS: usize = 300;

#[derive(Default, Serialize, Deserialize)]
struct History {
    steps: usize,
    losses: Vec<(usize, f32)>,
    epochs: Vec<Epoch>,
}

#[derive(Serialize, Deserialize)]
struct Epoch {
    epoch: usize,
    step: usize,
    scores: Vec<(String, Option<f64>)>,
    best: bool,
}

pub struct Curves {
    path: PathBuf,
    history: History,
    step: usize,
    /// The losses since the last point.
    recent: Vec<f32>,
}

impl Curves {
    pub fn new(folder: &Path) -> Self {
        Self { path: folder.join(PAGE), history: History::default(), step: 0, recent: Vec::new() }
    }

    /// The page is rewritten at each point, so that a resumed run finds its past there.
    pub fn record(&mut self, progress: &Progress) {
        match progress {
            &Progress::Started { done, steps } => {
                let earlier = if done > 0 { self.stored() } else { None };
                self.history = History { steps, ..earlier.unwrap_or_default() };
                self.history.losses.retain(|&(step, _)| step <= done);
                self.history.epochs.retain(|epoch| epoch.step <= done);
                self.step = done;
                return;
            }
            Progress::Step { loss, .. } => {
                self.step += 1;
                self.recent.extend(loss.is_finite().then_some(loss));
                if self.recent.len() < self.history.steps.div_ceil(POINTS) {
                    return;
                }
            }
            Progress::Epoch { epoch, scores, is_best, .. } => {
                let scores = scores.iter().map(|(name, score)| (name.to_string(), Some(*score)));
                let (epoch, step, scores) = (*epoch, self.step, scores.collect());
                self.history.epochs.push(Epoch { epoch, step, scores, best: *is_best });
            }
            _ => return,
        }
        if let count @ 1.. = self.recent.len() {
            self.history
                .losses
                .push((self.step, self.recent.drain(..).sum::<f32>() / count as f32));
        }
        // The model matters more than its page.
        if let (Err(cause), Progress::Epoch { .. }) = (self.write(), progress) {
            messages::warn(format_args!("{}: cannot write: {cause}", self.path.display()));
        }
    }

    fn stored(&self) -> Option<History> {
        let page = std::fs::read_to_string(&self.path).ok()?;
        let (_, item) = page.rsplit_once("<script type=\"application/json\">")?;
        serde_json::from_str(item.split_once("</script>")?.0).ok()
    }

    fn write(&self) -> io::Result<()> {
        let mut file = AtomicFile::create(&self.path)?;
        file.write_all(focalis_viewer::start(Page::Training).as_bytes())?;
        focalis_viewer::write_item(&mut file, &self.history)?;
        file.write_all(focalis_viewer::END.as_bytes())?;
        file.commit()
    }
}

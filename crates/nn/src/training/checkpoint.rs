//! The one file from which an interrupted run carries on.

use std::path::PathBuf;

use candle_core::Var;
use focalis_doc::AtomicFile;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::error::{read_file, write_file};
use crate::folder::MANIFEST;
use crate::{Error, Precision, Result, Weights};

const CHECKPOINT: &str = "checkpoint.safetensors";

/// How far a run has come.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Position {
    fingerprint: u32,
    pub steps: usize,
    /// The epochs that are trained and scored.
    pub epochs: usize,
    pub best_score: Option<f64>,
    /// The epochs since the score last rose. A model that has yet to score at all has none.
    pub stale_epochs: usize,
}

pub(super) struct Checkpoint<'a> {
    run: &'a Run,
    path: PathBuf,
    fingerprint: u32,
    state: Vec<(String, &'a Var)>,
}

impl Run {
    /// Makes the folder, and refuses one whose content does not fit `resume`.
    pub fn prepare(&self) -> Result<()> {
        let (folder, checkpoint) = (&self.folder, self.folder.join(CHECKPOINT));
        std::fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
        match (self.resume, checkpoint.exists()) {
            (false, true) => Err(Error::file(
                checkpoint,
                "an unfinished run is here; pass --resume, or delete this file",
            )),
            (true, false) if folder.join(MANIFEST).exists() => {
                Err(Error::file(folder, "this run has finished, so there is nothing to resume"))
            }
            _ => Ok(()),
        }
    }
}

impl<'a> Checkpoint<'a> {
    pub fn new(run: &'a Run, fingerprint: u32, state: Vec<(String, &'a Var)>) -> Self {
        Self { run, path: run.folder.join(CHECKPOINT), fingerprint, state }
    }

    /// Restores the interrupted run if there is one, and otherwise starts at the beginning.
    pub fn begin(&self) -> Result<Position> {
        self.run.prepare()?;
        if self.path.exists() {
            let folder = &self.run.folder;
            AtomicFile::remove_abandoned(folder).map_err(|cause| Error::file(folder, cause))?;
            return self
                .restore(&read_file(&self.path)?)
                .map_err(|cause| Error::file(&self.path, cause));
        }
        // Saved at once: a model with no checkpoint beside it counts as finished.
        let position = Position { fingerprint: self.fingerprint, ..Position::default() };
        self.save(&position).map(|()| position)
    }

    pub fn save(&self, position: &Position) -> Result<()> {
        let state = self.state.iter().map(|(name, var)| (name.clone(), var.as_detached_tensor()));
        let note =
            serde_json::to_string(position).map_err(|cause| Error::file(&self.path, cause))?;
        write_file(&self.path, &Weights(state.collect()).to_bytes(Precision::F32, Some(note))?)
    }

    pub fn remove(&self) -> Result<()> {
        std::fs::remove_file(&self.path).map_err(|cause| Error::file(&self.path, cause))
    }

    fn restore(&self, bytes: &[u8]) -> Result<Position> {
        let position = serde_json::from_str::<Position>(&Weights::note(bytes)?.unwrap_or_default());
        let position =
            position.map_err(|_| Error::Training("not a checkpoint of this Focalis".into()))?;
        if position.fingerprint != self.fingerprint {
            let cause = "it was made with another recipe or other data; repeat the first command, or delete this file";
            return Err(Error::Training(cause.into()));
        }
        let stored = Weights::from_bytes(bytes)?;
        for (name, variable) in &self.state {
            variable.set(&stored.get(name)?.to_device(variable.device())?)?;
        }
        Ok(position)
    }
}

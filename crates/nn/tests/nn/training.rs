//! The training loop, on a model of one vector.

use std::path::Path;
use std::sync::Mutex;

use candle_core::Tensor;
use focalis_nn::training::{Run, Schedule, Scores, Task, train};
use focalis_nn::{
    Backend, Calibration, Error, Init, ModelBuilder, Noise, Parameters, Provenance, Rates, Result,
    Weights,
};

use crate::values;

struct Toy {
    vector: Tensor,
    parameters: Parameters,
    /// The dev score of each epoch to come, last first. Running out stands for an interruption.
    scores: Mutex<Vec<f64>>,
    saved_epochs: Mutex<Vec<usize>>,
}

impl Toy {
    fn new(scores: &[f64]) -> Self {
        let mut builder = ModelBuilder::for_training(Weights::default(), Backend::Fused, 1);
        let vector = builder.tensor("vector", &[1, 8], Init::Normal(1.0)).unwrap();
        let scores = Mutex::new(scores.iter().rev().copied().collect());
        Self { vector, parameters: builder.finish(), scores, saved_epochs: Mutex::default() }
    }

    fn train(&self, folder: &Path, resume: bool, fingerprint: u32) -> Result<()> {
        let rates = Rates { encoder: 0.1, head: 0.1 };
        let schedule = Schedule {
            epochs: 4,
            patience: Some(2),
            averages: true,
            batch_size: 3,
            rates,
            seed: 1,
        };
        let run = Run { folder: folder.to_owned(), resume, ..Run::default() };
        train(self, schedule, &run, fingerprint, &mut |_| {})
    }
}

impl Task for Toy {
    type Snapshot = ();

    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn sizes(&self) -> Vec<usize> {
        vec![1; 10]
    }

    fn loss(&self, examples: &[usize], _: f64, noise: &mut Noise) -> Result<Tensor> {
        let noisy = noise.dropout(Backend::Fused, self.vector.clone(), 0.2)?;
        Ok((noisy - examples.iter().sum::<usize>() as f64)?.sqr()?.sum_all()?)
    }

    fn evaluate(&self) -> Result<(Scores, ())> {
        let score = self.scores.lock().unwrap().pop();
        Ok((vec![("score".into(), score.ok_or(Error::Training("interrupted".into()))?)], ()))
    }

    fn save(&self, (): (), _: &Path, provenance: &Provenance) -> Result<()> {
        self.saved_epochs.lock().unwrap().push(provenance.epoch);
        Ok(())
    }
}

#[test]
fn a_resumed_run_ends_where_an_unbroken_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let unbroken = Toy::new(&[1.0, 5.0, 3.0, 6.0]);
    unbroken.train(folder.path(), false, 7).unwrap();
    assert_eq!(*unbroken.saved_epochs.lock().unwrap(), [1, 2, 4]);

    Toy::new(&[1.0, 5.0]).train(folder.path(), false, 7).unwrap_err();
    let refusal = |resume, fingerprint| {
        Toy::new(&[]).train(folder.path(), resume, fingerprint).unwrap_err().to_string()
    };
    assert!(refusal(false, 7).contains("pass --resume"));
    assert!(refusal(true, 8).contains("another recipe or other data"));

    let resumed = Toy::new(&[3.0, 6.0]);
    resumed.train(folder.path(), true, 7).unwrap();
    assert_eq!(values(&resumed.vector), values(&unbroken.vector));
    assert_eq!(*resumed.saved_epochs.lock().unwrap(), [4]);
    assert!(!folder.path().join("checkpoint.safetensors").exists());
}

#[test]
fn a_run_stops_once_its_score_has_stopped_rising() {
    let folder = tempfile::tempdir().unwrap();
    let stalled = Toy::new(&[5.0, 4.0, 3.0, 9.0]);
    stalled.train(folder.path(), false, 7).unwrap();
    assert_eq!(*stalled.saved_epochs.lock().unwrap(), [1]);

    let slow = Toy::new(&[0.0, 0.0, 0.0, 9.0]);
    slow.train(folder.path(), false, 7).unwrap();
    assert_eq!(slow.saved_epochs.lock().unwrap().last(), Some(&4));
}

#[test]
fn calibration_tempers_overconfidence() {
    let outcomes = (0..2000).flat_map(|number| [(8.0, number % 10 != 0), (-8.0, number % 5 == 0)]);
    let calibration = Calibration::fit(&outcomes.collect::<Vec<_>>());
    assert!((calibration.probability(8.0) - 0.9).abs() < 0.01);
    assert!((calibration.probability(-8.0) - 0.2).abs() < 0.01);
}

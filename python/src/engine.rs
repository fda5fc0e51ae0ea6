//! A pipeline with threads of its own, which work while Python goes on.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use focalis::{Pipeline, Record};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::settings::Settings;
use crate::{Error, parse_record, raise};

/// How long Ctrl-C may go unnoticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// A record's JSON, or else why it failed.
type Outcome = (Option<String>, Option<String>);

/// A value with threads behind it, which a forked process has no longer.
struct OfProcess<T> {
    process: u32,
    value: Option<T>,
}

impl<T> OfProcess<T> {
    fn new(value: T) -> Self {
        Self { process: std::process::id(), value: Some(value) }
    }

    fn get(&self) -> Option<&T> {
        self.value.as_ref().filter(|_| self.process == std::process::id())
    }
}

impl<T> Drop for OfProcess<T> {
    /// After a fork, dropping it might wait for a lock that a lost thread holds.
    fn drop(&mut self) {
        if self.get().is_none() {
            std::mem::forget(self.value.take());
        }
    }
}

struct Annotator {
    pipeline: Pipeline,
    types: Vec<String>,
}

impl Annotator {
    fn annotate(&self, lines: &[String]) -> Vec<Outcome> {
        let mut records = Vec::new();
        let parse = |line: &String| parse_record(line).map(|(record, _)| records.push(record));
        let parsed: Vec<_> = lines.iter().map(parse).collect();
        let mut annotated = self.pipeline.annotate_each(records).into_iter();
        let outcomes = parsed.into_iter().filter_map(|parsed| match parsed {
            Ok(()) => Some(annotated.next()?.and_then(|record| self.to_json(record))),
            Err(cause) => Some(Err(cause)),
        });
        outcomes
            .map(|done| done.map_or_else(|e| (None, Some(e)), |json| (Some(json), None)))
            .collect()
    }

    fn to_json(&self, mut record: Record) -> Result<String, String> {
        if let Some(document) = record.document_mut().filter(|_| !self.types.is_empty()) {
            document.retain_types(&self.types);
        }
        serde_json::to_string(&record).map_err(|cause| cause.to_string())
    }
}

#[pyclass(frozen, module = "focalis._native")]
pub struct Engine {
    annotator: Arc<Annotator>,
    #[pyo3(get)]
    threads: usize,
    /// Locked only under the GIL, and so never at a fork.
    pool: Mutex<OfProcess<ThreadPool>>,
}

fn start_pool(threads: usize) -> PyResult<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| PyOSError::new_err(format!("cannot start the threads: {cause}")))
}

#[pymethods]
impl Engine {
    #[new]
    fn new(python: Python, settings: &str, threads: Option<NonZeroUsize>) -> PyResult<Self> {
        let settings = Settings::parse(settings)?;
        let (builder, pool) = (settings.builder()?, start_pool(threads.map_or(0, Into::into))?);
        let pipeline = python.detach(|| pool.install(|| builder.build())).map_err(raise)?;
        pipeline.check_types(&settings.types).map_err(raise)?;
        Ok(Self {
            annotator: Annotator { pipeline, types: settings.types }.into(),
            threads: pool.current_num_threads(),
            pool: OfProcess::new(pool).into(),
        })
    }

    fn submit(&self, records: Vec<String>) -> PyResult<Job> {
        let mut pool = self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        if pool.get().is_none() {
            *pool = OfProcess::new(start_pool(self.threads)?);
        }
        let ((sender, receiver), is_cancelled) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let (annotator, is_unwanted) = (self.annotator.clone(), is_cancelled.clone());
        if let Some(pool) = pool.get() {
            pool.spawn_fifo(move || {
                if !is_unwanted.load(Ordering::Relaxed) {
                    // It fails only if nobody waits any more.
                    let _ = sender.send(annotator.annotate(&records));
                }
            });
        }
        Ok(Job { outcomes: OfProcess::new(receiver.into()), is_cancelled })
    }
}

#[pyclass(frozen, module = "focalis._native")]
pub struct Job {
    outcomes: OfProcess<Mutex<Receiver<Vec<Outcome>>>>,
    is_cancelled: Arc<AtomicBool>,
}

#[pymethods]
impl Job {
    fn wait(&self, python: Python) -> PyResult<Vec<Outcome>> {
        let forked = || Error::new_err("this work began before a fork; call pipe anew after it");
        let outcomes = self.outcomes.get().ok_or_else(forked)?;
        let receive = || {
            outcomes.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(SIGNAL_INTERVAL)
        };
        loop {
            match python.detach(receive) {
                Ok(outcomes) => return Ok(outcomes),
                Err(RecvTimeoutError::Timeout) => python.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::new_err("this work was cancelled, or its result was taken"));
                }
            }
        }
    }

    fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

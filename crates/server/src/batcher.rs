//! Joining the documents of several requests into full batches.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use focalis::{BATCH_BYTES, Pipeline, Record, batch_weight};
use tokio::sync::oneshot;

/// A request goes in parts of this weight, so that a batch has room for those of others.
const PART_BYTES: usize = BATCH_BYTES / 4;

type Outcome = Result<Record, String>;

struct Part {
    records: Vec<Record>,
    weight: usize,
    answer: oneshot::Sender<Vec<Outcome>>,
}

#[derive(Default)]
pub struct Batcher {
    /// The parts of each request. Requests take turns, so a short one never waits out a long one.
    waiting: Mutex<VecDeque<VecDeque<Part>>>,
    has_work: Condvar,
}

impl Batcher {
    /// One batch is under way for each thread of the pool.
    pub fn start(pipeline: Pipeline) -> io::Result<Arc<Self>> {
        let (batcher, pipeline) = (Arc::<Self>::default(), Arc::new(pipeline));
        for _ in 0..rayon::current_num_threads() {
            let (batcher, pipeline) = (batcher.clone(), pipeline.clone());
            std::thread::Builder::new().spawn(move || {
                loop {
                    let parts = batcher.next_batch();
                    rayon::scope(|_| annotate(&pipeline, parts));
                }
            })?;
        }
        Ok(batcher)
    }

    /// An outcome for each record. Dropping the future drops the work that has not begun.
    pub async fn annotate(&self, records: Vec<Record>) -> Option<Vec<Outcome>> {
        let (mut parts, mut answers) = (VecDeque::<Part>::new(), Vec::new());
        for record in records {
            if parts.back().is_none_or(|part| part.weight >= PART_BYTES) {
                let (answer, answered) = oneshot::channel();
                parts.push_back(Part { records: Vec::new(), weight: 0, answer });
                answers.push(answered);
            }
            let part = parts.back_mut()?;
            part.weight += batch_weight(&record);
            part.records.push(record);
        }
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner).push_back(parts);
        self.has_work.notify_all();
        let mut outcomes = Vec::new();
        for answered in answers {
            outcomes.extend(answered.await.ok()?);
        }
        Some(outcomes)
    }

    fn next_batch(&self) -> Vec<Part> {
        let waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = self.has_work.wait_while(waiting, |waiting| waiting.is_empty());
        let mut waiting = waiting.unwrap_or_else(PoisonError::into_inner);
        let (mut batch, mut weight) = (Vec::new(), 0);
        while weight < BATCH_BYTES
            && let Some(mut request) = waiting.pop_front()
        {
            if let Some(part) = request.pop_front().filter(|part| !part.answer.is_closed()) {
                weight += part.weight;
                batch.push(part);
                waiting.push_back(request);
            }
        }
        batch
    }
}

fn annotate(pipeline: &Pipeline, mut parts: Vec<Part>) {
    let counts: Vec<_> = parts.iter().map(|part| part.records.len()).collect();
    let records = parts.iter_mut().flat_map(|part| part.records.drain(..)).collect();
    let mut outcomes = pipeline.annotate_each(records).into_iter();
    for (part, count) in parts.into_iter().zip(counts) {
        // It fails only if the client has gone.
        let _ = part.answer.send(outcomes.by_ref().take(count).collect());
    }
}

//! Moving records from the inputs through a stage to the output, in order and in bounded memory.

use std::sync::mpsc;
use std::thread;

use focalis::{BATCH_BYTES, Document, Record, batch_weight};

use crate::choice::Filter;
use crate::intake::Intake;
use crate::output::Destination;
use crate::totals::Totals;
use crate::{Call, Failure, Result, corpus, messages};

/// The batches for each thread that may wait to be written.
const QUEUED_BATCHES: usize = 2;

type Stage<'a> = &'a (dyn Fn(&mut [&mut Document]) -> focalis::Result<()> + Sync);

/// Runs `stage` on every document, keeps the order, and ends with the closing count.
pub fn run(
    mut records: Intake,
    destination: &Destination,
    call: &Call,
    filter: &Filter,
    stage: Stage,
) -> Result<Totals> {
    let work = Work { stage, filter };
    let totals = match destination.folder() {
        Some(path) => {
            corpus::run(&mut records, (path, destination.format()?), &call.describe()?, &work)?
        }
        None => into_one_output(&mut records, destination, &work)?,
    };
    match records.finish() {
        0 => messages::say(totals),
        warnings => messages::say(format_args!("{totals}, warnings {warnings}")),
    }
    Ok(totals)
}

fn into_one_output(records: &mut Intake, destination: &Destination, work: &Work) -> Result<Totals> {
    let mut output = destination.open(&records.paths)?;
    records.find_latest()?;
    let bar = messages::progress_bar("{spinner} {human_pos} records in {elapsed}");
    let mut totals = Totals::default();
    work.run(batches(records), |batch| {
        totals += batch.totals;
        bar.inc(batch.totals.read() as u64);
        output.write(&batch.records)
    })?;
    drop(bar);
    output.finish().map(|()| totals)
}

/// The records before a failure come first, so that the output does not depend on where a batch
/// happens to end. Nothing is read after one.
fn batches(records: &mut Intake) -> impl Iterator<Item = Result<Batch<()>>> {
    let mut end = None;
    std::iter::from_fn(move || match &mut end {
        Some(outcome) => std::mem::replace(outcome, Ok(())).err().map(Err),
        None => {
            let batch;
            (batch, end) = Batch::read(records);
            Some(Ok(batch))
        }
    })
}

pub struct Batch<M> {
    pub records: Vec<Record>,
    pub totals: Totals,
    /// What the reading side has to tell the writing side.
    pub mark: M,
}

impl Batch<()> {
    /// The next records, and how the input ended if it did.
    pub fn read(intake: &mut Intake) -> (Self, Option<Result<()>>) {
        let (mut records, mut size, mut end) = (Vec::new(), 0, None);
        while size < BATCH_BYTES && end.is_none() {
            match intake.next() {
                Some(Ok(record)) => {
                    size += batch_weight(&record);
                    records.push(record);
                }
                Some(Err(failure)) => end = Some(Err(failure)),
                None => end = Some(Ok(())),
            }
        }
        (Self { records, totals: intake.take_dropped(), mark: () }, end)
    }

    pub fn marked<M>(self, mark: M) -> Batch<M> {
        Batch { records: self.records, totals: self.totals, mark }
    }
}

/// What is done to each document.
pub struct Work<'a> {
    stage: Stage<'a>,
    filter: &'a Filter<'a>,
}

impl Work<'_> {
    pub fn run<M: Send>(
        &self,
        mut batches: impl Iterator<Item = Result<Batch<M>>>,
        mut write: impl FnMut(Batch<M>) -> Result<()> + Send,
    ) -> Result<()> {
        match rayon::current_num_threads() {
            1 => batches.try_for_each(|batch| write(self.process(batch?)?)),
            _ => overlap(batches, |batch| self.process(batch), write),
        }
    }

    fn process<M>(&self, mut batch: Batch<M>) -> Result<Batch<M>> {
        let Batch { records, totals, .. } = &mut batch;
        let mut documents: Vec<_> = records.iter_mut().filter_map(Record::document_mut).collect();
        (self.stage)(&mut documents).map_err(Failure::library)?;
        records.retain_mut(|record| {
            let is_wanted = record.document_mut().map(|document| self.filter.apply(document));
            match is_wanted {
                None => totals.deleted += 1,
                Some(true) => totals.written += 1,
                Some(false) => totals.without_concepts += 1,
            }
            is_wanted != Some(false)
        });
        Ok(batch)
    }
}

/// Reads on this thread, processes on the pool and writes on a third, up to the first failure.
fn overlap<T: Send, U: Send>(
    batches: impl Iterator<Item = Result<T>>,
    process: impl Fn(T) -> Result<U> + Sync,
    mut write: impl FnMut(U) -> Result<()> + Send,
) -> Result<()> {
    let (queue, queued) =
        mpsc::sync_channel::<mpsc::Receiver<_>>(QUEUED_BATCHES * rayon::current_num_threads());
    let process = &process;
    thread::scope(|threads| {
        let writer = threads.spawn(move || {
            queued.into_iter().flatten().try_for_each(|done: Result<U>| write(done?))
        });
        rayon::in_place_scope_fifo(move |pool| {
            for batch in batches {
                let (sender, place) = mpsc::sync_channel(1);
                if queue.send(place).is_err() {
                    break;
                }
                // Sending fails only once the writer has, and it has the error to report.
                pool.spawn_fifo(move |_| drop(sender.send(batch.and_then(process))));
            }
        });
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

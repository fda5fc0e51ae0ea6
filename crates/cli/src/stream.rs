//! Moving records from the inputs through a stage to the output, in order and in bounded memory.

use std::sync::mpsc;
use std::thread;

use focalis::{Document, Record};

use crate::choice::Filter;
use crate::intake::{Counts, Intake};
use crate::output::Destination;
use crate::{Failure, Result, messages};

/// The bytes of text in a batch: enough sentences to sort into full, even groups.
const BATCH_BYTES: usize = 64 << 10;
/// What a record counts for besides its text, so that empty ones fill a batch too.
const RECORD_BYTES: usize = 256;
/// The batches for each thread that may wait to be written.
const QUEUED_BATCHES: usize = 2;

/// Runs `stage` on every document, keeps the order, and ends with the closing count.
pub fn run(
    mut records: Intake,
    destination: &Destination,
    filter: &Filter,
    stage: impl Fn(&mut [&mut Document]) -> focalis::Result<()> + Sync,
) -> Result<()> {
    let mut output = destination.open(&records.paths)?;
    let bar = messages::progress_bar("{spinner} {human_pos} records in {elapsed}");
    let (mut written, mut deleted, mut left_out) = (0, 0, 0);
    let process = |mut batch: Vec<Record>| {
        let mut documents: Vec<_> = batch.iter_mut().filter_map(document_of).collect();
        stage(&mut documents).map_err(Failure::library)?;
        let read = batch.len();
        batch
            .retain_mut(|record| document_of(record).is_none_or(|document| filter.apply(document)));
        Ok((batch, read))
    };
    let mut write = |(batch, read): (Vec<Record>, usize)| {
        let deletions = batch.iter().filter(|record| matches!(record, Record::Deletion(_))).count();
        deleted += deletions;
        written += batch.len() - deletions;
        left_out += read - batch.len();
        bar.inc(read as u64);
        output.write(&batch)
    };
    match rayon::current_num_threads() {
        1 => batches(&mut records).try_for_each(|batch| write(process(batch?)?))?,
        _ => overlap(batches(&mut records), process, write)?,
    }
    drop(bar);
    output.finish()?;
    let Counts { skipped, warnings } = records.finish();
    let read = written + deleted + skipped + left_out;
    let left_out =
        if left_out > 0 { format!(", without the concepts {left_out}") } else { String::new() };
    let warnings = if warnings > 0 { format!(", warnings {warnings}") } else { String::new() };
    messages::say(format_args!(
        "read {read}, written {written}, deleted {deleted}, skipped {skipped}{left_out}{warnings}"
    ));
    Ok(())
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

fn document_of(record: &mut Record) -> Option<&mut Document> {
    match record {
        Record::Document(document) => Some(document),
        Record::Deletion(_) => None,
    }
}

/// The records before a failure come first, so that the output does not depend on where a batch
/// happens to end. Nothing is read after one.
fn batches(records: &mut Intake) -> impl Iterator<Item = Result<Vec<Record>>> {
    let (mut failure, mut has_ended) = (None, false);
    std::iter::from_fn(move || {
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < BATCH_BYTES && !has_ended {
            match records.next() {
                Some(Ok(mut record)) => {
                    size += RECORD_BYTES
                        + document_of(&mut record).map_or(0, |document| document.text.len());
                    batch.push(record);
                }
                last => (failure, has_ended) = (last.and_then(Result::err), true),
            }
        }
        if batch.is_empty() { failure.take().map(Err) } else { Some(Ok(batch)) }
    })
}

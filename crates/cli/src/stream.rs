//! Moving records from the inputs through a stage to the output, a bounded batch at a time.

use focalis::{Document, Record};

use crate::intake::{Counts, Intake};
use crate::output::Destination;
use crate::{Failure, Result, messages};

/// The bytes of text for each thread in a batch: enough that its last sentences leave cores idle
/// only briefly.
const BATCH_BYTES: usize = 64 << 10;
/// What a record counts for besides its text, so that empty ones fill a batch too.
const RECORD_BYTES: usize = 256;

/// Runs `stage` on every document, keeps the order, and ends with the closing count.
pub fn run(
    mut records: Intake,
    destination: &Destination,
    stage: impl Fn(&mut [&mut Document]) -> focalis::Result<()>,
) -> Result<()> {
    let mut output = destination.open(&records.paths)?;
    let bar = messages::progress_bar("{spinner} {human_pos} records in {elapsed}");
    let (mut written, mut deleted) = (0, 0);
    loop {
        let (mut batch, outcome) = next_batch(&mut records);
        let mut documents: Vec<_> = batch.iter_mut().filter_map(document_of).collect();
        stage(&mut documents).map_err(Failure::library)?;
        let count = documents.len();
        (written, deleted) = (written + count, deleted + batch.len() - count);
        output.write(&batch)?;
        bar.inc(batch.len() as u64);
        outcome?;
        if batch.is_empty() {
            break;
        }
    }
    drop(bar);
    output.finish()?;
    let Counts { skipped, warnings } = records.finish();
    let read = written + deleted + skipped;
    let warnings = if warnings > 0 { format!(", warnings {warnings}") } else { String::new() };
    messages::say(format_args!(
        "read {read}, written {written}, deleted {deleted}, skipped {skipped}{warnings}"
    ));
    Ok(())
}

fn document_of(record: &mut Record) -> Option<&mut Document> {
    match record {
        Record::Document(document) => Some(document),
        Record::Deletion(_) => None,
    }
}

/// The records before a failure are returned with it, so that the output does not depend on where
/// a batch happens to end.
fn next_batch(records: &mut impl Iterator<Item = Result<Record>>) -> (Vec<Record>, Result<()>) {
    let (mut batch, mut size) = (Vec::new(), 0);
    while size < BATCH_BYTES * rayon::current_num_threads() {
        match records.next() {
            Some(Ok(mut record)) => {
                size += RECORD_BYTES
                    + document_of(&mut record).map_or(0, |document| document.text.len());
                batch.push(record);
            }
            Some(Err(failure)) => return (batch, Err(failure)),
            None => break,
        }
    }
    (batch, Ok(()))
}

//! Batches of records, as the command, the server and the Python package form them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Pipeline, Record};

/// The weight of a full batch: enough sentences to sort into full, even groups.
pub const BATCH_BYTES: usize = 64 << 10;
/// What a record counts for besides its text, so that empty ones fill a batch too.
const RECORD_BYTES: usize = 256;

/// What a record counts for in a batch.
pub fn batch_weight(record: &Record) -> usize {
    match record {
        Record::Document(document) => RECORD_BYTES + document.text.len(),
        Record::Deletion(_) => RECORD_BYTES,
    }
}

impl Pipeline {
    /// Annotates records that have nothing to do with each other, so that one which fails, even by
    /// a panic, spoils neither the others nor the process.
    #[doc(hidden)]
    pub fn annotate_each(&self, mut records: Vec<Record>) -> Vec<Result<Record, String>> {
        let annotate = |records: &mut [Record]| {
            let documents = records.iter_mut().filter_map(Record::document_mut);
            match catch_unwind(AssertUnwindSafe(|| self.annotate(documents))) {
                Ok(outcome) => outcome.map_err(|error| error.to_string()),
                Err(_) => Err("a fault in Focalis stopped the work on this document".into()),
            }
        };
        if annotate(&mut records).is_ok() {
            return records.into_iter().map(Ok).collect();
        }
        let alone = |mut record| annotate(std::slice::from_mut(&mut record)).map(|()| record);
        records.into_iter().map(alone).collect()
    }
}

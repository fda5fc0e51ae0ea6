//! How far a corpus run is, and the time left: a bar in a terminal, and a line a minute in a log.

use std::time::Instant;

use indicatif::{HumanCount, HumanDuration, ProgressBar};

use crate::messages::{self, Log};

pub struct Pace {
    bar: ProgressBar,
    log: Log,
    began: Instant,
    files: usize,
    bytes: u64,
    records: u64,
}

impl Pace {
    pub fn new(files: usize, bytes: u64) -> Self {
        let bar = messages::progress_bar("{wide_bar} {msg}");
        bar.set_length(bytes);
        Self { bar, log: Log::default(), began: Instant::now(), files, bytes, records: 0 }
    }

    /// `records` more are written, and the run is `bytes` into its inputs, in file `number` from 0.
    pub fn advance(&mut self, records: usize, number: usize, bytes: u64) {
        self.records += records as u64;
        let share = (bytes.max(1) as f64 / self.bytes.max(1) as f64).min(1.0);
        let left = HumanDuration(self.began.elapsed().mul_f64(share.recip().min(1e6) - 1.0));
        let (number, files, records) = (number + 1, self.files, HumanCount(self.records));
        let message = format!(
            "{:.0}%, file {number} of {files}, {records} records, {left} left",
            1e2 * share
        );
        self.log.now_and_then(&message);
        self.bar.set_position(bytes);
        self.bar.set_message(message);
    }
}

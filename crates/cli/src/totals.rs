//! What became of the records, for the closing line.

use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Totals {
    pub written: usize,
    pub deleted: usize,
    pub skipped: usize,
    pub without_concepts: usize,
    pub superseded: usize,
}

impl Totals {
    pub fn read(self) -> usize {
        self.written + self.deleted + self.skipped + self.without_concepts + self.superseded
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.written += other.written;
        self.deleted += other.deleted;
        self.skipped += other.skipped;
        self.without_concepts += other.without_concepts;
        self.superseded += other.superseded;
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (read, Self { written, deleted, skipped, .. }) = (self.read(), self);
        write!(formatter, "read {read}, written {written}, deleted {deleted}, skipped {skipped}")?;
        let rare =
            [("without the concepts", self.without_concepts), ("superseded", self.superseded)];
        let mut present = rare.into_iter().filter(|&(_, count)| count > 0);
        present.try_for_each(|(name, count)| write!(formatter, ", {name} {count}"))
    }
}

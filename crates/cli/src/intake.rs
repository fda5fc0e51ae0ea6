//! The records that reach a verb, with the counting of those that do not.

use std::collections::BTreeMap;
use std::path::PathBuf;

use focalis::io::{ReadError, Reader};
use focalis::{Document, Record};

use crate::{Failure, Result, messages};

/// More warnings than this are only counted.
const WARNINGS_SHOWN: usize = 20;

pub struct Intake {
    pub paths: Vec<PathBuf>,
    /// A document that comes before those of the inputs.
    pub given: Option<Document>,
    /// If present, warnings are put here in place of being shown.
    pub kept_warnings: Option<Vec<ReadError>>,
    reader: Reader,
    skips_bad: bool,
    /// The ids to keep, and whether each has come up.
    ids: Option<BTreeMap<String, bool>>,
    left_out: usize,
    counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub skipped: usize,
    pub warnings: usize,
}

impl Intake {
    pub fn new(
        paths: &[PathBuf],
        reader: Reader,
        skips_bad: bool,
        ids: Option<Vec<String>>,
    ) -> Self {
        let ids = ids.map(|ids| ids.into_iter().map(|id| (id, false)).collect());
        Self {
            paths: paths.to_vec(),
            given: None,
            kept_warnings: None,
            reader,
            skips_bad,
            ids,
            left_out: 0,
            counts: Counts::default(),
        }
    }

    /// Says what was left out, and gives the counts for the closing line.
    pub fn finish(&self) -> Counts {
        if self.kept_warnings.is_none() && self.counts.warnings > WARNINGS_SHOWN {
            let hidden = self.counts.warnings - WARNINGS_SHOWN;
            messages::warn(format_args!(
                "{hidden} more warnings; `focalis inspect` lists them all"
            ));
        }
        if let Some(ids) = &self.ids {
            messages::say(format_args!("--ids left out {} records", self.left_out));
            let absent: Vec<_> =
                ids.iter().filter(|&(_, &is_seen)| !is_seen).map(|(id, _)| id).collect();
            if let Some(first) = absent.first() {
                messages::warn(format_args!(
                    "{} of the ids are in no input, such as {first:?}",
                    absent.len()
                ));
            }
        }
        self.counts
    }

    fn pass_on_warnings(&mut self) {
        for warning in self.reader.take_warnings() {
            self.counts.warnings += 1;
            match &mut self.kept_warnings {
                Some(kept) => kept.push(warning),
                None if self.counts.warnings <= WARNINGS_SHOWN => messages::warn(warning),
                None => {}
            }
        }
    }

    /// A list may name a document by its file, with the ending.
    fn is_listed(&mut self, record: &Record) -> bool {
        let Some(ids) = &mut self.ids else { return true };
        let (Record::Document(Document { id, .. }) | Record::Deletion(id)) = record;
        let mut names = ["", ".txt", ".ann"].into_iter().map(|ending| format!("{id}{ending}"));
        names.any(|name| ids.get_mut(&name).map(|is_seen| *is_seen = true).is_some())
    }
}

impl Iterator for Intake {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(document) = self.given.take() {
            return Some(Ok(Record::Document(document)));
        }
        loop {
            let record = self.reader.next();
            self.pass_on_warnings();
            match record? {
                Ok(record) if self.is_listed(&record) => return Some(Ok(record)),
                Ok(_) => self.left_out += 1,
                Err(error) if self.skips_bad => {
                    self.counts.skipped += 1;
                    let what = if error.ends_input { "the rest of a file" } else { "a record" };
                    messages::say(format_args!("skipped {what}: {error}"));
                }
                Err(error) => return Some(Err(Failure::library(error))),
            }
        }
    }
}

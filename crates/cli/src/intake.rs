//! The records that reach a verb, with the counting of those that do not.

use std::collections::BTreeMap;
use std::path::PathBuf;

use focalis::io::{InputFile, ReadError, ReadOptions, Reader};
use focalis::{Document, Record};

use crate::totals::Totals;
use crate::{Failure, Result, latest, messages};

/// More warnings than this are only counted.
const WARNINGS_SHOWN: usize = 20;

pub struct Intake {
    pub paths: Vec<PathBuf>,
    pub options: ReadOptions,
    pub skips_bad: bool,
    /// Whether only the latest record of each id passes.
    pub keeps_latest: bool,
    /// A document that comes before those of the inputs.
    pub given: Option<Document>,
    /// If present, warnings are put here in place of being shown.
    pub kept_warnings: Option<Vec<ReadError>>,
    /// Or else the failure to open it, until that is reported.
    reader: std::result::Result<Reader, Option<ReadError>>,
    /// Whether each record to come is the latest of its id.
    are_latest: Option<std::vec::IntoIter<bool>>,
    /// The ids to keep, and whether each has come up.
    ids: Option<BTreeMap<String, bool>>,
    left_out: usize,
    dropped: Totals,
    warnings: usize,
}

impl Intake {
    /// A missing input is found here, before any work is done.
    pub fn open(
        paths: &[PathBuf],
        options: ReadOptions,
        skips_bad: bool,
        ids: Option<Vec<String>>,
    ) -> Result<Self> {
        Ok(Self {
            reader: Ok(Reader::open(paths, options.clone()).map_err(Failure::library)?),
            paths: paths.to_vec(),
            options,
            skips_bad,
            keeps_latest: false,
            given: None,
            kept_warnings: None,
            are_latest: None,
            ids: ids.map(|ids| ids.into_iter().map(|id| (id, false)).collect()),
            left_out: 0,
            dropped: Totals::default(),
            warnings: 0,
        })
    }

    /// Reads all inputs once beforehand, if only the latest records are to pass.
    pub fn find_latest(&mut self) -> Result<()> {
        if self.keeps_latest {
            let reader = Reader::open(&self.paths, self.options.clone());
            let mut chosen = latest::choose([reader].into_iter(), self.skips_bad)?;
            self.are_latest = chosen.pop().map(Vec::into_iter);
        }
        Ok(())
    }

    pub fn reader_of(&self, file: &InputFile) -> std::result::Result<Reader, ReadError> {
        let mut options = self.options.clone();
        options.format = file.format.or(options.format);
        Reader::open([&file.path], options)
    }

    /// Reads one file of the inputs from here on.
    pub fn turn_to(&mut self, file: &InputFile, are_latest: Option<Vec<bool>>) {
        self.reader = self.reader_of(file).map_err(Some);
        self.are_latest = are_latest.map(Vec::into_iter);
    }

    pub fn bytes_read(&self) -> u64 {
        self.reader.as_ref().map_or(0, Reader::bytes_read)
    }

    /// Counts the records that did not pass since the last call.
    pub fn take_dropped(&mut self) -> Totals {
        std::mem::take(&mut self.dropped)
    }

    /// Says what was left out, and gives the number of warnings.
    pub fn finish(&self) -> usize {
        if self.kept_warnings.is_none() && self.warnings > WARNINGS_SHOWN {
            let hidden = self.warnings - WARNINGS_SHOWN;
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
        self.warnings
    }

    pub fn warn(&mut self, warnings: Vec<ReadError>) {
        for warning in warnings {
            self.warnings += 1;
            match &mut self.kept_warnings {
                Some(kept) => kept.push(warning),
                None if self.warnings <= WARNINGS_SHOWN => messages::warn(warning),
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
            let (record, warnings) = match &mut self.reader {
                Ok(reader) => (reader.next(), reader.take_warnings()),
                Err(error) => (error.take().map(Err), Vec::new()),
            };
            self.warn(warnings);
            let expected = self.are_latest.as_mut().filter(|_| !matches!(record, Some(Err(_))));
            let is_latest = match expected.map(Iterator::next) {
                Some(known) if known.is_some() != record.is_some() => {
                    return Some(Err(Failure::InputChanged));
                }
                known => known.flatten().unwrap_or(true),
            };
            match record? {
                Ok(record) if !self.is_listed(&record) => self.left_out += 1,
                Ok(record) if is_latest => return Some(Ok(record)),
                Ok(Record::Deletion(_)) => self.dropped.deleted += 1,
                Ok(Record::Document(_)) => self.dropped.superseded += 1,
                Err(error) if self.skips_bad => {
                    self.dropped.skipped += 1;
                    let what = if error.ends_input { "the rest of a file" } else { "a record" };
                    messages::say(format_args!("skipped {what}: {error}"));
                }
                Err(error) => return Some(Err(Failure::library(error))),
            }
        }
    }
}

//! The inputs that a command names.

use std::path::{Path, PathBuf};

use clap::Args;
use focalis::io::{Format, ReadError, Reader};
use focalis::{Document, Record};

use crate::{Failure, Result, messages};

/// More warnings than this about one input are only counted.
const WARNINGS_SHOWN: usize = 20;

#[derive(Args)]
pub struct Inputs {
    /// Files, perhaps gzipped; - is standard input
    #[arg(value_name = "INPUT", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Reading {
    /// The input format: jsonl, pubmed, jats or text [default: by content]
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,
}

impl Inputs {
    pub fn records(&self) -> Result<impl Iterator<Item = Result<Record>>> {
        self.reading.records(&self.paths)
    }
}

impl Reading {
    /// The records of all the files in turn. A missing file is found before any work is done.
    pub fn records(&self, paths: &[PathBuf]) -> Result<impl Iterator<Item = Result<Record>>> {
        if let Some(missing) = paths.iter().find(|path| !is_standard_input(path) && !path.exists())
        {
            self.open(missing).map_err(Failure::library)?;
        }
        let of_file = |path: &PathBuf| -> Box<dyn Iterator<Item = _>> {
            match self.open(path) {
                Ok(reader) => Box::new(with_warnings(reader, path.clone())),
                Err(error) => Box::new(std::iter::once(Err(error))),
            }
        };
        Ok(paths.iter().flat_map(of_file).map(|record| record.map_err(Failure::library)))
    }

    /// All documents in memory, without the deletions.
    pub fn documents(&self, paths: &[PathBuf]) -> Result<Vec<Document>> {
        let documents = self.records(paths)?.filter_map(|record| match record {
            Ok(Record::Document(document)) => Some(Ok(document)),
            Ok(Record::Deletion(_)) => None,
            Err(failure) => Some(Err(failure)),
        });
        documents.collect()
    }

    fn open(&self, path: &Path) -> std::result::Result<Reader, ReadError> {
        if is_standard_input(path) {
            Reader::new(std::io::stdin(), "stdin", self.from)
        } else {
            Reader::open(path, self.from)
        }
    }
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

fn with_warnings(
    mut reader: Reader,
    path: PathBuf,
) -> impl Iterator<Item = std::result::Result<Record, ReadError>> {
    let (mut warnings, mut records) = (0, 0);
    std::iter::from_fn(move || {
        let record = reader.next();
        for warning in reader.take_warnings() {
            warnings += 1;
            if warnings <= WARNINGS_SHOWN {
                messages::warn(warning);
            }
        }
        match record {
            Some(_) => records += 1,
            None if records == 0 => {
                messages::warn(format_args!("{}: it holds no records", path.display()))
            }
            None if warnings > WARNINGS_SHOWN => {
                messages::warn(format_args!(
                    "{}: {} more warnings",
                    path.display(),
                    warnings - WARNINGS_SHOWN
                ));
            }
            None => {}
        }
        record
    })
}

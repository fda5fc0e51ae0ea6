//! One writer for every output format.

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use focalis_doc::Record;

use crate::{jsonl, view};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// One document a line.
    Jsonl,
    /// For people to read, with ANSI colours. Its layout may change.
    View,
}

impl FromStr for OutputFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_lowercase().as_str() {
            "jsonl" => Ok(Self::Jsonl),
            "view" => Ok(Self::View),
            _ => Err("the formats that can be written are jsonl, view".into()),
        }
    }
}

impl OutputFormat {
    /// The format that a file's ending asks for, if it is one that can be written.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            None | Some("jsonl" | "ndjson") => Some(Self::Jsonl),
            Some(_) => None,
        }
    }
}

/// Writes records as they come.
pub struct Writer<W> {
    output: W,
    format: OutputFormat,
}

impl<W: Write> Writer<W> {
    /// A writer to `output`, which should be buffered.
    pub fn new(output: W, format: OutputFormat) -> Self {
        Self { output, format }
    }

    /// Writes one record.
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        match self.format {
            OutputFormat::Jsonl => jsonl::write(&mut self.output, record),
            OutputFormat::View => view::write(&mut self.output, record),
        }
    }

    /// Passes on what is buffered.
    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// Ends the output and gives it back.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        Ok(self.output)
    }
}

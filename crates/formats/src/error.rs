//! Faults in an input.

use std::fmt::Display;
use std::io;

/// An input that cannot be read, with the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{input}{}: {cause}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct ReadError {
    /// The path, or another name for the input.
    pub input: String,
    /// The line, from 1, counted after decompression.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// Whether the rest of that input is lost with it, and not just one record.
    pub ends_input: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Reading can go on with the next record.
    Record,
    Input,
    /// The input is no document at all, which is no fault in a folder or an archive.
    Foreign,
}

/// A [`ReadError`] that does not know its input's name yet.
#[derive(Debug)]
pub(crate) struct Fault {
    pub line: Option<usize>,
    pub cause: String,
    pub reach: Reach,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into(), reach: Reach::Input }
    }

    pub fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into(), reach: Reach::Input }
    }

    /// A fault that spoils one record only.
    pub fn in_record(line: usize, cause: impl Into<String>) -> Self {
        Self { reach: Reach::Record, ..Self::at(line, cause) }
    }

    pub fn foreign(cause: impl Into<String>) -> Self {
        Self { reach: Reach::Foreign, ..Self::new(cause) }
    }

    /// The warning for a foreign file in a folder or an archive.
    pub fn passed_over(self) -> Self {
        Self::new(format!("passed over: {}", self.cause))
    }

    pub fn in_input(self, input: impl Display) -> ReadError {
        let Self { line, cause, reach } = self;
        ReadError { input: input.to_string(), line, cause, ends_input: reach != Reach::Record }
    }
}

pub(crate) fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file".into(),
        io::ErrorKind::UnexpectedEof => {
            "the file is cut off: its compressed data ends early".into()
        }
        io::ErrorKind::InvalidInput => format!("the compressed data is damaged ({error})"),
        _ => error.to_string(),
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::new(describe(&error))
    }
}

/// The start of a text, to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

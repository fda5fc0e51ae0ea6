//! Faults in an input.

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
}

/// A [`ReadError`] that does not know its input's name yet.
#[derive(Debug)]
pub(crate) struct Fault {
    pub line: Option<usize>,
    pub cause: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub fn in_input(self, input: &str) -> ReadError {
        ReadError { input: input.to_owned(), line: self.line, cause: self.cause }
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

//! What can go wrong with a lexicon or its source.

use std::fmt::Display;
use std::path::Path;

use focalis_formats::{RawFile, ReadError};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A lexicon, terminology or list that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] ReadError);

impl Error {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self(RawFile::fault(&path.display().to_string(), cause.to_string()))
    }
}

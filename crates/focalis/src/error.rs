//! The failures of all stages, as one type.

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, or a failure. Its message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input that cannot be read.
    #[error(transparent)]
    Read(#[from] focalis_formats::ReadError),
    /// A model that cannot be loaded, run or trained.
    #[error(transparent)]
    Model(#[from] focalis_nn::Error),
    /// A lexicon or term list that cannot be read or written.
    #[error(transparent)]
    Lexicon(#[from] focalis_lexicon::Error),
    /// Documents that do not have what the task needs.
    #[error("{0}")]
    Data(String),
    /// Settings that do not go together.
    #[error("{0}")]
    Settings(String),
}

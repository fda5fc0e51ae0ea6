//! What can go wrong with models and their training.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to load, run, train or store a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file that cannot be read or written, or whose content is wrong.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// An encoder that could not be downloaded.
    #[error("the encoder {name:?} is no folder here, and downloading it failed: {cause}")]
    Download {
        /// Its name on the hub.
        name: String,
        /// What the server or the network said.
        cause: String,
    },
    /// A device that cannot be used.
    #[error("the device {device}: {cause}")]
    Device {
        /// The one asked for.
        device: crate::Device,
        /// Why not.
        cause: String,
    },
    /// Weights that do not fit the model's description.
    #[error("{0}")]
    Weights(String),
    /// Settings or data that no model can be trained with.
    #[error("{0}")]
    Training(String),
    /// A tokeniser that refused a word.
    #[error("the tokeniser failed: {0}")]
    Tokeniser(String),
    /// A failed tensor operation.
    #[error(transparent)]
    Tensor(#[from] candle_core::Error),
}

impl Error {
    /// A fault in the file at `path`.
    pub fn file(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.to_string() }
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| Error::file(path, cause))
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    focalis_doc::write_atomically(path, bytes).map_err(|cause| Error::file(path, cause))
}

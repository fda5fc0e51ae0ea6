//! Why a command failed, and its exit status.

use std::io;
use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    WrongCall(String),
    #[error("{target}: cannot write: {cause}")]
    Write { target: String, cause: io::Error },
    #[error("{}: cannot read: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("an input changed between the two readings that --latest needs")]
    InputChanged,
    #[error("{address}: cannot serve: {cause}")]
    Serve { address: String, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Ids { path: PathBuf, cause: String },
    #[error("{}: only one document is annotated, so none can be held out; pass --dev", .0.display())]
    NoDev(PathBuf),
    #[error("cannot start the threads: {0}")]
    Threads(rayon::ThreadPoolBuildError),
    #[error("{} and {}: {cause}", files[0].display(), files[1].display())]
    Mismatch { files: [PathBuf; 2], cause: focalis::Mismatch },
    #[error(transparent)]
    Library(focalis::Error),
}

impl Failure {
    pub fn library(error: impl Into<focalis::Error>) -> Self {
        match error.into() {
            focalis::Error::Settings(cause) => Self::WrongCall(cause),
            error => Self::Library(error),
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::WrongCall(_)) { 2 } else { 1 }
    }
}

//! CoNLL: a token a line with its tag in the last column, and a blank line after each sentence.

mod read;
mod write;

pub(crate) use read::{Documents, begins};
pub(crate) use write::write;

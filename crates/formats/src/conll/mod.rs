//! CoNLL: a token a line with its tag in the last column, and a blank line after each sentence.

mod line;
mod read;
mod write;

pub(crate) use read::{Documents, begins};
pub(crate) use write::write;

/// Begins the comment that holds a document's text as a JSON string, since tokens lose its spacing.
const TEXT_COMMENT: &str = "# doc_text = ";

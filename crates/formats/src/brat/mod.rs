//! brat's stand-off format: a text file, and an `.ann` file with one annotation a line.

mod read;
mod write;

pub(crate) use read::{begins, read, text_name};
pub(crate) use write::Folder;

/// The role under which an event's trigger is one of its arguments.
const TRIGGER: &str = "trigger";
/// The attribute that holds a comment.
const NOTES: &str = "AnnotatorNotes";

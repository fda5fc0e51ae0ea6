//! Streaming readers and writers, one module a format. Inputs are recognised by their content.
//!
//! No reader touches the network or opens an external entity.

mod compose;
mod detect;
mod error;
mod format;
mod jats;
mod jsonl;
mod pubmed;
mod reader;
mod source;
mod text;
mod view;
mod writer;
mod xml;

pub use error::ReadError;
pub use format::Format;
pub use reader::Reader;
pub use view::printable;
pub use writer::{OutputFormat, Writer};

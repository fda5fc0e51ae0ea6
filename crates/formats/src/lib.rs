//! Streaming readers and writers, one module a format. Inputs are recognised by their content.
//!
//! No reader touches the network or opens an external entity.

mod annotations;
mod bioc;
mod brat;
mod compose;
mod conll;
mod error;
mod format;
mod indexing;
mod input;
mod jats;
mod json;
mod knowtator;
mod output;
mod parquet;
mod pubmed;
mod pubtator;
mod share;
mod table;
mod tagged;
mod text;
mod tokenised;
mod xml;

pub use error::ReadError;
pub use format::{Format, OutputFormat, Table};
pub use indexing::read_indexing;
pub use input::{InputFile, RawFile, ReadOptions, Reader, XmlLayout, list_files};
pub use json::record_from_json;
pub use output::{Loss, Writer, printable};
pub use table::{Label, read_labels};
pub use xml::Element;

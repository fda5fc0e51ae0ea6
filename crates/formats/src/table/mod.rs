//! CSV and TSV: a document a row on the way in, and tables of results on the way out.

mod cells;
mod columns;
mod header;
mod labels;
mod read;
mod sheet;
mod write;

pub(crate) use cells::split_row;
pub(crate) use columns::{TextColumns, plain_id};
pub(crate) use header::format_of;
pub use labels::{Label, read_labels};
pub(crate) use read::Rows;
pub(crate) use write::TableWriter;

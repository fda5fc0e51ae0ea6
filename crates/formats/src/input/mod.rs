//! From paths and streams to records: what every format's reader stands on.

mod archive;
mod collection;
mod companions;
mod detect;
mod file;
mod lines;
mod listing;
mod options;
mod raw;
mod reader;
mod source;

use focalis_doc::Record;

use crate::error::Fault;
pub(crate) use lines::Lines;
pub use listing::{InputFile, list_files};
pub use options::ReadOptions;
pub use raw::{RawFile, XmlLayout};
pub use reader::Reader;
pub(crate) use source::Source;

/// What a format implements. A document that has no id of its own gets an empty one.
pub(crate) trait Parser: Send {
    /// After a fault that reaches only its record, the next call goes on with the next record.
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault>;
}

/// The records of a format that is read all at once.
impl Parser for std::vec::IntoIter<Result<Record, Fault>> {
    fn next_record(&mut self, _: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        self.next().transpose()
    }
}

/// Gives a stand-off format the text file of a given name.
pub(crate) type TextFinder<'a> = &'a dyn Fn(&str, &mut Vec<Fault>) -> Result<String, Fault>;

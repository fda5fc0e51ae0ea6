//! Writing rows that a spreadsheet shows as they are.

use std::borrow::Cow;
use std::io::{self, Write};

pub(super) struct Sheet<W: Write>(csv::Writer<W>);

impl<W: Write> Sheet<W> {
    pub fn new(output: W, delimiter: u8) -> Self {
        Self(csv::WriterBuilder::new().delimiter(delimiter).from_writer(output))
    }

    pub fn write(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        let written = cells
            .into_iter()
            .try_for_each(|cell| self.0.write_field(inert(cell.as_ref()).as_bytes()));
        // The kind must survive, so that a closed pipe is known as one.
        written.and_then(|()| self.0.write_record(None::<&[u8]>)).map_err(|error| {
            match error.kind() {
                csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
                _ => error.into(),
            }
        })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Puts an apostrophe before a cell that a spreadsheet would run as a formula.
fn inert(cell: &str) -> Cow<'_, str> {
    let digits = cell.strip_prefix('-').unwrap_or("x");
    let is_negative_number =
        digits.parse::<f64>().is_ok() && digits.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || cell.starts_with(['\t', '\r']);
    if is_formula && !is_negative_number { format!("'{cell}").into() } else { cell.into() }
}

/// Undoes [`inert`].
pub(super) fn restored(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| inert(rest) != *rest).unwrap_or(cell)
}

//! Files that hold no documents, such as terminologies: unpacked and decoded as any input is.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::archive::{Archive, Kind, is_hidden};
use super::source::{Stream, peek};
use super::{Lines, Source};
use crate::ReadError;
use crate::error::Fault;
use crate::table::split_row;
use crate::xml::{Element, Layout, Names, XmlParser};

/// One opened file.
pub struct RawFile {
    /// What messages call it.
    pub name: String,
    /// Its first 64 KB.
    pub head: String,
    /// Whether it was found in a folder or an archive, and not named itself.
    pub is_member: bool,
    source: Source,
}

/// The cause of a fault, to which the reader adds file and line.
type Outcome = Result<(), String>;

impl RawFile {
    /// Opens a file, or each file of a folder or an archive.
    pub fn each(
        path: &Path,
        mut visit: impl FnMut(Self) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let fault =
            |path: &Path, error: std::io::Error| Fault::from(error).in_input(path.display());
        let open = |path: &Path| -> Result<Stream, ReadError> {
            Ok(Box::new(File::open(path).map_err(|error| fault(path, error))?))
        };
        if path.is_dir() {
            let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(|e| e.depth() == 0 || !is_hidden(e.file_name())) {
                let entry = entry.map_err(|error| fault(path, error.into()))?;
                if entry.file_type().is_file() {
                    visit(Self::open(open(entry.path())?, entry.path(), true)?)?;
                }
            }
            return Ok(());
        }
        let (head, stream) = peek(open(path)?).map_err(|error| fault(path, error))?;
        let archive = match Kind::of(&head) {
            None => return visit(Self::open(stream, path, false)?),
            Some(kind) if path.is_file() => Archive::on_disk(kind, path),
            Some(kind) => Archive::from_stream(kind, stream).map_err(|e| fault(path, e))?,
        };
        Arc::new(archive).members().try_for_each(|member| {
            let (name, stream) = member.map_err(|error| fault(path, error))?;
            visit(Self::open(stream, &path.join(name), true)?)
        })
    }

    fn open(stream: Stream, path: &Path, is_member: bool) -> Result<Self, ReadError> {
        let name = path.display().to_string();
        let (source, head) = Source::open(stream).map_err(|fault| fault.in_input(&name))?;
        Ok(Self { name, head: String::from_utf8_lossy(&head).into(), is_member, source })
    }

    /// A fault of the whole file.
    pub fn fault(name: &str, cause: impl Into<String>) -> ReadError {
        Fault::new(cause).in_input(name)
    }

    /// Gives each line that is not blank to `take` with its number, and returns the warnings.
    pub fn lines(
        self,
        mut take: impl FnMut(usize, &str) -> Outcome,
    ) -> Result<Vec<ReadError>, ReadError> {
        let (mut lines, mut warnings) = (Lines::new(self.source, &self.head), Vec::new());
        let named = |fault: Fault| fault.in_input(&self.name);
        while let Some(line) = lines.next_filled(&mut warnings).map_err(named)? {
            take(lines.number(), &line).map_err(|cause| named(Fault::at(lines.number(), cause)))?;
        }
        Ok(warnings.into_iter().map(named).collect())
    }

    /// Reads a table. `header` says what it makes of a row's cells, if they are the header, and
    /// `take` gets that with each later row and its line. It returns the warnings.
    pub(crate) fn rows<H>(
        self,
        header: impl Fn(&[String]) -> Option<H>,
        mut take: impl FnMut(&H, usize, Vec<String>) -> Outcome,
    ) -> Result<Vec<ReadError>, ReadError> {
        let (mut lines, mut warnings) = (Lines::new(self.source, &self.head), Vec::new());
        let (named, mut layout) = (|fault: Fault| fault.in_input(&self.name), None);
        while let Some(line) = lines.next_filled(&mut warnings).map_err(named)? {
            let Some((delimiter, header)) = &layout else {
                layout = ['\t', ',', ';'].into_iter().find_map(|delimiter| {
                    let cells = split_row(&line, delimiter, || Ok(None)).ok()?.ok()?;
                    Some((delimiter, header(&cells)?))
                });
                continue;
            };
            let number = lines.number();
            let cells =
                split_row(&line, *delimiter, || lines.next(&mut warnings)).map_err(named)?;
            let taken = cells.map_err(String::from).and_then(|cells| take(header, number, cells));
            taken.map_err(|cause| named(Fault::at(number, cause)))?;
        }
        Ok(warnings.into_iter().map(named).collect())
    }

    /// Gives each record of an XML file to `take`, and returns the warnings.
    pub fn elements(
        self,
        layout: &'static XmlLayout,
        mut take: impl FnMut(&Element) -> Outcome,
    ) -> Result<Vec<ReadError>, ReadError> {
        let (mut parser, mut warnings) = (XmlParser::new(self.source, &layout.0), Vec::new());
        let named = |fault: Fault| fault.in_input(&self.name);
        while let Some(element) = parser.next_element(&mut warnings).map_err(named)? {
            take(&element).map_err(|cause| named(Fault::at(element.line, cause)))?;
        }
        Ok(warnings.into_iter().map(named).collect())
    }
}

/// The elements that hold an XML format's records, those records, and the parts of no use.
pub struct XmlLayout(Layout);

impl XmlLayout {
    /// The layout of the format that messages call `name`.
    pub const fn new(name: &'static str, [sets, records, unread]: [Names; 3]) -> Self {
        Self(Layout { name, sets, records, unread, ..Layout::NONE })
    }
}

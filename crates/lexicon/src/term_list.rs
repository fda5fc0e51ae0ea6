//! Term lists: TSV or CSV with a header, or one term a line.

use std::io::Read;
use std::path::Path;

use csv::{ReaderBuilder, StringRecord};
use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::error::{Error, Result};

/// The type of a concept whose row gives none.
const DEFAULT_TYPE: &str = "Term";
/// A title or a comment may stand above the header.
const HEADER_WITHIN_LINES: usize = 10;
const DELIMITERS: [u8; 3] = *b"\t,;";
const EXPECTED: &str = "a term list has the columns id and name, or one term a line";

/// One row, with white space made single spaces.
#[derive(Default)]
pub struct Row {
    pub id: String,
    pub name: String,
    pub kind: String,
    pub synonyms: Vec<String>,
}

type Outcome = std::result::Result<(), String>;

/// Gives each row to `add`, and puts file and line on whatever that refuses.
pub fn read(path: &Path, bytes: Vec<u8>, mut add: impl FnMut(Row) -> Outcome) -> Result<()> {
    let text = decode(bytes).map_err(|cause| Error::new(path, cause))?;
    let mut rows = 0;
    let mut take = |line: u64, row: std::result::Result<Row, String>| {
        rows += 1;
        row.and_then(&mut add).map_err(|cause| Error::new(path, cause).at_line(line))
    };
    match Table::find(&text) {
        Some(table) => table.read(&text, &mut take)?,
        None => {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let marks: &[char] = if name.contains(".csv") { &['\t', ',', ';'] } else { &['\t'] };
            for (line, term) in (1..).zip(text.lines()).filter(|(_, term)| !term.trim().is_empty())
            {
                take(line, bare_term(term.trim(), marks))?;
            }
        }
    }
    if rows == 0 { Err(Error::new(path, format!("it has no terms; {EXPECTED}"))) } else { Ok(()) }
}

fn decode(mut bytes: Vec<u8>) -> std::result::Result<String, String> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        let unpacked = flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes);
        unpacked.map_err(|cause| format!("the gzip data is damaged or cut off ({cause})"))?;
    }
    // A byte order mark overrules this guess.
    let guess = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, encoding, is_malformed) = guess.decode(&bytes);
    if is_malformed {
        return Err(format!("it is not valid {}", encoding.name()));
    }
    let is_other_format = ["<", "{", "[{", "format-version:", "[Term]"];
    if text.contains('\0')
        || is_other_format.iter().any(|start| text.trim_start().starts_with(start))
    {
        return Err(format!("it is in an unknown format; {EXPECTED}"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn tidy(cell: &str) -> String {
    cell.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn bare_term(line: &str, delimiters: &[char]) -> std::result::Result<Row, String> {
    let quoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let quoted = quoted.filter(|term| !term.contains('"'));
    if quoted.is_none() && line.contains(delimiters) {
        return Err(format!("it has several columns, but none headed \"name\"; {EXPECTED}"));
    }
    Ok(Row { name: tidy(quoted.unwrap_or(line)), kind: DEFAULT_TYPE.into(), ..Row::default() })
}

/// The layout of a list that has a header.
struct Table {
    delimiter: u8,
    header_line: usize,
    header: Vec<String>,
}

impl Table {
    fn find(text: &str) -> Option<Self> {
        let lines = text.lines().take(HEADER_WITHIN_LINES).enumerate();
        let mut candidates = lines.flat_map(|(header_line, line)| {
            DELIMITERS.map(|delimiter| {
                let cells = line.split(char::from(delimiter));
                let header = cells.map(|cell| cell.trim().trim_matches('"').to_lowercase());
                Self { delimiter, header_line, header: header.collect() }
            })
        });
        candidates.find(|table| {
            table.column("name").is_some() && (table.header.len() > 1 || table.header_line == 0)
        })
    }

    fn column(&self, name: &str) -> Option<usize> {
        let others: &[&str] = match name {
            "id" => &["identifier", "concept_id", "concept id", "curie", "code"],
            "synonyms" => &["synonym", "aliases"],
            _ => &[],
        };
        [&[name], others]
            .concat()
            .iter()
            .find_map(|name| self.header.iter().position(|cell| cell == name))
    }

    fn read(
        &self,
        text: &str,
        take: &mut impl FnMut(u64, std::result::Result<Row, String>) -> Result<()>,
    ) -> Result<()> {
        let known = ["name", "type", "synonyms"].into_iter().filter_map(|name| self.column(name));
        if self.column("id").is_none()
            && known.count() < self.header.iter().filter(|cell| !cell.is_empty()).count()
        {
            let cause = format!("none of the columns {:?} is headed \"id\"", self.header);
            return take(self.header_line as u64 + 1, Err(cause));
        }
        // Line by line, so that a stray quote cannot swallow the rows after it.
        let lines = (1..).zip(text.lines()).skip(self.header_line + 1);
        for (number, line) in lines {
            let cells = self.cells(line);
            if !cells.as_ref().is_ok_and(|cells| cells.iter().all(|cell| cell.trim().is_empty())) {
                take(number, cells.and_then(|cells| self.row(&cells)))?;
            }
        }
        Ok(())
    }

    fn cells(&self, line: &str) -> std::result::Result<StringRecord, String> {
        if !line.contains('"') {
            return Ok(line.split(char::from(self.delimiter)).collect());
        }
        let opens_cell = line.split(char::from(self.delimiter)).any(|cell| cell.starts_with('"'));
        if opens_cell && line.matches('"').count() % 2 == 1 {
            return Err("a quoted cell does not end on its line".into());
        }
        let mut reader = ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .from_reader(line.as_bytes());
        reader.records().next().unwrap_or(Ok(StringRecord::new())).map_err(|e| e.to_string())
    }

    fn row(&self, cells: &StringRecord) -> std::result::Result<Row, String> {
        let (found, columns) = (cells.len(), self.header.len());
        if cells.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
            return Err(format!("the row has {found} cells, and the header only {columns}"));
        }
        let cell = |name| self.column(name).and_then(|column| cells.get(column)).unwrap_or("");
        let (name, kind) = (tidy(cell("name")), tidy(cell("type")));
        if name.is_empty() {
            return Err("the row has no name".into());
        }
        let kind = if kind.is_empty() { DEFAULT_TYPE.into() } else { kind };
        let synonyms = cell("synonyms").split('|').map(tidy).collect();
        Ok(Row { id: tidy(cell("id")), name, kind, synonyms })
    }
}

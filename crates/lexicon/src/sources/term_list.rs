//! Term lists: TSV or CSV with a header, or one term a line.

use csv::{ReaderBuilder, StringRecord};
use focalis_formats::RawFile;

use super::{Outcome, Read, file_name};
use crate::build::terms::{Role, Terms, tidy};

/// A title or a comment may stand above the header.
const HEADER_WITHIN_LINES: usize = 10;
const DELIMITERS: [u8; 3] = *b"\t,;";
const EXPECTED: &str = "a term list has the columns id and name, or one term a line";
/// Each column's headings.
const COLUMNS: [&[&str]; 7] = [
    &["id", "identifier", "concept_id", "concept id", "curie", "code"],
    &["name"],
    &["type"],
    &["synonyms", "synonym", "aliases"],
    &["link_only"],
    &["parents"],
    &["xrefs"],
];

/// The cells of those columns.
type Row<'a> = [&'a str; COLUMNS.len()];

pub fn read(file: RawFile, terms: &mut Terms) -> Read {
    let (name, known, mut table) = (file.name.clone(), terms.names.len(), None);
    let header = Table::find(&file.head);
    let marks: &[char] =
        if file_name(&name).contains(".csv") { &['\t', ',', ';'] } else { &['\t'] };
    // Line by line, so that a stray quote cannot swallow the rows after it.
    let warnings = file.lines(|_, line| match (&header, table) {
        (None, _) => add(["", bare_term(line.trim(), marks)?, "", "", "", "", ""], terms),
        (_, Some(table)) => Table::add(table, line, terms),
        (Some(header), None) => {
            table = Some(header).filter(|header| line.trim() == header.line);
            table.map_or(Ok(()), Table::check)
        }
    })?;
    match terms.names.len() == known {
        true => Err(RawFile::fault(&name, format!("it has no terms; {EXPECTED}"))),
        false => Ok(warnings),
    }
}

fn parts(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('|').filter(|part| !part.is_empty())
}

fn add(
    [id, name, kind, synonyms, link_only, parents, references]: Row,
    terms: &mut Terms,
) -> Outcome {
    let is_named = |cell: &&str| cell.contains(char::is_alphanumeric);
    let only_adds = !id.trim().is_empty() && [synonyms, link_only].iter().any(is_named);
    if name.trim().is_empty() && !only_adds {
        return Err("the row has no name".into());
    }
    if ![name, synonyms, link_only].iter().any(is_named) {
        return Err(format!("the name {:?} has no letter or digit to match", tidy(name)));
    }
    let node = terms.node(id);
    let kind = Some(kind.trim()).filter(|kind| !kind.is_empty());
    let kind = kind.map(|kind| terms.set_kind(node, kind)).transpose()?;
    terms.add_typed_name(node, name, Role::Preferred, kind);
    if parts(link_only).any(|other| other == name)
        && let Some(added) = terms.names.last_mut()
    {
        added.role = Role::LinkOnly;
    }
    for (cell, role) in [(synonyms, Role::Synonym), (link_only, Role::LinkOnly)] {
        parts(cell).for_each(|name| terms.add_typed_name(node, name, role, kind));
    }
    parts(parents).for_each(|parent| terms.add_parent(node, parent));
    parts(references).for_each(|reference| terms.add_reference(node, reference));
    Ok(())
}

fn bare_term<'a>(line: &'a str, delimiters: &[char]) -> Result<&'a str, String> {
    let quoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let quoted = quoted.filter(|term| !term.contains('"'));
    if quoted.is_none() && line.contains(delimiters) {
        return Err(format!("it has several columns, but none headed \"name\"; {EXPECTED}"));
    }
    Ok(quoted.unwrap_or(line))
}

/// The layout of a list that has a header.
struct Table {
    delimiter: u8,
    line: String,
    header: Vec<String>,
    columns: [Option<usize>; COLUMNS.len()],
}

impl Table {
    fn find(head: &str) -> Option<Self> {
        let lines = head.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        lines.take(HEADER_WITHIN_LINES).enumerate().find_map(|(number, line)| {
            let mut tables = DELIMITERS.into_iter().map(|delimiter| Self::new(line, delimiter));
            tables
                .find(|table| table.columns[1].is_some() && (table.header.len() > 1 || number == 0))
        })
    }

    fn new(line: &str, delimiter: u8) -> Self {
        let cells = line.split(char::from(delimiter));
        let header: Vec<_> =
            cells.map(|cell| cell.trim().trim_matches('"').to_lowercase()).collect();
        let column = |name: &&str| header.iter().position(|cell| cell == name);
        let columns = COLUMNS.map(|names| names.iter().find_map(column));
        Self { delimiter, line: line.trim().into(), header, columns }
    }

    /// Without ids, an unknown column is probably meant to hold them.
    fn check(&self) -> Outcome {
        let headed = self.header.iter().filter(|cell| !cell.is_empty()).count();
        match self.columns[0].is_none() && self.columns.iter().flatten().count() < headed {
            true => Err(format!("none of the columns {:?} is headed \"id\"", self.header)),
            false => Ok(()),
        }
    }

    fn add(&self, line: &str, terms: &mut Terms) -> Outcome {
        let (cells, columns) = (self.cells(line)?, self.header.len());
        let is_filled = |cell: &str| !cell.trim().is_empty();
        if cells.iter().skip(columns).any(is_filled) {
            return Err(format!(
                "the row has {} cells, and the header only {columns}",
                cells.len()
            ));
        }
        let row = self.columns.map(|column| column.and_then(|at| cells.get(at)).unwrap_or(""));
        if cells.iter().any(is_filled) { add(row, terms) } else { Ok(()) }
    }

    fn cells(&self, line: &str) -> Result<StringRecord, String> {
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
}

//! A table's rows as documents.

use std::collections::HashSet;

use focalis_doc::Record;

use super::cells::split_row;
use super::columns::{TextColumns, meta_keys};
use super::header::Header;
use crate::error::{Fault, excerpt};
use crate::input::{Lines, Parser};
use crate::{Format, ReadOptions};

pub(crate) struct Rows {
    lines: Lines,
    header: Header,
    text: TextColumns,
    id: Option<usize>,
    /// For each column its key in `meta`, unless it is text or the column `id`.
    keys: Vec<Option<String>>,
}

impl Rows {
    pub fn open(
        mut lines: Lines,
        head: &str,
        format: Format,
        options: &ReadOptions,
        warnings: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let (head, delimiters) = (crate::text::with_line_feeds(head), Header::delimiters(format));
        let header = Header::named(&head, delimiters, options)
            .or_else(|| Header::unnamed(&head, delimiters));
        let header = header.ok_or_else(|| Fault::at(1, "no row can be the table's header"))?;
        for _ in 0..=header.rows_above {
            next_row(&mut lines, header.delimiter, warnings)?;
        }
        let fault = |cause: String| Fault::at(lines.number(), cause);
        let guessed = header.prose_column().filter(|_| options.text_columns.is_empty());
        let text = match (TextColumns::find(&header.names, options), guessed) {
            (Ok(text), _) => text,
            (Err(cause), None) => return Err(fault(cause)),
            (Err(_), Some(at)) => {
                let name = &header.names[at];
                warnings.push(fault(format!(
                    "taking the column {name:?} as the text; --text-column names another"
                )));
                TextColumns::only(at)
            }
        };
        if text.is_title_alone() && options.text_columns.is_empty() {
            let is_pubmed = ["PMID", "Citation"]
                .iter()
                .all(|name| header.names.iter().any(|own| own.eq_ignore_ascii_case(name)));
            warnings.push(fault(match is_pubmed {
                true => "PubMed's CSV has no abstracts, so only titles are read; save in the format \"PubMed\"".into(),
                false => "the table has no abstracts, so only titles are read; --text-column names other columns".into(),
            }));
        }
        let id = header.id_column(options).map_err(fault)?;
        let keys = unique(meta_keys(&header.names)).into_iter().enumerate().map(|(at, key)| {
            let is_used = text.positions().any(|used| used == at)
                || (id == Some(at) && key.eq_ignore_ascii_case("id"));
            (!is_used).then_some(key)
        });
        Ok(Self { keys: keys.collect(), lines, header, text, id })
    }

    /// A row with only some words in its first cell, which is no text column: a subheading or a total.
    fn is_remark(&self, cells: &[String]) -> bool {
        let is_alone = cells[1..].iter().all(|cell| cell.trim().is_empty());
        is_alone && cells[0].trim().contains(' ') && self.text.positions().all(|at| at > 0)
    }

    fn check_width(
        &self,
        line: usize,
        cells: &[String],
        warnings: &mut Vec<Fault>,
    ) -> Result<(), Fault> {
        let (found, needed) = (cells.len(), self.keys.len());
        let cause = format!("the row has {found} cells, and the header {needed}");
        if cells.iter().skip(needed).any(|cell| !cell.trim().is_empty()) {
            let delimiter = self.header.delimiter;
            return Err(Fault::in_record(
                line,
                format!("{cause}; a cell that holds {delimiter:?} needs quotes"),
            ));
        }
        if found
            < self.header.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
        {
            let hint = if self.lines.is_whole() { "" } else { "; the file may be cut off" };
            warnings.push(Fault::at(line, cause + hint));
        }
        Ok(())
    }
}

/// Gives a number to each name that is empty or taken.
fn unique(names: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let numbered = (1..).zip(names).map(|(number, name)| match seen.insert(name.clone()) {
        _ if name.is_empty() => format!("({number})"),
        true => name,
        false => format!("{name} ({number})"),
    });
    numbered.collect()
}

/// The next row, with the line on which it begins.
fn next_row(
    lines: &mut Lines,
    delimiter: char,
    warnings: &mut Vec<Fault>,
) -> Result<Option<(usize, Vec<String>)>, Fault> {
    lines.begin_record();
    let Some(first) = lines.next(warnings)? else { return Ok(None) };
    let line = lines.number();
    let cells = split_row(&first, delimiter, || lines.next(warnings))?;
    Ok(Some((line, cells.map_err(|cause| Fault::at(line, cause))?)))
}

impl Parser for Rows {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        // Tables that were joined end to end repeat their header.
        let is_empty = |cells: &[String]| {
            cells.iter().all(|cell| cell.trim().is_empty())
                || cells.iter().map(|cell| cell.trim()).eq(&self.header.names)
        };
        let (line, mut cells) = loop {
            match next_row(&mut self.lines, self.header.delimiter, warnings)? {
                Some((_, cells)) if is_empty(&cells) => {}
                Some((line, cells)) if self.is_remark(&cells) => {
                    let cause =
                        format!("a remark between the rows is passed over: {}", excerpt(&cells[0]));
                    warnings.push(Fault::at(line, cause));
                }
                Some(row) => break row,
                None => return Ok(None),
            }
        };
        self.check_width(line, &cells, warnings)?;
        let holds_row = |cell: &String| cell.lines().skip(1).any(|line| line.contains('\t'));
        if self.header.delimiter == '\t' && cells.iter().any(holds_row) {
            let cause = "a quoted cell holds lines with tabs; if its quote is a stray one, they are rows that it swallowed";
            warnings.push(Fault::at(line, cause));
        }
        if self.header.is_padded {
            cells.iter_mut().for_each(|cell| *cell = cell.trim().to_owned());
        }
        cells.resize(self.keys.len(), String::new());
        let mut document = self.text.compose(&cells);
        if document.text.is_empty() {
            warnings.push(Fault::at(line, "the row has no text"));
        }
        document.id = self.id.map(|at| cells[at].trim().to_owned()).unwrap_or_default();
        for ((key, name), cell) in self.keys.iter().zip(&self.header.names).zip(cells) {
            let Some(key) = key.as_ref().filter(|_| !name.is_empty() || !cell.is_empty()) else {
                continue;
            };
            let year =
                cell.trim().trim_end_matches(".0").parse::<u32>().ok().filter(|_| key == "year");
            document.meta.insert(key.clone(), year.map_or_else(|| cell.into(), Into::into));
        }
        Ok(Some(Record::Document(document)))
    }
}

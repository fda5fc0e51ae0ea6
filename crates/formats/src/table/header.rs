//! Finding a table's delimiter and header in its first rows.

use std::collections::HashSet;

use super::cells::split_row;
use super::columns::{TextColumns, id_candidates};
use crate::{Format, ReadOptions};

/// Exports put the search, or a title, above the header.
const HEADER_WITHIN_ROWS: usize = 30;
const SAMPLED_ROWS: usize = 200;
const DELIMITERS: [char; 3] = [',', '\t', ';'];
/// With this many words a cell is prose, and no name of a column.
const PROSE_WORDS: usize = 5;

pub(super) struct Header {
    pub delimiter: char,
    /// The rows above it, blank ones too.
    pub rows_above: usize,
    pub names: Vec<String>,
    /// Whether its cells have spaces around them, which are then no part of any cell.
    pub is_padded: bool,
    /// The first rows below it.
    sample: Vec<Vec<String>>,
}

fn is_blank(row: &[String]) -> bool {
    row.iter().all(|cell| cell.trim().is_empty())
}

/// Each of the first rows as a header.
fn candidates(head: &str, delimiter: char) -> impl Iterator<Item = Header> + use<> {
    let (mut lines, mut rows) = (head.lines(), Vec::new());
    while rows.len() < SAMPLED_ROWS
        && let Some(line) = lines.next()
        && let Ok(Ok(row)) = split_row(line, delimiter, || Ok(lines.next().map(str::to_owned)))
    {
        rows.push(row);
    }
    (0..rows.len().min(HEADER_WITHIN_ROWS)).map(move |rows_above| Header {
        delimiter,
        rows_above,
        names: rows[rows_above].iter().map(|name| name.trim().to_owned()).collect(),
        is_padded: rows[rows_above].iter().any(|name| name.trim() != name),
        sample: rows[rows_above + 1..]
            .iter()
            .filter(|row| !is_blank(row))
            .take(SAMPLED_ROWS)
            .cloned()
            .collect(),
    })
}

impl Header {
    /// The widest row that names a text column, and the first among equals.
    pub fn named(head: &str, delimiters: &[char], options: &ReadOptions) -> Option<Self> {
        let all = delimiters.iter().flat_map(|&delimiter| candidates(head, delimiter));
        let naming = all.filter(|header| TextColumns::find(&header.names, options).is_ok());
        naming.min_by_key(|header| {
            (header.width() < 2, header.is_ragged(), header.rows_above, usize::MAX - header.width())
        })
    }

    /// The first full row, for a table whose columns have no known name.
    pub fn unnamed(head: &str, delimiters: &[char]) -> Option<Self> {
        let all = delimiters.iter().flat_map(|&delimiter| candidates(head, delimiter));
        let filled = all.filter(|header| header.width() > 0);
        filled.min_by_key(|h| {
            (
                h.is_ragged(),
                h.width() < 2 || h.sample.is_empty(),
                h.rows_above,
                usize::MAX - h.width(),
            )
        })
    }

    pub fn delimiters(format: Format) -> &'static [char] {
        if format == Format::Tsv { &['\t', ',', ';'] } else { &DELIMITERS }
    }

    fn width(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }

    /// Whether most of the rows below it have another number of cells.
    fn is_ragged(&self) -> bool {
        2 * self.sample.iter().filter(|row| row.len() != self.names.len()).count()
            > self.sample.len()
    }

    fn column(&self, at: usize) -> impl Iterator<Item = &str> {
        self.sample.iter().filter_map(move |row| row.get(at)).map(|cell| cell.trim())
    }

    /// The first likely column that is filled and has no value twice, or else the likeliest.
    pub fn id_column(&self, options: &ReadOptions) -> Result<Option<usize>, String> {
        let candidates = id_candidates(&self.names, options)?;
        let is_key = |&at: &usize| {
            let mut seen = HashSet::new();
            self.column(at).all(|cell| !cell.is_empty() && seen.insert(cell))
        };
        let is_informative = |&at: &usize| self.column(at).any(|cell| !matches!(cell, "" | "0"));
        let likeliest = || {
            candidates.iter().copied().find(|at| options.id_column.is_some() || is_informative(at))
        };
        Ok(candidates.iter().copied().find(is_key).or_else(likeliest))
    }

    /// The one column of prose, if there is just one and the header is none of its rows.
    pub fn prose_column(&self) -> Option<usize> {
        let words = |cell: &str| cell.split_whitespace().count();
        let is_prose = |&at: &usize| {
            self.column(at).map(words).sum::<usize>() >= PROSE_WORDS * self.sample.len().max(1)
        };
        let prose: Vec<usize> = (0..self.names.len()).filter(is_prose).collect();
        let is_name = |&at: &usize| {
            words(&self.names[at]) < PROSE_WORDS - 1 && !self.names[at].ends_with('.')
        };
        prose.first().copied().filter(|at| prose.len() == 1 && is_name(at))
    }
}

/// Whether `head` begins a table, judging by its content alone unless its ending says so too.
pub(crate) fn format_of(head: &str, ending: &str, options: &ReadOptions) -> Option<Format> {
    let is_expected = matches!(ending, "csv" | "tsv") || !options.text_columns.is_empty();
    let header = Header::named(head, &DELIMITERS, options)?;
    let is_name = |name: &String| name.split_whitespace().count() < 2 * PROSE_WORDS;
    let is_table = header.width() > 1
        && !header.is_ragged()
        && (!header.sample.is_empty() || (header.rows_above == 0 && head.lines().nth(1).is_some()))
        && header.names.iter().all(is_name);
    (is_table || is_expected).then_some(if header.delimiter == '\t' {
        Format::Tsv
    } else {
        Format::Csv
    })
}

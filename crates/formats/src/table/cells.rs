//! Splitting a row into cells.
//!
//! The `csv` crate never fails on a stray quote: it drops it, or swallows the rows that follow.

use crate::error::Fault;

/// The cells of the row that begins with `first`. A quoted cell may go on in `next_line`.
///
/// A quote that closes before the end of its cell shows that the cell was not quoted at all.
pub(crate) fn split_row(
    first: &str,
    delimiter: char,
    mut next_line: impl FnMut() -> Result<Option<String>, Fault>,
) -> Result<Result<Vec<String>, &'static str>, Fault> {
    let (mut line, mut at, mut cells) = (first.to_owned(), 0, Vec::new());
    loop {
        let mut quoted = None;
        if let Some(inside) = line[at..].trim_start_matches(' ').strip_prefix('"') {
            let (mut from, mut cell, mut is_first_line) =
                (line.len() - inside.len(), String::new(), true);
            let end = loop {
                if let Some(length) = unquote(&line[from..], &mut cell) {
                    break line.len() - line[from + length..].trim_start_matches(' ').len();
                }
                let Some(next) = next_line()? else {
                    return Ok(Err("a quote opens in this row and never closes"));
                };
                cell.push('\n');
                (line, from, is_first_line) = (next, 0, false);
            };
            match line[end..].chars().next() {
                Some(next) if next != delimiter && is_first_line => {}
                Some(next) if next != delimiter => {
                    return Ok(Err("a quote opens in this row and closes inside a later one"));
                }
                _ => quoted = Some((cell, end)),
            }
        }
        let (cell, end) = quoted.unwrap_or_else(|| {
            let end = line[at..].find(delimiter).map_or(line.len(), |length| at + length);
            (line[at..end].to_owned(), end)
        });
        cells.push(cell);
        if end == line.len() {
            return Ok(Ok(cells));
        }
        at = end + delimiter.len_utf8();
    }
}

/// Copies quoted text to `cell`, and returns the bytes up to and with its closing quote, if any.
fn unquote(text: &str, cell: &mut String) -> Option<usize> {
    let mut rest = text;
    while let Some((part, after)) = rest.split_once('"') {
        cell.push_str(part);
        let Some(after) = after.strip_prefix('"') else { return Some(text.len() - after.len()) };
        cell.push('"');
        rest = after;
    }
    cell.push_str(rest);
    None
}

//! An entity table whose `focus` column a curator has corrected.

use std::path::Path;

use crate::{RawFile, ReadError};

const EXPECTED: &str = "an entity table has the columns id, concept or name, and focus";

/// One row of the table.
#[derive(Clone, Debug)]
pub struct Label {
    /// Its line in the file.
    pub line: usize,
    /// The document's id.
    pub id: String,
    /// The entity's concept, if it has one.
    pub concept: String,
    /// The entity's name, which tells it where it has none.
    pub name: String,
    /// The curator's verdict.
    pub focus: bool,
}

fn verdict(cell: &str) -> Result<Option<bool>, String> {
    match cell.to_lowercase().as_str() {
        "" => Ok(None),
        "true" | "yes" | "y" | "1" | "focus" => Ok(Some(true)),
        "false" | "no" | "n" | "0" | "background" => Ok(Some(false)),
        _ => Err(format!("focus is {cell:?}; write true or false, or leave it empty")),
    }
}

/// Its width, and where the id, concept, name and focus stand.
fn header(cells: &[String]) -> Option<(usize, [Option<usize>; 4])> {
    let find = |name| cells.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
    let columns @ [id, concept, name, focus] = ["id", "concept", "name", "focus"].map(find);
    id.and(concept.or(name)).and(focus).map(|_| (cells.len(), columns))
}

/// The rows that have a verdict, and the reader's warnings.
pub fn read_labels(path: &Path) -> Result<(Vec<Label>, Vec<ReadError>), ReadError> {
    let (mut labels, mut warnings) = (Vec::new(), Vec::new());
    RawFile::each(path, |file| {
        warnings.extend(file.rows(header, |&(width, columns), line, cells| {
            if cells.len() < width || cells[width..].iter().any(|cell| !cell.is_empty()) {
                return Err(format!("the row has {} cells, and the header {width}", cells.len()));
            }
            let [id, concept, name, focus] = columns
                .map(|at| at.map_or("", |at| super::sheet::restored(cells[at].trim())).to_owned());
            labels.extend(verdict(&focus)?.map(|focus| Label { line, id, concept, name, focus }));
            Ok(())
        })?);
        Ok(())
    })?;
    match labels.is_empty() {
        true => Err(RawFile::fault(
            &path.display().to_string(),
            format!("no row has a label; {EXPECTED}"),
        )),
        false => Ok((labels, warnings)),
    }
}

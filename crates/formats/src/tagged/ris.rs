use focalis_doc::{Document, Record, SectionKind};

use super::{Fields, push_abstract};
use crate::compose::{Composer, set_meta, set_year};
use crate::error::{Fault, excerpt};
use crate::input::{Lines, Parser};

/// The standard has two spaces after a tag, and some tools write one.
const WIDTHS: [usize; 2] = [4, 3];

/// A tag has two characters, so "HIV - positive" continues an abstract.
fn field(line: &str, width: usize) -> Option<(&str, &str)> {
    super::field(line, width).filter(|(tag, _)| tag.len() == 2 || *tag == "PMID")
}

/// The tag of a line, in whichever width it has.
fn tag(line: &str) -> Option<(&str, usize)> {
    WIDTHS.into_iter().find_map(|width| Some((field(line, width)?.0, width)))
}

/// Databases put a few lines about the search above the first record.
pub(crate) fn begins_ris(head: &str) -> bool {
    matches!(head.lines().take(20).find_map(tag), Some(("TY", _)))
}

pub(crate) struct Ris(pub Lines);

impl Parser for Ris {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        // Numbers and links between the records belong to none of them.
        let width = loop {
            let Some(line) = self.0.next_filled(warnings)? else { return Ok(None) };
            match tag(&line) {
                Some(("TY" | "TI" | "T1", width)) => {
                    self.0.put_back(line);
                    break width;
                }
                Some(("ER", _)) | None => {}
                Some(_) => {
                    let cause =
                        format!("a field outside any record is passed over: {}", excerpt(&line));
                    warnings.push(Fault::at(self.0.number(), cause));
                }
            }
        };
        let (number, mut count, mut end) = (self.0.number(), 0, None);
        let lines = self.0.until(warnings, |line| {
            count += 1;
            end = ["ER", "TY"]
                .into_iter()
                .find(|&end| count > 1 && tag(line).is_some_and(|(own, _)| own == end));
            end.is_some()
        })?;
        match end {
            None => {
                return Err(Fault::at(number, "the file is cut off: this record has no ER line"));
            }
            Some("TY") => warnings.push(Fault::at(number, "this record has no ER line")),
            Some(_) => {}
        }
        let lines = lines.iter().map(|(_, line)| &**line);
        let fields =
            Fields::new(lines, |line| field(line, WIDTHS[0]).or_else(|| field(line, width)));
        Ok(Some(Record::Document(convert(fields))))
    }
}

fn convert(mut fields: Fields) -> Document {
    let mut composer = Composer::default();
    composer.push(
        SectionKind::Title,
        None,
        &fields.take_any(&["TI", "T1", "CT", "BT"]).unwrap_or_default(),
    );
    push_abstract(&mut composer, &fields.take_any(&["AB", "N2"]).unwrap_or_default());
    let mut document = composer.finish();
    let doi = fields.take_any(&["DO"]);
    document.id =
        fields.take_any(&["PMID", "PM", "AN", "ID"]).or_else(|| doi.clone()).unwrap_or_default();
    set_year(&mut document, fields.take_any(&["PY", "Y1", "DA"]));
    set_meta(&mut document, "journal", fields.take_any(&["JF", "T2", "JO", "JA", "J2"]));
    set_meta(&mut document, "doi", doi);
    set_meta(
        &mut document,
        "authors",
        Some([fields.take("AU"), fields.take("A1")].concat().join("; ")),
    );
    set_meta(&mut document, "keywords", Some(fields.take("KW").join("; ")));
    for (tag, value) in fields.0 {
        match document.meta.get_mut(&tag) {
            Some(serde_json::Value::String(earlier)) => earlier.extend(["; ", &value]),
            _ => set_meta(&mut document, &tag, Some(value)),
        }
    }
    document
}

use focalis_doc::{Document, Record, SectionKind};

use super::{Fields, field, push_abstract};
use crate::compose::{Composer, set_meta, set_year};
use crate::error::Fault;
use crate::input::{Lines, Parser};

fn has_tag(line: &str, tag: &str) -> bool {
    field(line).is_some_and(|(own, _)| own == tag)
}

/// Databases put a few lines about the search above the first record.
pub(crate) fn begins_ris(head: &str) -> bool {
    head.lines().take(20).find(|line| field(line).is_some()).is_some_and(|line| has_tag(line, "TY"))
}

pub(crate) struct Ris(pub Lines);

impl Parser for Ris {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        // Numbers and links between the records belong to none of them.
        let first = loop {
            match self.0.next_filled(warnings)? {
                Some(line) if field(&line).is_some() && !has_tag(&line, "ER") => break line,
                Some(_) => {}
                None => return Ok(None),
            }
        };
        let (number, mut end) = (self.0.number(), None);
        let rest = self.0.until(warnings, |line| {
            end = ["ER", "TY"].into_iter().find(|tag| has_tag(line, tag));
            end.is_some()
        })?;
        match end {
            None => {
                return Err(Fault::at(number, "the file is cut off: this record has no ER line"));
            }
            Some("TY") => warnings.push(Fault::at(number, "this record has no ER line")),
            Some(_) => {}
        }
        let lines = std::iter::once(&*first).chain(rest.iter().map(|(_, line)| &**line));
        Ok(Some(Record::Document(convert(Fields::new(lines)))))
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

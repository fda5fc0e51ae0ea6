use focalis_doc::{Document, Heading, Record, SectionKind};

use super::{Fields, push_abstract};
use crate::compose::{Composer, add_translation, set_meta, set_year};
use crate::error::{Fault, excerpt};
use crate::input::{Lines, Parser};

/// What NLM writes in place of an abstract in another language.
const PLACEHOLDER: &str = "Abstract available from the publisher.";

fn field(line: &str) -> Option<(&str, &str)> {
    super::field(line, 4)
}

pub(crate) fn begins_medline(head: &str) -> bool {
    let tags: Vec<&str> = head.lines().take(40).filter_map(field).map(|(tag, _)| tag).collect();
    let opens_with_tag = head.lines().next().and_then(field).is_some();
    (tags.contains(&"PMID") && (opens_with_tag || tags.len() > 2))
        || (opens_with_tag && tags.contains(&"TI"))
}

pub(crate) struct Medline(pub Lines);

impl Parser for Medline {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        let mut first = self.0.next_filled(warnings)?;
        while let Some(stray) = first.as_deref().filter(|line| field(line).is_none()) {
            let cause = format!("a line outside any record is passed over: {}", excerpt(stray));
            warnings.push(Fault::at(self.0.number(), cause));
            first = self.0.next_filled(warnings)?;
        }
        let Some(first) = first else { return Ok(None) };
        let (number, opening) = (self.0.number(), field(&first).map(|(tag, _)| tag));
        let (mut has_pmid, mut follows_blank) = (opening == Some("PMID"), false);
        let rest = self.0.until(warnings, |line| {
            let tag = field(line).map(|(tag, _)| tag);
            let follows_blank = std::mem::replace(&mut follows_blank, line.trim().is_empty());
            let is_second_pmid = tag == Some("PMID") && std::mem::replace(&mut has_pmid, true);
            is_second_pmid || (follows_blank && (tag == opening || tag == Some("PMID")))
        })?;
        if rest.last().is_some_and(|(_, line)| is_cut(line, &rest)) && self.0.is_at_end(warnings)? {
            warnings.push(Fault::at(
                self.0.number(),
                "the file may be cut off: it ends inside a title or an abstract",
            ));
        }
        let lines = std::iter::once(&*first).chain(rest.iter().map(|(_, line)| &**line));
        let document = convert(Fields::new(lines, field));
        if document.id.is_empty() && document.text.is_empty() {
            return Err(Fault::in_record(number, "the record has no PMID, title or abstract"));
        }
        Ok(Some(Record::Document(document)))
    }
}

/// PubMed never ends a record with these fields, and they end in a full stop.
fn is_cut(last_line: &str, lines: &[(usize, String)]) -> bool {
    let last_tag = lines.iter().rev().find_map(|(_, line)| field(line)).map(|(tag, _)| tag);
    matches!(last_tag, Some("TI" | "AB")) && !last_line.trim_end().ends_with('.')
}

fn convert(mut fields: Fields) -> Document {
    let mut composer = Composer::default();
    let book = fields.take_any(&["BTI"]);
    let title = fields.take_any(&["TI", "TT"]).or_else(|| book.clone());
    composer.push(SectionKind::Title, None, &title.unwrap_or_default());
    let languages = fields.take("OABL").into_iter().chain(std::iter::repeat("eng".into()));
    let others = fields
        .take("OAB")
        .into_iter()
        .zip(languages)
        .filter(|(text, _)| !text.ends_with(PLACEHOLDER));
    let (english, translations): (Vec<_>, Vec<_>) =
        others.partition(|(_, language)| language == "eng");
    let others = english.into_iter().map(|(text, _)| text);
    let mut abstracts = fields.take_any(&["AB"]).into_iter().chain(others);
    push_abstract(&mut composer, &abstracts.next().unwrap_or_default());
    abstracts.for_each(|other| composer.push(SectionKind::Other, None, &other));

    let mut document = composer.finish();
    let pmcid = fields.take_any(&["PMC"]);
    document.id = fields.take_any(&["PMID"]).or_else(|| pmcid.clone()).unwrap_or_default();
    document.indexing = fields.take("MH").iter().map(|entry| heading(entry)).collect();
    // The substances repeat some headings, and add the supplementary concepts.
    for entry in fields.take("RN") {
        let name = entry.split_once(" (").and_then(|(_, name)| name.strip_suffix(')'));
        if name.is_some() && document.indexing.iter().all(|known| known.name.as_deref() != name) {
            document.indexing.push(Heading::new(None, name.map(str::to_owned), None));
        }
    }
    set_year(&mut document, fields.take_any(&["DP"]));
    set_meta(&mut document, "journal", fields.take_any(&["JT", "TA"]));
    set_meta(&mut document, "book", book);
    let ids = [fields.take("AID"), fields.take("LID")].concat();
    set_meta(
        &mut document,
        "doi",
        ids.iter().find_map(|id| id.strip_suffix(" [doi]")).map(Into::into),
    );
    set_meta(&mut document, "pmcid", pmcid);
    for (text, language) in translations {
        add_translation(&mut document, &language, text);
    }
    document
}

/// From `Gout/*drug therapy/genetics`. A descriptor may hold a slash too, but no qualifier a capital.
fn heading(entry: &str) -> Heading {
    let is_qualifier =
        |part: &str| part.chars().all(|c| c.is_ascii_lowercase() || " &*,-".contains(c));
    let mut name = entry;
    while let Some((before, _)) = name.rsplit_once('/').filter(|(_, part)| is_qualifier(part)) {
        name = before;
    }
    let is_major = entry.starts_with('*') || entry.contains("/*");
    Heading::new(None, Some(name.trim_start_matches('*').to_owned()), Some(is_major))
}

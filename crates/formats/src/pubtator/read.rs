use focalis_doc::{Argument, Document, Record, Relation, Section, SectionKind, Span};
use serde_json::{Map, Value};

use super::DETAIL;
use crate::annotations::{Claim, anchor_in_either, concept_id, concept_ids};
use crate::error::{Fault, excerpt};
use crate::input::{Lines, Parser};

/// The id, the letter and the text of a line such as `123|t|Title`.
fn text_line(line: &str) -> Option<(&str, &str, &str)> {
    let (id, rest) = line.split_once('|')?;
    let (letter, text) = rest.split_once('|')?;
    let is_letter = matches!(letter.as_bytes(), [b'a'..=b'z' | b'A' | b'T']);
    (is_letter && !id.contains('\t')).then_some((id.trim(), letter, text))
}

pub(crate) fn begins(head: &str) -> bool {
    let first = head.lines().next().and_then(text_line);
    first.is_some_and(|(_, letter, _)| matches!(letter, "t" | "a" | "T"))
}

pub(crate) struct Records(pub Lines);

impl Parser for Records {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        let Some(first) = self.0.next_filled(warnings)? else { return Ok(None) };
        let (number, id) = (self.0.number(), text_line(&first).map(|(id, ..)| id));
        // Blank lines are often missing between records, and at times stand inside one.
        let rest = self.0.until(warnings, |line| {
            text_line(line).is_some_and(|(other, letter, _)| {
                Some(other) != id || letter.eq_ignore_ascii_case("t")
            })
        })?;
        let id = id.ok_or_else(|| {
            Fault::in_record(
                number,
                format!("a record must begin with ID|t|TITLE, not {}", excerpt(&first)),
            )
        })?;
        let mut draft = Draft { id: id.to_owned(), ..Draft::default() };
        let rest = rest.iter().map(|(number, line)| (*number, line));
        for (number, line) in std::iter::once((number, &first)).chain(rest) {
            draft.add(number, line).map_err(|cause| Fault::in_record(number, cause))?;
        }
        // Spaces at the end of the title move every offset after it, if they came later.
        let is_padded = draft.texts.iter().any(|(_, text)| text.ends_with(char::is_whitespace));
        let (document, trimmed) =
            (draft.compose(|text| text), is_padded.then(|| draft.compose(str::trim_end)));
        Ok(Some(Record::Document(anchor_in_either(document, trimmed, draft.claims, warnings)?)))
    }
}

#[derive(Default)]
struct Draft<'a> {
    id: String,
    /// The lines of text, each with its letter.
    texts: Vec<(&'a str, &'a str)>,
    claims: Vec<Claim>,
    relations: Vec<Relation>,
}

impl<'a> Draft<'a> {
    fn add(&mut self, number: usize, line: &'a str) -> Result<(), String> {
        if let Some((_, letter, text)) = text_line(line) {
            self.texts.push((letter, text));
            return Ok(());
        }
        let columns: Vec<&str> = line.split('\t').collect();
        let offset = |column: &str| column.trim().parse::<usize>().ok();
        match columns[..] {
            _ if line.trim().is_empty() => {}
            [id, _, _, ..] if id.trim() != self.id => {
                return Err(format!("the line is for {id:?}, but stands under {:?}", self.id));
            }
            [_, start, end, quote, kind, ref rest @ ..] if offset(start).is_some() => {
                let fragment =
                    offset(start).zip(offset(end)).ok_or(format!("{end:?} is no offset"))?;
                self.claims.push(Claim {
                    line: number,
                    kind: kind.trim().to_owned(),
                    fragments: vec![fragment],
                    quote: Some(quote.to_owned()),
                    concepts: concept_ids(rest.first().unwrap_or(&""), kind),
                    attributes: detail(rest.get(1..).unwrap_or_default()),
                    ..Claim::default()
                });
            }
            [_, kind, _, ..] if kind.trim().parse::<i64>().is_err() => {
                let (ends, rest) = columns[2..].split_at(columns.len().min(4) - 2);
                let ends = ends.iter().map(|end| Argument::of_concept(concept_id(end.trim(), "")));
                let mut relation = Relation::new(None, kind, ends.collect());
                relation.attributes = detail(rest);
                self.relations.push(relation);
            }
            _ => {
                return Err(format!(
                    "a mention needs id, start, end, text and type with tabs between them, not {}",
                    excerpt(line)
                ));
            }
        }
        Ok(())
    }

    /// Each line of text counts one line feed after it, even an empty one.
    fn compose(&self, tidy: fn(&str) -> &str) -> Document {
        let (mut document, mut start, mut length) = (Document::new(&self.id, ""), 0, 0);
        for (letter, text) in self.texts.iter().map(|&(letter, text)| (letter, tidy(text))) {
            let span = Span::new(start, start + text.chars().count());
            start = span.end + 1;
            let kind = match letter {
                _ if text.is_empty() => continue,
                "t" | "T" => SectionKind::Title,
                "a" | "A" => SectionKind::Abstract,
                _ => SectionKind::Other,
            };
            document.text.extend(std::iter::repeat_n('\n', span.start - length));
            document.text.push_str(text);
            document.sections.push(Section::new(kind, None, span));
            length = span.end;
        }
        document.relations.clone_from(&self.relations);
        document
    }
}

fn detail(columns: &[&str]) -> Map<String, Value> {
    let text = columns.join("\t").trim().to_owned();
    (!text.is_empty()).then(|| (DETAIL.to_owned(), text.into())).into_iter().collect()
}

use std::collections::HashMap;
use std::path::Path;

use focalis_doc::{Argument, Document, Record, Relation};
use serde_json::Value;

use super::TRIGGER;
use crate::annotations::{Claim, anchor, anchor_in_either, without_crlf};
use crate::error::{Fault, excerpt};
use crate::format::stem;
use crate::input::{Lines, TextFinder};

pub(crate) fn begins(head: &str) -> bool {
    let first = head.lines().next().and_then(|line| line.split_once('\t'));
    first.is_some_and(|(id, rest)| {
        let is_id = id.strip_prefix('T').is_some_and(|number| number.parse::<u32>().is_ok());
        is_id && rest.split_once('\t').is_some_and(|(body, _)| text_bound(body).is_some())
    })
}

pub(crate) fn text_name(path: &Path) -> String {
    format!("{}.txt", stem(path))
}

pub(crate) fn read(
    mut lines: Lines,
    path: &Path,
    find: TextFinder,
    warnings: &mut Vec<Fault>,
) -> Result<Record, Fault> {
    let mut draft = Draft::default();
    for (number, line) in lines.until(warnings, |_| false)? {
        if !line.trim().is_empty() && draft.add(number, &line).is_none() {
            let cause = format!("not a line of brat's stand-off format: {}", excerpt(&line));
            return Err(Fault::in_record(number, cause));
        }
    }
    draft.attach_remarks(warnings);
    let mut document = Document::new(stem(path), find(&text_name(path), warnings)?);
    document.relations = draft.relations;
    // brat ends its own lines in a line feed, so CRLF there shows that both files were saved again.
    let anchored = match lines.has_crlf() {
        true => anchor_in_either(without_crlf(&document), Some(document), draft.claims, warnings),
        false => anchor(document, draft.claims, warnings),
    };
    anchored.map(Record::Document)
}

/// The type and fragments in `Disease 0 5;14 21`.
fn text_bound(body: &str) -> Option<(&str, Vec<(usize, usize)>)> {
    let (kind, offsets) = body.trim().split_once(' ')?;
    let fragment = |pair: &str| {
        let (start, end) = pair.trim().split_once(' ')?;
        start.parse().ok().zip(end.trim().parse().ok())
    };
    Some((kind, offsets.split(';').map(fragment).collect::<Option<_>>()?))
}

enum Remark {
    Concept(String),
    Attribute(String, Value),
}

#[derive(Default)]
struct Draft {
    claims: Vec<Claim>,
    relations: Vec<Relation>,
    /// With their line and the id that they are about, which a later line may define.
    remarks: Vec<(usize, String, Remark)>,
}

impl Draft {
    fn add(&mut self, line: usize, text: &str) -> Option<()> {
        let mut columns = text.splitn(3, '\t');
        let (id, body, tail) = (columns.next()?.trim(), columns.next()?, columns.next());
        let words: Vec<&str> = body.split_whitespace().collect();
        let mut remark = |about: &str, remark| self.remarks.push((line, about.to_owned(), remark));
        let argument =
            |word: &&str| word.rsplit_once(':').map(|(role, id)| Argument::referring(role, id));
        match (id.chars().next()?, &words[..]) {
            ('T', _) => {
                let (kind, fragments) = text_bound(body)?;
                let (id, kind, quote) = (Some(id.into()), kind.into(), tail.map(str::to_owned));
                self.claims.push(Claim { line, id, kind, fragments, quote, ..Claim::default() });
            }
            ('N', [_, about, concept]) => remark(about, Remark::Concept((*concept).into())),
            ('A' | 'M', [name, about]) => {
                remark(about, Remark::Attribute((*name).into(), true.into()))
            }
            ('A' | 'M', [name, about, value @ ..]) => {
                remark(about, Remark::Attribute((*name).into(), value.join(" ").into()));
            }
            ('#', [name, about]) => {
                remark(
                    about,
                    Remark::Attribute((*name).into(), tail.unwrap_or_default().trim().into()),
                );
            }
            ('R', [kind, ends @ ..]) if !ends.is_empty() => {
                let ends = ends.iter().map(argument).collect::<Option<_>>()?;
                self.relations.push(Relation::new(Some(id.into()), *kind, ends));
            }
            ('E', [first, others @ ..]) => {
                let (kind, trigger) = first.rsplit_once(':')?;
                let trigger = std::iter::once(Some(Argument::referring(TRIGGER, trigger)));
                let ends = trigger.chain(others.iter().map(argument)).collect::<Option<_>>()?;
                self.relations.push(Relation::new(Some(id.into()), kind, ends));
            }
            ('*', [kind, members @ ..]) => {
                let members = members.iter().map(|&id| Argument::referring("", id));
                self.relations.push(Relation::new(None, *kind, members.collect()));
            }
            _ => return None,
        }
        Some(())
    }

    fn attach_remarks(&mut self, warnings: &mut Vec<Fault>) {
        let claims =
            self.claims.iter_mut().map(|c| (&c.id, (&mut c.attributes, Some(&mut c.concepts))));
        let relations = self.relations.iter_mut().map(|r| (&r.id, (&mut r.attributes, None)));
        let mut by_id: HashMap<_, _> = claims
            .chain(relations)
            .filter_map(|(id, parts)| Some((id.as_deref()?, parts)))
            .collect();
        for (line, about, remark) in self.remarks.drain(..) {
            match (by_id.get_mut(&*about), remark) {
                (Some((_, Some(concepts))), Remark::Concept(id)) => concepts.push(id),
                (Some((attributes, _)), Remark::Concept(id)) => {
                    attributes.insert("Reference".into(), id.into());
                }
                (Some((attributes, _)), Remark::Attribute(name, value)) => {
                    attributes.insert(name, value);
                }
                (None, _) => {
                    warnings.push(Fault::at(
                        line,
                        format!("the line is about {about:?}, which no line defines"),
                    ));
                }
            }
        }
    }
}

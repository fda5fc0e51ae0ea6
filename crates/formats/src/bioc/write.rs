//! From a document to BioC's model. Offsets count code points, as PubTator's and Python's do.

use focalis_doc::{Document, Entity, IndexedText, Mention, Relation, Section, Span};
use serde_json::Value;

use super::model::{self, Annotation, Infons, Location, Node, Passage};
use crate::annotations::{References, attributes, plain};
use crate::output::{Loss, Losses};

pub(crate) fn from_document(document: &Document, losses: &mut Losses) -> model::Document {
    let mut entity_of = vec![None; document.mentions.len()];
    for entity in document.entities.iter().rev() {
        entity
            .mentions
            .iter()
            .for_each(|&at| entity_of.get_mut(at).into_iter().for_each(|of| *of = Some(entity)));
    }
    let mut passages = passages(document);
    for (position, mention) in document.mentions.iter().enumerate() {
        let home = passages.partition_point(|passage| passage.offset <= mention.extent().start);
        passages[home.saturating_sub(1)].annotations.push(annotation(
            position,
            mention,
            entity_of[position],
        ));
    }
    let is_writable = |relation: &Relation| {
        let concepts = relation.arguments.iter().filter(|end| end.target.is_none()).count();
        concepts == 0 || (concepts == 2 && relation.arguments.len() == 2)
    };
    let references = References::new(document, |relation| is_writable(relation).then_some('R'));
    losses.add(Loss::Relations, document.relations.len() - references.relations.len());
    model::Document {
        id: document.id.clone(),
        infons: infons(&document.meta),
        passages,
        annotations: Vec::new(),
        relations: references
            .relations
            .iter()
            .map(|(id, of)| relation(id, of, &references))
            .collect(),
        other: Infons::new(),
    }
}

/// BioC's values are all strings.
fn infons<'a>(fields: impl IntoIterator<Item = (&'a String, &'a Value)>) -> Infons {
    fields.into_iter().map(|(key, value)| (key.clone(), plain(value).into())).collect()
}

/// A passage for each section, such that reading them gives the very same text: a line feed
/// between two is left out as the gap, and no cut is made inside a word or a mention.
fn passages(document: &Document) -> Vec<Passage> {
    let text = IndexedText::new(&document.text);
    let (mut mentions, mut reach) = (document.mentions.iter().map(Mention::extent).peekable(), 0);
    let mut starts: Vec<(usize, Option<&Section>)> = vec![(0, None)];
    let mut ends = Vec::new();
    for section in document.sections.iter().filter(|section| section.start < section.end) {
        while let Some(span) = mentions.next_if(|span| span.start < section.start) {
            reach = span.end.max(reach);
        }
        let last = starts.last().map_or(0, |&(start, _)| start);
        let before = text.slice(Span::new(section.start.saturating_sub(1), section.start));
        if section.start == 0 {
            starts[0].1.get_or_insert(section);
        } else if section.start > last + 1
            && reach < section.start
            && before.starts_with(char::is_whitespace)
        {
            ends.push(section.start - usize::from(before == "\n"));
            starts.push((section.start, Some(section)));
        }
    }
    let ends = ends.into_iter().chain([text.char_count()]);
    let passage = |((offset, section), end): ((usize, Option<&Section>), usize)| {
        let mut infons = Infons::new();
        infons.extend(section.map(|section| ("type".into(), section.kind.name().into())));
        infons.extend(
            section
                .and_then(|section| section.heading.clone())
                .map(|heading| ("heading".into(), heading.into())),
        );
        Passage {
            offset,
            infons,
            text: text.slice(Span::new(offset, end)).into(),
            ..Passage::default()
        }
    };
    starts.into_iter().zip(ends).map(passage).collect()
}

fn annotation(position: usize, mention: &Mention, entity: Option<&Entity>) -> Annotation {
    let concepts = mention.concept_ids().collect::<Vec<_>>().join("|");
    let own = [
        ("type", Some(mention.kind.clone())),
        ("identifier", Some(concepts).filter(|ids| !ids.is_empty())),
        ("score", mention.score.map(|score| score.to_string())),
        ("focus", entity.and_then(|entity| entity.focus).map(|focus| focus.to_string())),
        ("focus_score", entity.and_then(|entity| entity.score).map(|score| score.to_string())),
    ];
    let mut all: Infons =
        own.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))).collect();
    for (key, value) in infons(attributes(mention)) {
        all.entry(key).or_insert(value);
    }
    let locations = mention
        .spans
        .iter()
        .map(|span| Location { offset: span.start, length: span.end.saturating_sub(span.start) });
    Annotation {
        id: References::of_mention(position),
        infons: all,
        text: Some(mention.text.clone()),
        locations: locations.collect(),
        line: None,
    }
}

fn relation(id: &str, relation: &Relation, references: &References) -> model::Relation {
    let mut infons = infons(&relation.attributes);
    infons.shift_insert(0, "type".into(), relation.kind.clone().into());
    let mut nodes = Vec::new();
    for (number, end) in (1..).zip(&relation.arguments) {
        match references.of_target(end.target.as_deref()) {
            Some(refid) => nodes.push(Node { refid: refid.into(), role: end.role.clone() }),
            None => {
                drop(infons.insert(
                    format!("entity{number}"),
                    end.concept.clone().unwrap_or_default().into(),
                ))
            }
        }
    }
    model::Relation { id: id.into(), infons, nodes }
}

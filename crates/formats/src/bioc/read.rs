//! From BioC's model to a document.

use std::mem::take;

use focalis_doc::{Argument, Document, Mention, Record, Relation};
use serde_json::Value;

use super::layout::Layout;
use super::model::{self, Annotation, Infons};
use crate::annotations::{Claim, Placement, Unit, concept_id, concept_ids, plain};
use crate::error::Fault;

/// The infons that tools keep an annotation's id in, with the type whose database each implies.
const ID_KEYS: [(&str, Option<&str>); 10] = [
    ("identifier", None),
    ("Identifier", None),
    ("cui", None),
    ("concept_id", None),
    ("concept", None),
    ("MESH", None),
    ("MeSH", None),
    ("NCBI Gene", Some("Gene")),
    ("NCBI Gene identifier", Some("Gene")),
    ("NCBI Taxonomy", Some("Species")),
];
/// The pairs of infons in which BioRED, BC5CDR and PubTator 3 name a relation's concepts.
const END_KEYS: [[&str; 2]; 3] =
    [["entity1", "entity2"], ["Chemical", "Disease"], ["role1", "role2"]];

pub(super) fn to_record(
    mut written: model::Document,
    line: usize,
    warnings: &mut Vec<Fault>,
) -> Result<Record, Fault> {
    let mut document = Document::new(written.id.trim(), "");
    describe(&mut document, &mut written);
    let mut annotations: Vec<_> =
        take(&mut written.annotations).into_iter().map(|a| (None, a)).collect();
    let mut relations = Vec::new();
    for (number, passage) in written.passages.iter_mut().enumerate() {
        let own = (take(&mut passage.annotations), take(&mut passage.relations));
        let of_sentences = passage
            .sentences
            .iter_mut()
            .map(|s| (take(&mut s.annotations), take(&mut s.relations)));
        for (found, related) in std::iter::once(own).chain(of_sentences) {
            annotations.extend(found.into_iter().map(|annotation| (Some(number), annotation)));
            relations.extend(related);
        }
    }
    document.relations = relations.into_iter().chain(written.relations).map(relation).collect();
    for (_, unplaced) in
        annotations.extract_if(.., |(_, annotation)| annotation.locations.is_empty())
    {
        let cause = format!("an annotation of {:?} has no location, and is left out", document.id);
        warnings.push(Fault::at(unplaced.line.unwrap_or(line), cause));
    }
    let (homes, claims): (Vec<_>, Vec<_>) =
        annotations.into_iter().map(|(home, a)| (home, claim(a, line))).unzip();

    let place = |unit, is_relative: bool| {
        let mut document = document.clone();
        let layout = Layout::new(&mut document, &written.passages, unit);
        let spans = claims.iter().zip(&homes).map(|(claim, &home)| {
            let shift =
                home.filter(|_| is_relative).map_or(0, |home| written.passages[home].offset);
            claim.spans(|start, end| {
                layout.locate(home, start.checked_add(shift)?, end.checked_add(shift)?)
            })
        });
        let placement = Placement { spans: spans.collect(), document };
        ((placement.agreement(&claims), layout.snug), placement)
    };
    let mut best = place(Unit::CodePoint, false);
    let is_ascii = best.1.document.text.is_ascii();
    let readings =
        [(Unit::Byte, false), (Unit::Utf16, false), (Unit::CodePoint, true), (Unit::Byte, true)];
    for (unit, is_relative) in readings {
        let may_differ = if is_relative { best.0.0 < claims.len() } else { !is_ascii };
        if let Some(better) =
            may_differ.then(|| place(unit, is_relative)).filter(|other| other.0 > best.0)
        {
            best = better;
        }
    }
    let mut document = best.1.finish(claims, warnings)?;
    restore_entities(&mut document);
    Ok(Record::Document(document))
}

/// Turns the infons `focus` and `focus_score`, which our writer leaves, back into ranked entities.
fn restore_entities(document: &mut Document) {
    let take_rank = |mention: &mut Mention| {
        let infons = mention.other.get_mut("attributes")?.as_object_mut()?;
        let focus = plain(infons.get("focus")?).parse::<bool>().ok()?;
        infons.shift_remove("focus");
        let score = take_text(infons, "focus_score").and_then(|score| score.parse().ok());
        if infons.is_empty() {
            mention.other.shift_remove("attributes");
        }
        Some((Some(focus), score.filter(|score| (0.0..=1.0).contains(score))))
    };
    let ranks: Vec<_> = document.mentions.iter_mut().map(take_rank).collect();
    if ranks.iter().any(Option::is_some) {
        document.group_entities(|_| None);
        for entity in &mut document.entities {
            (entity.focus, entity.score) =
                entity.mentions.iter().find_map(|&at| ranks[at]).unwrap_or_default();
        }
        document.sort_entities();
    }
}

/// PubTator and PMC keep an article's details in its first passage.
fn describe(document: &mut Document, written: &mut model::Document) {
    let first = written.passages.first().map(|passage| passage.infons.clone()).unwrap_or_default();
    let details =
        first.into_iter().filter(|(key, _)| !matches!(&**key, "type" | "section_type" | "heading"));
    let beside = take(&mut written.other)
        .into_iter()
        .filter(|(key, _)| !matches!(&**key, "_id" | "bioctype" | "version"));
    for (key, value) in take(&mut written.infons).into_iter().chain(beside).chain(details) {
        let key = if key == "article-id_doi" { "doi".into() } else { key };
        let number =
            plain(&value).parse::<u32>().ok().filter(|_| key == "year" || key == "version");
        if !value.is_null() {
            document.meta.entry(key).or_insert(number.map_or(value, Into::into));
        }
    }
}

fn take_text(infons: &mut Infons, key: &str) -> Option<String> {
    infons.shift_remove(key).map(|value| plain(&value).into())
}

fn claim(annotation: Annotation, line: usize) -> Claim {
    let mut infons = annotation.infons;
    let kind = take_text(&mut infons, "type").unwrap_or_default();
    let ids = ID_KEYS.iter().find_map(|(key, implied)| {
        Some(concept_ids(&take_text(&mut infons, key)?, implied.unwrap_or(&kind)))
    });
    let score = infons
        .get("score")
        .and_then(|score| plain(score).parse().ok())
        .filter(|s| (0.0..=1.0).contains(s));
    if score.is_some() {
        infons.shift_remove("score");
    }
    Claim {
        line: annotation.line.unwrap_or(line),
        id: Some(annotation.id).filter(|id| !id.is_empty()),
        kind,
        fragments: annotation
            .locations
            .iter()
            .map(|at| (at.offset, at.offset.saturating_add(at.length)))
            .collect(),
        quote: annotation.text,
        concepts: ids.unwrap_or_default(),
        attributes: infons,
        score,
    }
}

fn relation(written: model::Relation) -> Relation {
    let mut infons = written.infons;
    let kind = take_text(&mut infons, "type").or_else(|| take_text(&mut infons, "relation"));
    let pair = END_KEYS.into_iter().find(|keys| keys.iter().all(|&key| infons.contains_key(key)));
    let concept = |end: Value| {
        let id = plain(end.get("identifier").unwrap_or(&end));
        Argument::of_concept(concept_id(
            &id,
            end.get("type").and_then(Value::as_str).unwrap_or_default(),
        ))
    };
    // Beside its concepts, PubTator 3's nodes are no references to annotations.
    let arguments = match pair {
        Some(keys) => {
            keys.into_iter().filter_map(|key| infons.shift_remove(key)).map(concept).collect()
        }
        None => written
            .nodes
            .into_iter()
            .map(|node| Argument::referring(node.role, node.refid))
            .collect(),
    };
    let id = Some(written.id).filter(|id| !id.is_empty());
    let mut relation = Relation::new(id, kind.unwrap_or_else(|| "Relation".into()), arguments);
    relation.attributes = infons;
    relation
}

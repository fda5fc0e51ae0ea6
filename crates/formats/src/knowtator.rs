//! Knowtator's stand-off XML, as ShARe and CRAFT use it.

use std::collections::HashMap;
use std::path::Path;

use focalis_doc::{Argument, Document, Record, Relation};

use crate::annotations::{Claim, anchor};
use crate::error::Fault;
use crate::format::stem;
use crate::input::{Source, TextFinder};
use crate::xml::{Element, Layout, XmlParser};

pub(crate) const LAYOUT: Layout =
    Layout { name: "Knowtator XML", records: &["annotations"], ..Layout::NONE };

pub(crate) fn begins(head: &str) -> bool {
    head.trim_start().starts_with('<') && head.contains("<annotations")
}

/// The `textSource`, or else the file's own name less `.knowtator.xml`.
pub(crate) fn text_name(path: &Path, head: &str) -> String {
    let source =
        head.split_once("textSource=").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
    let source = source.and_then(|source| quick_xml::escape::unescape(source).ok());
    let name =
        source.map_or_else(|| stem(path).trim_end_matches(".knowtator").to_owned(), Into::into);
    if Path::new(&name).extension().is_some() { name } else { format!("{name}.txt") }
}

pub(crate) fn read(
    source: Source,
    text_name: &str,
    find: TextFinder,
    warnings: &mut Vec<Fault>,
) -> Result<Record, Fault> {
    let root = XmlParser::new(source, &LAYOUT).next_element(warnings)?;
    let root = root.ok_or_else(|| Fault::new("it has no <annotations>"))?;
    let by_id: HashMap<&str, &Element> =
        root.elements().filter_map(|element| Some((element.attribute("id")?, element))).collect();
    let mut document = Document::new(stem(Path::new(text_name)), find(text_name, warnings)?);
    let mut claims = Vec::new();
    for annotation in root.all("annotation") {
        let fault = |cause| Fault::in_record(annotation.line, cause);
        let id =
            id_of(annotation, "mention").ok_or_else(|| fault("the annotation has no <mention>"))?;
        let class =
            by_id.get(id).ok_or_else(|| fault("the annotation's <classMention> is missing"))?;
        let offset = |span: &Element, name| span.attribute(name)?.trim().parse().ok();
        let fragments =
            annotation.all("span").into_iter().map(|s| offset(s, "start").zip(offset(s, "end")));
        let fragments: Vec<_> = fragments
            .collect::<Option<_>>()
            .ok_or_else(|| fault("a <span> lacks a start or an end"))?;
        if fragments.is_empty() {
            warnings.push(fault("an annotation without a <span> is left out"));
            continue;
        }
        let quote = annotation.first("spannedText").map(Element::raw_text);
        let mut claim = Claim {
            line: annotation.line,
            id: Some(id.into()),
            fragments,
            quote,
            ..Claim::default()
        };
        classify(&mut claim, id_of(class, "mentionClass").unwrap_or_default());
        let slots = class
            .all("hasSlotMention")
            .into_iter()
            .filter_map(|slot| by_id.get(slot.attribute("id")?));
        slots.for_each(|slot| add_slot(slot, &mut claim, &mut document.relations));
        claims.push(claim);
    }
    Ok(Record::Document(anchor(document, claims, warnings)?))
}

fn id_of<'a>(parent: &'a Element, child: &str) -> Option<&'a str> {
    parent.first(child)?.attribute("id")
}

/// A class such as `CHEBI:27899` is a concept, and its ontology is then the type.
fn classify(claim: &mut Claim, class: &str) {
    let ontology = class.split_once(':').map(|(ontology, _)| ontology);
    claim.concepts.extend(ontology.map(|_| class.to_owned()));
    claim.kind = ontology.unwrap_or(class).to_owned();
}

fn add_slot(slot: &Element, claim: &mut Claim, relations: &mut Vec<Relation>) {
    let name = id_of(slot, "mentionSlot").unwrap_or_default();
    let values: Vec<&str> = slot.elements().filter_map(|part| part.attribute("value")).collect();
    let is_cui = |value: &&str| {
        value.len() == 8 && value.strip_prefix('C').is_some_and(|n| n.parse::<u32>().is_ok())
    };
    if slot.name == "complexSlotMention" {
        let from = Argument::referring("Arg1", claim.id.clone().unwrap_or_default());
        let related =
            |to| Relation::new(None, name, vec![from.clone(), Argument::referring("Arg2", to)]);
        relations.extend(values.into_iter().map(related));
    } else if values.iter().all(is_cui) {
        claim.concepts.extend(values.iter().map(|cui| format!("UMLS:{cui}")));
    } else {
        claim.attributes.insert(name.to_owned(), values.join("|").into());
    }
}

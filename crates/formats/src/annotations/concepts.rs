//! The identifiers of PubTator and BioC, as CURIEs.

use std::collections::HashMap;

use focalis_doc::Document;

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A UMLS id has seven digits, so it cannot be mistaken for one of these.
fn is_mesh(id: &str) -> bool {
    id.strip_prefix(['C', 'D'])
        .is_some_and(|digits| is_number(digits) && matches!(digits.len(), 6 | 9))
}

fn is_none(id: &str) -> bool {
    matches!(id, "" | "-" | "-1" | "None" | "CUI-less" | "MESH:-1")
}

/// One id, with a prefix if its form, or the mention's type, makes that certain.
pub(crate) fn concept_id(id: &str, kind: &str) -> String {
    let prefix = match kind {
        _ if is_mesh(id) => "MESH:",
        "Gene" | "GeneOrGeneProduct" if is_number(id) => "NCBIGene:",
        "Species" | "Organism" | "OrganismTaxon" if is_number(id) => "NCBITaxon:",
        _ => "",
    };
    format!("{prefix}{id}")
}

/// The ids in one field. A variant such as `c|SUB|A|88|G` is one id, though it has bars.
pub(crate) fn concept_ids(field: &str, kind: &str) -> Vec<String> {
    let is_id = |part: &&str| {
        let is_known =
            is_none(part) || is_number(part) || is_mesh(part) || part.starts_with("CVCL_");
        is_known || part.contains(':') || part.strip_prefix("rs").is_some_and(is_number)
    };
    let mut parts: Vec<&str> = field.split(['|', ',', ';', '+']).map(str::trim).collect();
    if !parts.iter().all(is_id) || field.starts_with("tmVar:") {
        parts = vec![field.trim()];
    }
    parts.into_iter().filter(|part| !is_none(part)).map(|part| concept_id(part, kind)).collect()
}

/// A relation names no type for its ends, so a bare number takes the prefix of the mentions with it.
pub(super) fn prefix_relation_ids(document: &mut Document) {
    let mut by_number: HashMap<&str, Option<&str>> = HashMap::new();
    for id in document.mentions.iter().flat_map(|mention| mention.concept_ids()) {
        let only = by_number.entry(id.rsplit(':').next().unwrap_or(id)).or_insert(Some(id));
        only.take_if(|known| *known != id);
    }
    let ends = document.relations.iter_mut().flat_map(|relation| &mut relation.arguments);
    for concept in ends.filter_map(|end| end.concept.as_mut()).filter(|id| is_number(id)) {
        if let Some(Some(id)) = by_number.get(concept.as_str()) {
            *concept = (*id).to_owned();
        }
    }
}

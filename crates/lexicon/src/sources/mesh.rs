//! MeSH's descriptors and supplementary concepts, in NLM's XML.

use std::collections::HashMap;

use focalis_formats::{Element, RawFile, XmlLayout};

use super::{Outcome, Read};
use crate::build::terms::{Role, Terms};

const SETS: &[&str] = &["DescriptorRecordSet", "SupplementalRecordSet"];
const RECORDS: &[&str] = &["DescriptorRecord", "SupplementalRecord"];
const UNREAD: &[&str] =
    &["AllowableQualifiersList", "SourceList", "ThesaurusIDlist", "ConceptRelationList"];
static LAYOUT: XmlLayout = XmlLayout::new("MeSH XML", [SETS, RECORDS, UNREAD]);

/// A descriptor in several branches takes the first type that fits.
const BRANCHES: [(&str, &str); 7] = [
    ("B", "Organism"),
    ("C", "Disease"),
    ("F03", "Disease"),
    ("D", "Chemical"),
    ("A", "Anatomy"),
    ("E", "Procedure"),
    ("", "Topic"),
];

pub fn begins(head: &str) -> bool {
    head.starts_with('<') && RECORDS.iter().any(|record| head.contains(&format!("<{record}")))
}

pub fn read(file: RawFile, terms: &mut Terms) -> Read {
    let first_tree = terms.trees.len();
    let warnings = file.elements(&LAYOUT, |record| add(record, terms))?;
    let owners: HashMap<_, _> = terms.trees.iter().map(|(node, tree)| (&**tree, *node)).collect();
    let links = terms.trees[first_tree..].iter().filter_map(|(node, tree)| {
        // An excerpt of MeSH may lack the descriptors in between.
        let mut above = tree.rmatch_indices('.').map(|(dot, _)| &tree[..dot]);
        Some((*node, *above.find_map(|tree| owners.get(tree))?))
    });
    terms.links.extend(links.filter(|(node, parent)| node != parent));
    Ok(warnings)
}

fn add(record: &Element, terms: &mut Terms) -> Outcome {
    let id = record.text_at(&["DescriptorUI", "SupplementalRecordUI"]);
    let name = record.text_at(&["DescriptorName/String", "SupplementalRecordName/String"]);
    let (id, name) = id.zip(name).ok_or("the record lacks its id or its name")?;
    let node = terms.node(&format!("MESH:{id}"));
    let texts = |path| record.all(path).into_iter().map(Element::text);
    let trees: Vec<_> = texts("TreeNumberList/TreeNumber").collect();
    let kind = match record.attribute("SCRClass") {
        Some("2") => "Procedure",
        Some("3") => "Disease",
        Some("4") => "Organism",
        Some("5") => "Topic",
        Some("6") => "Anatomy",
        _ if id.starts_with('C') => "Chemical",
        _ => {
            let fits = |(branch, _): &&(&str, _)| trees.iter().any(|tree| tree.starts_with(branch));
            BRANCHES.iter().find(fits).map_or("Topic", |&(_, kind)| kind)
        }
    };
    terms.set_kind(node, kind)?;
    terms.trees.extend(trees.into_iter().map(|tree| (node, tree.into())));
    terms.add_name(node, &name, Role::Preferred);
    for term in texts("ConceptList/Concept/TermList/Term/String").filter(|term| *term != name) {
        // In text, "Failure, Renal" would match the middle of "heart failure, renal colic".
        terms.add_name(
            node,
            &term,
            if term.contains(", ") { Role::LinkOnly } else { Role::Synonym },
        );
    }
    for heading in texts("HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI") {
        terms.add_parent(node, &format!("MESH:{}", heading.trim_start_matches('*')));
    }
    let concepts = record.all("ConceptList/Concept").into_iter();
    for concept in concepts.filter(|concept| concept.attribute("PreferredConceptYN") != Some("N")) {
        let paths = ["RegistryNumber", "RegistryNumberList/RegistryNumber"];
        for number in paths.into_iter().flat_map(|path| concept.all(path)).map(Element::text) {
            if let Some(taxon) = number.strip_prefix("txid") {
                terms.add_reference(node, &format!("NCBITaxon:{taxon}"));
            }
        }
    }
    Ok(())
}

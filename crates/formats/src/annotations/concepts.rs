//! The identifiers of PubTator and BioC, as CURIEs.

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

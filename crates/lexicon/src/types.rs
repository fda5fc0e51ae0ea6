//! Which types of concept a type of mention may link to.

use crate::build::terms::UNTYPED;

/// What corpora and terminologies call the same kind of thing, in lower case and without marks.
const FAMILIES: [&str; 4] = [
    "disease disorder diseasedisorder condition phenotype symptom finding problem adversereaction \
     adr ade adverseevent specificdisease diseaseclass compositemention diseaseorphenotypicfeature",
    "chemical drug drugclass medication compound chemicalentity",
    "organism species taxon organismtaxon pathogen bacteria bacterium virus",
    "gene protein geneorgeneproduct",
];
/// In a mapping, it stands for every type.
const ANY: &str = "any";

fn plain(kind: &str) -> String {
    kind.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn are_alike(first: &str, second: &str) -> bool {
    let (first, second) = (plain(first), plain(second));
    let has = |family: &str, kind: &str| family.split(' ').any(|member| member == kind);
    first == second || FAMILIES.iter().any(|family| has(family, &first) && has(family, &second))
}

/// The user's own pairs of a mention's type and a concept's, which replace the usual ones.
#[derive(Default)]
pub struct TypeMap(pub Vec<(String, String)>);

impl TypeMap {
    pub fn allows(&self, mention: &str, concept: &str) -> bool {
        let mut own = self.0.iter().filter(|(from, _)| from == mention).peekable();
        match own.peek() {
            Some(_) => own.any(|(_, to)| to == concept || to == ANY),
            None => concept == UNTYPED || mention == UNTYPED || are_alike(mention, concept),
        }
    }

    /// A type that some pair leads to, and that is not among `known`.
    pub fn unknown_target(&self, known: &[&String]) -> Option<&String> {
        let mut targets = self.0.iter().map(|(_, to)| to);
        targets.find(|to| ![ANY, "none"].contains(&to.as_str()) && !known.contains(to))
    }
}

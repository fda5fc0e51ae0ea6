//! Choosing among the concepts that a name stands for equally well.

use std::collections::HashSet;

use focalis_doc::Mention;

use crate::Concept;
use crate::tagger::Named;

/// The ids of the mentions that can have only one.
pub fn certain<'a, 'b>(all: impl Iterator<Item = &'b Named<'a>>) -> HashSet<&'a str>
where
    'a: 'b,
{
    let sole = |named: &Named<'a>| {
        let (first, others) = named.concepts.split_first()?;
        first.id.filter(|_| others.iter().all(|other| other.id == first.id))
    };
    all.filter_map(sole).collect()
}

/// The mention with the first of its concepts that the document names elsewhere, or else the first.
pub fn settle<'a>(named: Named<'a>, certain: &HashSet<&str>) -> (Mention, Option<Concept<'a>>) {
    let Named { mut mention, concepts, hints } = named;
    let is_certain = |concept: &&Concept| concept.id.is_some_and(|id| certain.contains(id));
    let concept = concepts.iter().find(is_certain).or(concepts.first());
    let concept = concept.or_else(|| hints.iter().find(is_certain)).copied();
    mention.set_concept_ids(Vec::from_iter(concept.and_then(|c| c.id).map(str::to_owned)));
    (mention, concept)
}

//! An entity is in focus when the indexing has its heading, or a narrower one.

use std::collections::{HashMap, HashSet};

use focalis_doc::fold;
use focalis_lexicon::{Finding, Linker, Step};

use super::indexing::is_indexed;
use crate::{Document, Entity, Heading, Result, built_in};

const DESCRIPTOR: &str = "MESH:D";

/// The user's lexicons may lack MeSH's ids and tree, so the built-in one stands beside them.
struct Terminology<'a> {
    own: &'a Linker,
    mesh: Linker,
}

type Ids = HashSet<String>;

impl Terminology<'_> {
    fn with_references(&self, mut ids: Ids) -> Ids {
        let references =
            ids.iter().flat_map(|id| [self.own.references(id), self.mesh.references(id)].concat());
        ids.extend(references.map(str::to_owned).collect::<Vec<_>>());
        ids
    }

    fn is_foreign(&self, id: &str) -> bool {
        !id.starts_with("MESH:") && self.mesh.upwards(id).is_empty()
    }

    /// The ids of a heading's concept.
    fn of_heading(&self, Heading { concept, name, .. }: &Heading) -> Ids {
        // MEDLINE writes a qualifier after a slash, and a star before a major topic.
        let name = name
            .as_deref()
            .unwrap_or_default()
            .split('/')
            .next()
            .unwrap_or_default()
            .trim_matches(['*', ' ']);
        let mut ids: Ids =
            self.own.ids_named(name).filter(|id| self.is_foreign(id)).map(str::to_owned).collect();
        ids.insert(bare(name));
        match concept {
            Some(id) if id.contains(':') => ids.extend([id.clone()]),
            Some(id) => ids.extend([id.clone(), format!("MESH:{id}")]),
            None => ids.extend(self.spelt(name).map(str::to_owned)),
        }
        ids
    }

    /// Headings are spelt one way, and a looser match would take "Turkey" for the birds.
    fn spelt<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let own = self.own.lookup(name).into_iter();
        let same = own.chain(self.mesh.lookup(name)).filter(move |found| {
            found.step == Step::Exact || fold(found.concept.name) == fold(name)
        });
        same.filter_map(|found| found.concept.id).filter(|id| !id.starts_with("NCBIGene:"))
    }

    /// Those concepts and all above them.
    fn broader(&self, mut ids: Ids) -> Ids {
        let mut open: Vec<_> = ids.iter().cloned().collect();
        while let Some(id) = open.pop() {
            let above = [self.own.upwards(&id), self.mesh.upwards(&id)]
                .concat()
                .into_iter()
                .map(str::to_owned);
            open.extend(above.filter(|id| ids.insert(id.clone())));
        }
        self.with_references(ids)
    }

    /// The ids of an entity's concept. One that the built-in lexicon does not know goes by name.
    fn of_entity(&self, Entity { concept, name, .. }: &Entity) -> Ids {
        let is_foreign = concept.as_ref().is_none_or(|id| self.is_foreign(id));
        let named = self.mesh.ids_named(if is_foreign { name } else { "" }).map(str::to_owned);
        self.with_references(named.chain([concept.clone().unwrap_or_else(|| bare(name))]).collect())
    }
}

/// What stands for the id of a name that has none.
fn bare(name: &str) -> String {
    format!("name {}", fold(name))
}

/// Labels the entities that indexers could have listed: those with a MeSH descriptor, and those
/// that some document's indexing does list.
pub(super) fn label(documents: &mut [Document], own: &Linker, major_only: bool) -> Result<()> {
    let mut terminology = Terminology { own, mesh: Linker::default() };
    terminology.mesh.push(built_in::lexicon()?, &Finding::Only(Vec::new()));
    let key = |heading: &Heading| (heading.concept.clone(), heading.name.clone());
    let (mut covered, mut listed) = (HashMap::new(), Ids::new());
    for heading in documents.iter().flat_map(|document| &document.indexing) {
        covered.entry(key(heading)).or_insert_with(|| {
            let ids = terminology.of_heading(heading);
            listed.extend(ids.iter().cloned());
            terminology.broader(ids)
        });
    }
    let mut ids_of = HashMap::new();
    for document in documents.iter_mut().filter(|document| is_indexed(document, major_only)) {
        let counted =
            document.indexing.iter().filter(|heading| !major_only || heading.major == Some(true));
        let covered: Vec<&Ids> = counted.map(|heading| &covered[&key(heading)]).collect();
        for entity in &mut document.entities {
            let ids = ids_of
                .entry((entity.concept.clone(), entity.name.clone()))
                .or_insert_with(|| terminology.of_entity(entity));
            if ids.iter().any(|id| id.starts_with(DESCRIPTOR) || listed.contains(id)) {
                entity.focus = Some(covered.iter().any(|covered| !covered.is_disjoint(ids)));
            }
        }
    }
    Ok(())
}

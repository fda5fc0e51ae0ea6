//! An entity is in focus when the indexing has its heading, or a narrower one.

use std::collections::{HashMap, HashSet};

use focalis_lexicon::{Finding, Linker};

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

    /// The ids of a heading's concept.
    fn of_heading(&self, Heading { concept, name, .. }: &Heading) -> Ids {
        let name = name.as_deref().unwrap_or_default();
        // Beside an id, a name only finds the same concept under an id that is not MeSH's.
        let own = self
            .own
            .ids_named(name)
            .filter(|id| concept.is_none() || self.mesh.upwards(id).is_empty());
        let mesh = self.mesh.ids_named(name).filter(|id| concept.is_none() && self.is_in_mesh(id));
        let own = own.filter(|id| !id.starts_with("NCBIGene:") || self.mesh.upwards(id).is_empty());
        concept.as_deref().into_iter().chain(own).chain(mesh).map(str::to_owned).collect()
    }

    fn is_in_mesh(&self, id: &str) -> bool {
        self.mesh.references(id).into_iter().chain([id]).any(|id| id.starts_with("MESH:"))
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
        let is_foreign = concept
            .as_ref()
            .is_some_and(|id| !id.starts_with("MESH:") && self.mesh.upwards(id).is_empty());
        let named = self.mesh.ids_named(if is_foreign { name } else { "" });
        self.with_references(
            concept.as_deref().into_iter().chain(named).map(str::to_owned).collect(),
        )
    }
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
                .entry(entity.concept.clone())
                .or_insert_with(|| terminology.of_entity(entity));
            if ids.iter().any(|id| id.starts_with(DESCRIPTOR) || listed.contains(id)) {
                entity.focus = Some(covered.iter().any(|covered| !covered.is_disjoint(ids)));
            }
        }
    }
    Ok(())
}

//! Some concepts, with all that lies under them.

use std::collections::HashSet;
use std::path::Path;

use crate::error::{Error, Result};
use crate::{Linker, Step, lists};

/// The concepts that a user asked for.
pub struct Selection<'a> {
    linker: &'a Linker,
    ids: HashSet<String>,
}

fn is_curie(entry: &str) -> bool {
    entry.contains(':') && !entry.contains(char::is_whitespace)
}

impl Linker {
    /// An empty selection among its concepts.
    pub fn selection(&self) -> Selection<'_> {
        Selection { linker: self, ids: HashSet::new() }
    }

    /// The ids of the concepts that have this very name, in any spelling.
    pub fn ids_named(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.lookup(name).into_iter().filter(|found| found.step <= Step::Folded);
        named.filter_map(|found| found.concept.id)
    }

    /// A concept's own ids and those of its parents; none if it is unknown.
    pub fn upwards(&self, id: &str) -> Vec<&str> {
        let nodes = self.stack.nodes(id);
        nodes.iter().flat_map(|(lexicon, node)| lexicon.parents(node).chain([node.id])).collect()
    }

    /// A concept's ids in other terminologies.
    pub fn references(&self, id: &str) -> Vec<&str> {
        self.stack.nodes(id).iter().flat_map(|(_, node)| node.references()).collect()
    }
}

impl Selection<'_> {
    /// Adds an id, a name, or a file that lists some. It returns a warning of what is unknown.
    pub fn add(&mut self, choice: &Path) -> Result<Option<String>> {
        let is_file = choice.exists() && !choice.is_dir();
        let entries =
            if is_file { lists::read(choice)? } else { vec![choice.display().to_string()] };
        let unknown: Vec<_> = entries.iter().filter(|entry| !self.add_entry(entry)).collect();
        let cause = match is_file {
            _ if unknown.is_empty() => return Ok(None),
            true => lists::describe_unknown(&unknown, entries.len()),
            false => "it is no file, and no lexicon has a concept with this id or name".into(),
        };
        // The input may bring ids that no lexicon has.
        match unknown.len() < entries.len() || entries.iter().any(|entry| is_curie(entry)) {
            true => Ok(Some(Error::new(choice, cause).to_string())),
            false => Err(Error::new(choice, cause)),
        }
    }

    fn add_entry(&mut self, entry: &str) -> bool {
        self.ids.insert(entry.to_owned());
        if !self.linker.stack.nodes(entry).is_empty() {
            return true;
        }
        let ids: Vec<_> = self.linker.ids_named(entry).collect();
        self.ids.extend(ids.iter().map(|&id| id.to_owned()));
        !ids.is_empty()
    }

    /// Whether the concept, one of its ancestors, or a reference of any of them was asked for.
    pub fn covers(&self, id: &str) -> bool {
        let (mut open, mut seen) = (vec![id], HashSet::from([id]));
        while let Some(id) = open.pop() {
            if self.linker.references(id).into_iter().chain([id]).any(|id| self.ids.contains(id)) {
                return true;
            }
            open.extend(self.linker.upwards(id).into_iter().filter(|&id| seen.insert(id)));
        }
        false
    }
}

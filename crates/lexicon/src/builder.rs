//! Compiling concepts and their names.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::error::{Error, Result};
use crate::file::{self, Parts, push_number};
use crate::keys::keys_of;
use crate::term_list::{self, Row};

/// Collects term lists, and compiles them into one lexicon.
#[derive(Default)]
pub struct LexiconBuilder {
    /// Id, name and type of each concept.
    concepts: Vec<[String; 3]>,
    /// A concept's number by its id and type.
    numbers: HashMap<(String, String), usize>,
    names: Vec<Name>,
    sources: usize,
}

struct Name {
    key: String,
    source: usize,
    is_synonym: bool,
    concept: usize,
}

impl LexiconBuilder {
    /// Adds a term list. Where lists share a name, the last one's concept comes first.
    pub fn add_source(&mut self, path: &Path) -> Result<()> {
        let bytes = std::fs::read(path).map_err(|cause| Error::new(path, cause))?;
        self.add_bytes(path, bytes)
    }

    pub(crate) fn add_bytes(&mut self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        self.sources += 1;
        term_list::read(path, bytes, |row| self.add(row))
    }

    /// Rows of one id and type are one concept, which the first of them names.
    fn add(&mut self, row: Row) -> std::result::Result<(), String> {
        let fresh = self.concepts.len();
        let concept = match row.id.as_str() {
            "" => fresh,
            id => *self.numbers.entry((id.to_owned(), row.kind.clone())).or_insert(fresh),
        };
        let known = self.names.len();
        for (index, name) in std::iter::once(&row.name).chain(&row.synonyms).enumerate() {
            let (source, is_synonym) = (self.sources, index > 0 || concept != fresh);
            let names = keys_of(name).into_iter();
            self.names.extend(names.map(|key| Name { key, source, is_synonym, concept }));
        }
        if self.names.len() == known {
            return Err(format!("the name {:?} has no letter or digit to match", row.name));
        }
        if concept == fresh {
            self.concepts.push([row.id, row.name, row.kind]);
        }
        Ok(())
    }

    /// How many concepts it holds.
    pub fn concept_count(&self) -> usize {
        self.concepts.len()
    }

    /// Writes the compiled lexicon, whole or not at all.
    pub fn write(self, path: &Path) -> Result<()> {
        let bytes = self.compile().map_err(|cause| Error::new(path, cause))?;
        focalis_doc::write_atomically(path, &bytes).map_err(|cause| Error::new(path, cause))
    }

    pub(crate) fn compile(mut self) -> std::result::Result<Vec<u8>, String> {
        let mut by_id: Vec<usize> = (0..self.concepts.len()).collect();
        by_id.sort_by_key(|&concept| &self.concepts[concept][0]);
        let mut renumbered = vec![0; by_id.len()];
        let (mut bounds, mut concepts) = (vec![0; 4], Vec::new());
        for (number, &concept) in by_id.iter().enumerate() {
            renumbered[concept] = number;
            concepts.extend(self.concepts[concept].join("\t").bytes());
            push_number(&mut bounds, concepts.len())?;
        }

        self.names.sort_unstable_by(|a, b| {
            let precedence = |name: &Name| (name.is_synonym, name.concept);
            a.key.cmp(&b.key).then(b.source.cmp(&a.source)).then(precedence(a).cmp(&precedence(b)))
        });
        let (mut keys, mut senses) = (fst::MapBuilder::memory(), Vec::new());
        // Synonyms have the same senses, which are stored once.
        let mut stored: HashMap<Vec<usize>, usize> = HashMap::new();
        for names in self.names.chunk_by(|a, b| a.key == b.key) {
            let mut seen = BTreeSet::new();
            let numbers = names.iter().map(|name| renumbered[name.concept]);
            let numbers: Vec<usize> = numbers.filter(|&number| seen.insert(number)).collect();
            let end = senses.len() / 4;
            let position = *stored.entry(numbers.clone()).or_insert(end);
            if position == end {
                push_number(&mut senses, numbers.len())?;
                numbers.into_iter().try_for_each(|number| push_number(&mut senses, number))?;
            }
            keys.insert(&names[0].key, position as u64).map_err(|cause| cause.to_string())?;
        }
        let keys = keys.into_inner().map_err(|cause| cause.to_string())?;

        let types: BTreeSet<&str> = self.concepts.iter().map(|[_, _, kind]| &**kind).collect();
        let types = Vec::from_iter(types).join("\n").into_bytes();
        file::assemble(Parts { keys, senses, bounds, concepts, types })
    }
}

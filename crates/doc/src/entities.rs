//! Grouping mentions into entities.

use std::collections::HashMap;

use crate::{Document, Entity, fold};

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Concept(&'a str),
    Unlinked { kind: &'a str, folded: String },
}

impl Document {
    /// Replaces the entities with unranked ones: one for each concept, and one for each type and
    /// folded text or long form among unlinked mentions. `name_of` gives a concept's preferred name.
    pub fn group_entities(&mut self, name_of: impl Fn(&str) -> Option<String>) {
        let mut positions = HashMap::new();
        self.entities.clear();
        for (index, mention) in self.mentions.iter().enumerate() {
            let mut keys: Vec<_> = mention.concept_ids().map(Key::Concept).collect();
            let name = mention.long_form.as_ref().unwrap_or(&mention.text);
            if keys.is_empty() {
                keys.push(Key::Unlinked { kind: &mention.kind, folded: fold(name) });
            }
            for key in keys {
                let position = *positions.entry(key).or_insert_with_key(|key| {
                    let concept = match key {
                        Key::Concept(id) => Some(*id),
                        Key::Unlinked { .. } => None,
                    };
                    self.entities.push(Entity {
                        concept: concept.map(str::to_owned),
                        name: concept.and_then(&name_of).unwrap_or_else(|| name.clone()),
                        kind: mention.kind.clone(),
                        ..Entity::default()
                    });
                    self.entities.len() - 1
                });
                let members = &mut self.entities[position].mentions;
                if members.last() != Some(&index) {
                    members.push(index);
                }
            }
        }
    }

    /// Sorts the entities by falling score, then by first mention.
    pub fn sort_entities(&mut self) {
        let score = |entity: &Entity| entity.score.unwrap_or(0.0);
        let first = |entity: &Entity| entity.mentions.first().copied().unwrap_or(usize::MAX);
        self.entities.sort_by(|a, b| score(b).total_cmp(&score(a)).then(first(a).cmp(&first(b))));
    }
}

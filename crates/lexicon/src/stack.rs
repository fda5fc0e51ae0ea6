//! Several lexicons as one.

use crate::compiled::{Node, Sense};
use crate::lists::BlockList;
use crate::{Concept, Lexicon};

/// Which of a lexicon's names are looked for in the text. All of them serve for linking.
#[derive(Clone, Debug)]
pub enum Finding {
    /// Every name.
    All,
    /// The names of concepts of these types.
    Only(Vec<String>),
}

pub struct Layer {
    pub lexicon: Lexicon,
    /// For each of its types, whether its names are looked for.
    pub finds: Vec<bool>,
}

/// The first layer's ids win.
#[derive(Default)]
pub struct Stack {
    pub layers: Vec<Layer>,
    pub blocked: BlockList,
}

impl Stack {
    pub fn push(&mut self, lexicon: Lexicon, finding: &Finding) {
        let finds = lexicon.types().iter().map(|kind| match finding {
            Finding::All => true,
            Finding::Only(kinds) => kinds.contains(kind),
        });
        self.layers.insert(0, Layer { finds: finds.collect(), lexicon });
    }

    pub fn lexicons(&self) -> impl Iterator<Item = &Lexicon> {
        self.layers.iter().map(|layer| &layer.lexicon)
    }

    /// The layers that have names to look for in text.
    pub fn finders(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.finds.contains(&true))
    }

    /// The concept of a sense of `key`, unless that match is blocked.
    pub fn concept<'a>(
        &self,
        lexicon: &'a Lexicon,
        key: &str,
        sense: Sense,
    ) -> Option<Concept<'a>> {
        lexicon.concept(sense).filter(|concept| !self.blocked.blocks(key, concept.id.unwrap_or("")))
    }

    /// The nodes with this id; failing that, those that refer to it.
    pub fn nodes(&self, id: &str) -> Vec<(&Lexicon, Node<'_>)> {
        let own: Vec<_> = self.lexicons().filter_map(|l| Some((l, l.with_id(id)?))).collect();
        if own.iter().any(|(_, node)| !node.name.is_empty()) {
            return own;
        }
        let referring = self.lexicons().filter_map(|l| Some((l, l.referring_to(id)?)));
        own.into_iter().chain(referring).collect()
    }
}

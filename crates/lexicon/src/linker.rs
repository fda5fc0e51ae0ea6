//! Lexicons at work on a document: linking its mentions, and adding those that they find.

use std::collections::BTreeSet;
use std::path::Path;

use focalis_doc::{Document, IndexedText, split_sentences, split_words};

use crate::error::Result;
use crate::keys::Tokens;
use crate::linking::Linking;
use crate::local::{Abbreviations, Genera};
use crate::merge::merge;
use crate::search::{STAGES, search};
use crate::stack::Stack;
use crate::tagger::Tagger;
use crate::types::TypeMap;
use crate::{Finding, Lexicon, Match, ties};

/// A stack of lexicons, of which the last one's ids win.
#[derive(Default)]
pub struct Linker {
    pub(crate) stack: Stack,
    types: TypeMap,
    all_matches: bool,
}

impl Linker {
    /// Puts a lexicon on top.
    pub fn push(&mut self, lexicon: Lexicon, finding: &Finding) {
        self.stack.push(lexicon, finding);
    }

    /// Finds every name, and not only the leftmost longest.
    pub fn set_all_matches(&mut self, all_matches: bool) {
        self.all_matches = all_matches;
    }

    /// Stops matching what this file lists.
    pub fn block(&mut self, list: &Path) -> Result<()> {
        self.stack.blocked.add(list)
    }

    /// Sets which type of concept each of these types of mention links to. It refuses a type that
    /// no lexicon has.
    pub fn map_types(&mut self, pairs: Vec<(String, String)>) -> std::result::Result<(), String> {
        self.types = TypeMap(pairs);
        let known: Vec<_> = self.stack.lexicons().flat_map(Lexicon::types).collect();
        match self.types.unknown_target(&known) {
            Some(kind) => Err(format!("no lexicon has the type {kind:?}; they have {known:?}")),
            None => Ok(()),
        }
    }

    /// Whether a lexicon has concepts that a mention of this type may link to.
    pub fn can_link(&self, kind: &str) -> bool {
        self.stack.lexicons().flat_map(Lexicon::types).any(|other| self.types.allows(kind, other))
    }

    /// The types of the mentions that it adds.
    pub fn found_types(&self) -> BTreeSet<&String> {
        let all = self.stack.layers.iter().flat_map(|l| l.lexicon.types().iter().zip(&l.finds));
        all.filter_map(|(kind, is_found)| is_found.then_some(kind)).collect()
    }

    /// The preferred name of a concept.
    pub fn name_of(&self, id: &str) -> Option<&str> {
        let mut names = self.stack.lexicons().filter_map(|lexicon| lexicon.with_id(id));
        names.find(|node| !node.name.is_empty()).map(|node| node.name)
    }

    /// The concepts of any type that a name matches, in order of precedence. A later step is tried
    /// only where the earlier ones find nothing.
    pub fn lookup(&self, name: &str) -> Vec<Match<'_>> {
        let at_stage = |stage| -> Vec<_> {
            self.stack
                .lexicons()
                .flat_map(|l| search(&self.stack, l, name, stage))
                .filter(Match::is_sure)
                .collect()
        };
        STAGES.into_iter().map(at_stage).find(|matches| !matches.is_empty()).unwrap_or_default()
    }

    /// Links the document's mentions anew.
    pub fn link(&self, document: &mut Document) {
        self.run(document, false);
    }

    /// Links the document's mentions, and merges in the names that stand in its text.
    pub fn annotate(&self, document: &mut Document) {
        self.run(document, self.stack.finders().next().is_some());
    }

    fn run(&self, document: &mut Document, finds_names: bool) {
        let (words, text) = (split_words(&document.text), &IndexedText::new(&document.text));
        let (sentences, tokens) =
            (split_sentences(&words, &document.sections), &Tokens::new(&words));
        let defined = &Abbreviations::defined_in(&words, &sentences, text);
        let (stack, genera) = (&self.stack, &Genera::new(tokens, &document.text));

        let implied = Abbreviations::implied_by(&document.mentions, &words, text);
        let linking = Linking { stack, types: &self.types, text, defined, implied, genera };
        let linked = linking.link(std::mem::take(&mut document.mentions));

        let all_matches = self.all_matches;
        let tagger = Tagger { stack, all_matches, text, tokens, abbreviations: defined, genera };
        let found = if finds_names { tagger.find_all(&words, &sentences) } else { Vec::new() };

        let certain = ties::certain(linked.iter().chain(&found));
        let mut mentions =
            linked.into_iter().map(|named| ties::settle(named, &certain).0).collect();
        let found = found.into_iter().map(|named| {
            let (mut mention, concept) = ties::settle(named, &certain);
            concept.inspect(|concept| concept.kind.clone_into(&mut mention.kind));
            mention
        });
        merge(&mut mentions, found.collect());
        document.mentions = mentions;
        document.sort_mentions();
    }
}

//! The stages in order: recognise, link, rank.

use std::collections::BTreeSet;

use focalis_focus::Ranker;
use focalis_lexicon::{Linker, Match, Selection};
use focalis_recogniser::Recogniser;
use rayon::prelude::*;

use crate::{Document, PipelineBuilder, Result};

/// Finds mentions, links them to concepts, and ranks the entities by focus.
///
/// A document's result does not depend on the others in its batch, or on the number of threads.
pub struct Pipeline {
    pub(crate) recogniser: Option<Recogniser>,
    pub(crate) explain: bool,
    pub(crate) linker: Linker,
    pub(crate) ranker: Option<Ranker>,
}

impl Pipeline {
    /// Starts from the built-in defaults.
    pub fn builder() -> PipelineBuilder {
        PipelineBuilder::default()
    }

    /// The types of the mentions that it finds, sorted.
    pub fn types(&self) -> Vec<&str> {
        let recognised = self.recogniser.iter().flat_map(Recogniser::types);
        let types: BTreeSet<_> = recognised.chain(self.linker.found_types()).collect();
        types.into_iter().map(String::as_str).collect()
    }

    /// Replaces the annotations of each document. Many at once keep all cores busy.
    pub fn annotate<'a>(
        &self,
        documents: impl IntoIterator<Item = &'a mut Document>,
    ) -> Result<()> {
        let documents: Vec<&mut Document> = documents.into_iter().collect();
        let found = match &self.recogniser {
            Some(recogniser) => recogniser.recognise(
                &documents.iter().map(|document| &**document).collect::<Vec<_>>(),
                self.explain,
            )?,
            None => vec![Default::default(); documents.len()],
        };
        documents.into_par_iter().zip(found).try_for_each(|(document, found)| {
            (document.mentions, document.frames) = found;
            document.entities.clear();
            document.relations.clear();
            self.linker.annotate(document);
            self.rank_one(document)
        })
    }

    /// Annotates a string, as a document with the id `text`.
    pub fn annotate_text(&self, text: impl Into<String>) -> Result<Document> {
        let mut document = Document::new("text", text);
        self.annotate([&mut document])?;
        Ok(document)
    }

    /// Links the mentions that each document has, and forms and ranks its entities anew.
    pub fn link<'a>(&self, documents: impl IntoIterator<Item = &'a mut Document>) -> Result<()> {
        let documents: Vec<&mut Document> = documents.into_iter().collect();
        documents.into_par_iter().try_for_each(|document| {
            document.entities.clear();
            self.linker.link(document);
            self.rank_one(document)
        })
    }

    /// Whether its lexicons have concepts that a mention of this type may link to.
    pub fn can_link(&self, kind: &str) -> bool {
        self.linker.can_link(kind)
    }

    /// An empty selection among its lexicons' concepts.
    pub fn selection(&self) -> Selection<'_> {
        self.linker.selection()
    }

    /// Ranks the entities that each document has, or else those that its mentions form. Their
    /// `focus` and `score` are ignored.
    pub fn rank<'a>(&self, documents: impl IntoIterator<Item = &'a mut Document>) -> Result<()> {
        let documents: Vec<&mut Document> = documents.into_iter().collect();
        documents.into_par_iter().try_for_each(|document| self.rank_one(document))
    }

    /// The concepts that a name matches in its lexicons, in order of precedence.
    pub fn lookup(&self, name: &str) -> Vec<Match<'_>> {
        self.linker.lookup(name)
    }

    fn rank_one(&self, document: &mut Document) -> Result<()> {
        if document.entities.is_empty() {
            document.group_entities(|id| self.linker.name_of(id).map(str::to_owned));
        }
        if let Some(ranker) = &self.ranker {
            return Ok(ranker.rank(document)?);
        }
        for entity in &mut document.entities {
            (entity.focus, entity.score) = (None, None);
        }
        document.sort_entities();
        Ok(())
    }
}

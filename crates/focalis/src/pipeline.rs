//! The stages in order: recognise, link, rank.

use std::collections::BTreeSet;
use std::sync::Arc;

use focalis_focus::DiscourseTagger;
use focalis_lexicon::{Linker, Match, Reviewer, Selection};
use focalis_nn::WordStates;
use focalis_recogniser::{Recognised, Recogniser, Wanted};
use rayon::prelude::*;

use crate::flat::flatten;
use crate::ranking::Ranking;
use crate::{Document, Error, PipelineBuilder, Result};

/// Finds mentions, links them to concepts, and ranks the entities by focus.
///
/// A document's result does not depend on the others in its batch, or on the number of threads.
pub struct Pipeline {
    pub(crate) recogniser: Option<Arc<Recogniser>>,
    pub(crate) shows_frames: bool,
    pub(crate) reviewer: Option<Reviewer>,
    pub(crate) linker: Linker,
    pub(crate) is_flat: bool,
    pub(crate) ranking: Option<Ranking>,
    pub(crate) discourse: Option<DiscourseTagger>,
}

impl Pipeline {
    /// Starts from the built-in defaults.
    pub fn builder() -> PipelineBuilder {
        PipelineBuilder::default()
    }

    /// The types of the mentions that it finds, sorted.
    pub fn types(&self) -> Vec<&str> {
        let recognised = self.recogniser.iter().flat_map(|recogniser| recogniser.types());
        let types: BTreeSet<_> = recognised.chain(self.linker.found_types()).collect();
        types.into_iter().map(String::as_str).collect()
    }

    /// Refuses a list of wanted types with one that it never finds, which is likely a slip.
    #[doc(hidden)]
    pub fn check_types(&self, wanted: &[String]) -> Result<()> {
        let found = self.types();
        match wanted.iter().find(|kind| !found.contains(&kind.as_str())) {
            Some(kind) => Err(Error::Settings(format!(
                "neither the model nor a lexicon finds {kind:?}; they find {found:?}"
            ))),
            None => Ok(()),
        }
    }

    /// Replaces the annotations of each document. Many at once keep all cores busy.
    pub fn annotate<'a>(
        &self,
        documents: impl IntoIterator<Item = &'a mut Document>,
    ) -> Result<()> {
        let mut documents: Vec<&mut Document> = documents.into_iter().collect();
        let read_by_ranker = self.ranking.as_ref().and_then(|ranking| ranking.reads.as_ref());
        let is_shared =
            self.recogniser.as_ref().zip(read_by_ranker).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        let wanted = Wanted { mentions: true, frames: self.shows_frames, states: is_shared };
        let found = match &self.recogniser {
            Some(recogniser) => recogniser.recognise(&borrowed(&documents), wanted)?,
            None => documents.iter().map(|_| Recognised::default()).collect(),
        };
        let states = documents.par_iter_mut().zip(found).map(|(document, found)| {
            (document.mentions, document.frames) = (found.mentions, found.frames);
            document.entities.clear();
            document.relations.clear();
            document.discourse.clear();
            if let Some(reviewer) = &self.reviewer {
                reviewer.review(document);
            }
            self.linker.annotate(document);
            if self.is_flat {
                flatten(document);
            }
            found.states
        });
        let states = states.collect();
        self.rank_with(documents, is_shared.then_some(states))
    }

    /// Annotates a string, as a document with the id `text`.
    pub fn annotate_text(&self, text: impl Into<String>) -> Result<Document> {
        let mut document = Document::new("text", text);
        self.annotate([&mut document])?;
        Ok(document)
    }

    /// Links the mentions that each document has, and forms and ranks its entities anew.
    pub fn link<'a>(&self, documents: impl IntoIterator<Item = &'a mut Document>) -> Result<()> {
        let mut documents: Vec<&mut Document> = documents.into_iter().collect();
        documents.par_iter_mut().for_each(|document| {
            document.entities.clear();
            self.linker.link(document);
        });
        self.rank_with(documents, None)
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
        self.rank_with(documents.into_iter().collect(), None)
    }

    /// The subwords of a document that its ranker reads, if it does not read all.
    pub fn focus_reach(&self) -> Option<usize> {
        self.ranking.as_ref()?.ranker.reach()
    }

    /// The concepts that a name matches in its lexicons, in order of precedence.
    pub fn lookup(&self, name: &str) -> Vec<Match<'_>> {
        self.linker.lookup(name)
    }

    /// `states` are those that the ranker reads, if the recogniser has left them.
    fn rank_with(
        &self,
        mut documents: Vec<&mut Document>,
        states: Option<Vec<WordStates>>,
    ) -> Result<()> {
        documents.par_iter_mut().for_each(|document| {
            if document.entities.is_empty() {
                document.group_entities(|id| self.linker.name_of(id).map(str::to_owned));
            }
            if let Some(tagger) = &self.discourse {
                document.discourse = tagger.tag(document);
            }
        });
        let Some(ranking) = &self.ranking else {
            documents.into_iter().for_each(unrank);
            return Ok(());
        };
        let states = states.map_or_else(|| ranking.states(&borrowed(&documents)), Ok)?;
        let pairs = documents.into_par_iter().zip(states);
        Ok(pairs.try_for_each(|(document, states)| {
            ranking.ranker.rank(document, &states, ranking.gives_reasons)
        })?)
    }
}

fn borrowed<'a>(documents: &'a [&mut Document]) -> Vec<&'a Document> {
    documents.iter().map(|document| &**document).collect()
}

fn unrank(document: &mut Document) {
    for entity in &mut document.entities {
        (entity.focus, entity.score, entity.focus_reason) = (None, None, None);
    }
    document.sort_entities();
}

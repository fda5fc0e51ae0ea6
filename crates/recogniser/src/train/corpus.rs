//! The corpora of a run, and the types and guidelines that a model gets from them.

use std::collections::BTreeSet;

use focalis_doc::Document;
use focalis_nn::{Calibration, Error, Result};
use serde::Serialize;

use crate::architecture::{Architecture, DEFAULT_GUIDELINE, Guideline};
use crate::marking::Marking;
use crate::recipe::{CorpusRecipe, Decoder};

/// Annotated documents that follow one guideline and mark the same types.
#[derive(Clone, Debug, Serialize)]
pub struct Corpus {
    /// What to learn from.
    pub train: Vec<Document>,
    /// What chooses the best epoch and calibrates the scores.
    pub dev: Vec<Document>,
    pub(super) recipe: CorpusRecipe,
}

fn types_in(documents: &[Document]) -> BTreeSet<&String> {
    documents.iter().flat_map(|document| &document.mentions).map(|mention| &mention.kind).collect()
}

impl Corpus {
    /// Renames the documents' types as the recipe says.
    pub fn new(mut train: Vec<Document>, mut dev: Vec<Document>, recipe: CorpusRecipe) -> Self {
        let documents = train.iter_mut().chain(&mut dev);
        for mention in documents.flat_map(|document| &mut document.mentions) {
            if let Some(name) = recipe.rename.get(&mention.kind) {
                mention.kind.clone_from(name);
            }
        }
        Self { train, dev, recipe }
    }

    /// What messages and scores call it.
    pub(super) fn name(&self) -> String {
        self.recipe.name()
    }

    /// Those of `types` of which it has every mention.
    pub(super) fn marks(&self, types: &[String]) -> Vec<String> {
        let marks = match &self.recipe.marks {
            Some(marks) => marks.iter().collect(),
            None => types_in(&self.train),
        };
        types.iter().filter(|kind| marks.contains(kind)).cloned().collect()
    }

    pub(super) fn marking(&self, architecture: &Architecture) -> Marking {
        let mut guidelines = architecture.guidelines.iter();
        let guideline = guidelines.position(|own| own.name == self.recipe.guideline);
        let mut marking = architecture.marking(guideline.unwrap_or(0));
        let (types, marks) = (&architecture.types, self.marks(&architecture.types));
        let is_open =
            |kind: &usize| !marking.foreign.contains(kind) && !marks.contains(&types[*kind]);
        marking.unmarked = (0..types.len()).filter(is_open).collect();
        marking
    }

    /// Whether its dev documents can score a model of these types.
    pub(super) fn can_score(&self, types: &[String]) -> bool {
        let present = types_in(&self.dev);
        self.marks(types).iter().any(|kind| present.contains(kind))
    }
}

fn refuse<T>(cause: String) -> Result<T> {
    Err(Error::Training(cause))
}

/// The types to learn: those `asked` for, or else all.
pub(super) fn choose_types(corpora: &[Corpus], asked: &[String]) -> Result<Vec<String>> {
    let present: BTreeSet<_> = corpora.iter().flat_map(|corpus| types_in(&corpus.train)).collect();
    if present.is_empty() {
        return refuse("the training data has no mentions".into());
    }
    let mut named =
        asked.iter().chain(corpora.iter().flat_map(|c| c.recipe.marks.iter().flatten()));
    if let Some(absent) = named.find(|kind| !present.contains(kind)) {
        return refuse(format!(
            "the training data has no mention of type {absent:?}; it has {present:?}"
        ));
    }
    let chosen = if asked.is_empty() { present } else { asked.iter().collect() };
    let types: Vec<String> = chosen.iter().copied().cloned().collect();
    if !corpora.iter().any(|corpus| corpus.can_score(&types)) {
        return refuse(format!(
            "the dev data has no mention of {chosen:?}, so no epoch could be chosen"
        ));
    }
    Ok(types)
}

/// The corpora's guidelines, with the one to follow by default first; none if all have the default.
pub(super) fn guidelines(
    corpora: &[Corpus],
    types: &[String],
    decoder: Decoder,
) -> Result<Vec<Guideline>> {
    let mut guidelines: Vec<Guideline> = Vec::new();
    for name in corpora.iter().map(|corpus| &corpus.recipe.guideline) {
        if guidelines.iter().any(|guideline| guideline.name == *name) {
            continue;
        }
        let own = || corpora.iter().filter(|corpus| corpus.recipe.guideline == *name);
        let marked: BTreeSet<String> = own().flat_map(|corpus| corpus.marks(types)).collect();
        for corpus in own() {
            let present = types_in(&corpus.train);
            let mut learned = types.iter().filter(|kind| present.contains(kind));
            if let Some(kind) = learned.find(|kind| !marked.contains(*kind)) {
                return refuse(format!(
                    "{} has mentions of {kind:?}, which no corpus of its guideline marks; add it \
                     to marks, or leave it out of types",
                    corpus.name()
                ));
            }
            let is_partial = corpus.marks(types).len() < types.len();
            if decoder != Decoder::Pointer && is_partial {
                return refuse("only the pointer learns from corpora of different types".into());
            }
        }
        if marked.is_empty() {
            return refuse(format!("the guideline {name:?} marks none of {types:?}"));
        }
        let is_scored = own().any(|corpus| corpus.can_score(types));
        guidelines.push(Guideline {
            name: name.clone(),
            types: marked.into_iter().collect(),
            calibration: is_scored.then(Calibration::default),
        });
    }
    if matches!(&guidelines[..], [only] if only.name == DEFAULT_GUIDELINE) {
        return Ok(Vec::new());
    }
    guidelines.sort_by_key(|guideline| {
        (guideline.name != DEFAULT_GUIDELINE, guideline.calibration.is_none())
    });
    match guidelines[0].calibration {
        Some(_) => Ok(guidelines),
        None => refuse("the default guideline needs a corpus with dev data".into()),
    }
}

//! Making a ranker's training data from subject headings or a curator's table.

mod corrections;
mod headings;
mod indexing;
mod tables;

use std::collections::HashMap;
use std::path::PathBuf;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::{Document, Error, Pipeline, Record, Result};
pub use focalis_focus::masked_text;
pub use tables::tables;

/// Where the labels come from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Labelling {
    /// The types to label, or all if there are none.
    pub types: Vec<String>,
    /// Whether only major topics are in focus.
    pub major_only: bool,
    /// Whether records that a machine indexed are left out.
    pub skip_automated: bool,
    /// Records whose headings go to the documents with the same ids.
    pub indexing: Vec<PathBuf>,
    /// A corrected entity table, whose labels overrule the headings.
    pub labels: Option<PathBuf>,
}

/// Gives the entities their `focus`, and returns the documents that have a label. The pipeline
/// annotates those that have no mentions. `note` hears of all that is left out.
pub fn label(
    records: Vec<Record>,
    pipeline: &Pipeline,
    labelling: &Labelling,
    note: &mut dyn FnMut(String),
) -> Result<Vec<Document>> {
    let mut documents = current(records, note);
    indexing::prepare(&mut documents, labelling, note)?;

    for batch in documents.chunks_mut(256) {
        let (bare, annotated): (Vec<_>, Vec<_>) =
            batch.iter_mut().partition(|document| document.mentions.is_empty());
        pipeline.annotate(bare)?;
        pipeline.rank(annotated)?;
    }
    for document in &mut documents {
        if !labelling.types.is_empty() {
            document.retain_types(&labelling.types);
        }
        for entity in &mut document.entities {
            (entity.focus, entity.score, entity.focus_reason) = (None, None, None);
        }
    }
    headings::label(&mut documents, &pipeline.linker, labelling.major_only)?;
    match &labelling.labels {
        Some(table) => corrections::apply(&mut documents, table, note)?,
        None => drop_unlabelled(&mut documents, note),
    }
    keep(&mut documents, "with no entity to label", note, |document| {
        document.entities.iter().any(|entity| entity.focus.is_some())
    });
    let labels = || {
        documents.iter().flat_map(|document| &document.entities).filter_map(|entity| entity.focus)
    };
    match labels().next() {
        None => {
            return Err(Error::Data("no document mentions an entity that can be labelled".into()));
        }
        Some(first) if labels().all(|label| label == first) => {
            note("all entities are of one class, and training needs focus and background".into())
        }
        Some(_) => {}
    }
    Ok(documents)
}

/// The documents that no later record replaces or deletes.
fn current(records: Vec<Record>, note: &mut dyn FnMut(String)) -> Vec<Document> {
    let (mut last, mut documents) = (HashMap::new(), Vec::new());
    for record in records {
        match record {
            Record::Deletion(id) => drop(last.remove(&id)),
            Record::Document(document) => {
                last.insert(document.id.clone(), documents.len());
                documents.push(document);
            }
        }
    }
    let mut positions = 0..;
    keep(
        &mut documents,
        "that a later record with the same id replaces or deletes",
        note,
        |document| positions.next().as_ref() == last.get(&document.id),
    );
    documents
}

fn keep(
    documents: &mut Vec<Document>,
    others: &str,
    note: &mut dyn FnMut(String),
    is_kept: impl FnMut(&Document) -> bool,
) {
    let before = documents.len();
    documents.retain(is_kept);
    if documents.len() < before {
        note(format!("left out {} documents {others}", before - documents.len()));
    }
}

fn drop_unlabelled(documents: &mut [Document], note: &mut dyn FnMut(String)) {
    let mut unlabelled = documents
        .iter()
        .flat_map(|document| &document.entities)
        .filter(|entity| entity.focus.is_none());
    if let Some(first) = unlabelled.next() {
        note(format!(
            "left out {} entities that have no heading, such as {:?}",
            1 + unlabelled.count(),
            first.name
        ));
    }
    documents
        .iter_mut()
        .for_each(|document| document.retain_entities(|entity| entity.focus.is_some()));
}

/// Splits off a `share` of the documents, and returns the rest and that share, each in order. The
/// choice depends on the seed and the ids alone.
pub fn split(documents: Vec<Document>, share: f64, seed: u64) -> (Vec<Document>, Vec<Document>) {
    let mut order: Vec<_> = (0..documents.len()).collect();
    order.sort_by_key(|&at| &documents[at].id);
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let mut is_held = vec![false; documents.len()];
    order
        .iter()
        .take((share * order.len() as f64).round() as usize)
        .for_each(|&at| is_held[at] = true);
    let mut is_held = is_held.into_iter();
    documents.into_iter().partition(|_| is_held.next() == Some(false))
}

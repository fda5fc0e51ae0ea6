//! Keeping training and dev data apart.

use std::collections::{BTreeMap, HashSet};

use crate::Document;

/// One document in this many is held out.
const EVERY: usize = 10;

/// The same for two copies of a text that differ only in their spacing.
fn essence(document: &Document) -> String {
    document.text.split_whitespace().collect()
}

/// Splits off a tenth of the documents, and returns the rest and that tenth.
///
/// Both get some that are `annotated`, given two of those. Copies of a text stay together. The
/// choice depends on the texts alone, so runs with different seeds can be compared.
pub fn hold_out(
    documents: Vec<Document>,
    annotated: impl Fn(&Document) -> bool,
) -> (Vec<Document>, Vec<Document>) {
    let mut texts: BTreeMap<(u32, String), bool> = BTreeMap::new();
    for document in &documents {
        let text = essence(document);
        *texts.entry((crc32fast::hash(text.as_bytes()), text)).or_default() |= annotated(document);
    }
    let mut held = HashSet::new();
    for (wanted, first) in [(true, 1), (false, EVERY - 1)] {
        let stratum = texts.iter().filter(|&(_, &is_annotated)| is_annotated == wanted);
        held.extend(stratum.skip(first).step_by(EVERY).map(|((_, text), _)| text));
    }
    documents.into_iter().partition(|document| !held.contains(&essence(document)))
}

/// Moves to each corpus's dev data the texts that another holds out, and returns their number.
pub fn hold_out_everywhere(corpora: &mut [(Vec<Document>, Vec<Document>)]) -> usize {
    let held: HashSet<_> = corpora.iter().flat_map(|(_, dev)| dev).map(essence).collect();
    let mut moved = 0;
    for (train, dev) in corpora {
        let before = dev.len();
        dev.extend(train.extract_if(.., |document| held.contains(&essence(document))));
        moved += dev.len() - before;
    }
    moved
}

/// The dev documents whose text is in the training data too.
pub fn also_in_training<'a>(
    train: impl IntoIterator<Item = &'a Document>,
    dev: impl IntoIterator<Item = &'a Document>,
) -> Vec<&'a Document> {
    let known: HashSet<_> =
        train.into_iter().map(essence).filter(|text| !text.is_empty()).collect();
    dev.into_iter().filter(|document| known.contains(&essence(document))).collect()
}

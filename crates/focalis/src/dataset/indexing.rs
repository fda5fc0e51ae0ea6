//! Giving documents their headings, and leaving out those whose headings will not do.

use std::collections::HashMap;
use std::path::Path;

use focalis_formats::read_indexing;

use super::{Labelling, keep};
use crate::{Document, Error, Record, Result};

const METHOD: &str = "indexing_method";

pub(super) fn prepare(
    documents: &mut Vec<Document>,
    labelling: &Labelling,
    note: &mut dyn FnMut(String),
) -> Result<()> {
    labelling.indexing.iter().try_for_each(|path| join(documents, path, note))?;
    if labelling.skip_automated {
        if !documents.iter().any(|document| document.meta.contains_key(METHOD)) {
            note(
                "no record says who indexed it, so none counts as a machine's; PubMed XML says so"
                    .into(),
            );
        }
        keep(documents, "that a machine indexed", note, |document| {
            document.meta.get(METHOD).is_none_or(|method| method != "Automated")
        });
    }
    if labelling.labels.is_some() {
        return Ok(());
    }
    keep(documents, "that have no indexing", note, |document| !document.indexing.is_empty());
    if documents.is_empty() {
        return Err(Error::Data("no document has \"indexing\" to label its entities by; use PubMed or MEDLINE records with MeSH headings, or pass --indexing or --labels".into()));
    }
    if labelling.major_only {
        keep(documents, "whose indexing does not say what is major", note, |document| {
            is_indexed(document, true)
        });
    }
    match documents.is_empty() {
        true => {
            Err(Error::Data("--major-only: no document's indexing marks its major topics".into()))
        }
        false => Ok(()),
    }
}

pub(super) fn is_indexed(document: &Document, major_only: bool) -> bool {
    document.indexing.iter().any(|heading| !major_only || heading.major.is_some())
}

fn join(documents: &mut [Document], path: &Path, note: &mut dyn FnMut(String)) -> Result<()> {
    let mut by_pmid: HashMap<_, Vec<_>> = HashMap::new();
    documents
        .iter_mut()
        .for_each(|document| by_pmid.entry(pmid(document)).or_default().push(document));
    let (mut records, mut has_joined) = (read_indexing(path)?, false);
    for record in &mut records {
        let Record::Document(record) = record? else { continue };
        let own = by_pmid.get_mut(&pmid(&record)).filter(|_| !record.indexing.is_empty());
        for document in own.into_iter().flatten() {
            (document.indexing, has_joined) = (record.indexing.clone(), true);
            document
                .meta
                .extend(record.meta.get(METHOD).map(|method| (METHOD.into(), method.clone())));
        }
    }
    records.take_warnings().into_iter().for_each(|warning| note(warning.to_string()));
    match has_joined {
        true => Ok(()),
        false => Err(Error::Data(format!(
            "{}: it has no indexing for any document's PMID",
            path.display()
        ))),
    }
}

fn pmid(document: &Document) -> String {
    match document.meta.get("pmid") {
        Some(pmid) => pmid.as_str().map_or_else(|| pmid.to_string(), str::to_owned),
        None => document.id.clone(),
    }
}

//! Labels from a curator's corrected entity table.

use std::collections::HashMap;
use std::path::Path;

use focalis_doc::fold;
use focalis_formats::{Label, read_labels};

use crate::{Document, Entity, Error, Result};

fn is_meant(entity: &Entity, label: &Label) -> bool {
    match label.concept.as_str() {
        "" => fold(&entity.name) == fold(&label.name),
        concept => entity.concept.as_deref() == Some(concept),
    }
}

pub(super) fn apply(
    documents: &mut [Document],
    table: &Path,
    note: &mut dyn FnMut(String),
) -> Result<()> {
    let (labels, warnings) = read_labels(table)?;
    warnings.iter().for_each(|warning| note(warning.to_string()));
    let mut by_id: HashMap<_, _> =
        documents.iter_mut().map(|document| (&*document.id, &mut document.entities)).collect();
    let mut unmatched = Vec::new();
    for label in &labels {
        let entities =
            by_id.get_mut(&*label.id).into_iter().flat_map(|entities| entities.iter_mut());
        // An unlinked entity comes before a linked one of the same name.
        match entities
            .filter(|entity| is_meant(entity, label))
            .min_by_key(|entity| entity.concept.is_some())
        {
            Some(entity) => entity.focus = Some(label.focus),
            None => unmatched.push(label),
        }
    }
    let Some(Label { line, id, concept, name, .. }) = unmatched.first() else { return Ok(()) };
    let message = format!(
        "{}, line {line}: no input has a document {id:?} with the entity {:?}; {} of {} labels match none. \
         Give the annotated documents that the table was made from",
        table.display(),
        if concept.is_empty() { name } else { concept },
        unmatched.len(),
        labels.len(),
    );
    if unmatched.len() == labels.len() {
        return Err(Error::Data(message));
    }
    note(message);
    Ok(())
}

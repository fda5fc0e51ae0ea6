//! What a user can say about the inputs.

use std::collections::BTreeMap;

use focalis_doc::Document;

use crate::Format;

/// How to read. The default detects and guesses everything, and changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, in place of detection.
    pub format: Option<Format>,
    /// The column of a table, or field of JSON, that holds the id.
    pub id_column: Option<String>,
    /// The columns or fields that make up the text, in order.
    pub text_columns: Vec<String>,
    /// New names for the types of mentions and entities.
    pub type_names: BTreeMap<String, String>,
    /// Whether JSON records may have headings in place of a text.
    pub(crate) headings_only: bool,
}

impl ReadOptions {
    pub(super) fn rename_types(&self, document: &mut Document) {
        if self.type_names.is_empty() {
            return;
        }
        let mentions = document.mentions.iter_mut().map(|mention| &mut mention.kind);
        for kind in mentions.chain(document.entities.iter_mut().map(|entity| &mut entity.kind)) {
            if let Some(renamed) = self.type_names.get(kind) {
                kind.clone_from(renamed);
            }
        }
        document.sort_mentions();
    }
}

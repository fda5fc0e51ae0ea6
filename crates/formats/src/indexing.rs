//! Subject headings that come apart from their documents.

use std::path::Path;

use focalis_doc::Heading;
use serde::Deserialize;

use crate::{ReadError, ReadOptions, Reader};

/// An entry of a JSON record's `mesh`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a heading is a name, or has the fields name, ui and major")]
pub(crate) enum Entry {
    Name(String),
    Fields { name: Option<String>, ui: Option<String>, major: Option<bool> },
}

impl Entry {
    pub fn heading(self) -> Result<Heading, &'static str> {
        match self {
            Self::Name(name) => Ok(Heading::new(None, Some(name), None)),
            Self::Fields { name: None, ui: None, .. } => {
                Err("a heading in \"mesh\" has neither a name nor a ui")
            }
            Self::Fields { name, ui, major } => {
                let concept = ui.map(|id| if id.contains(':') { id } else { format!("MESH:{id}") });
                Ok(Heading::new(concept, name, major))
            }
        }
    }
}

/// Reads records for their `indexing`. In JSON they need no text, and may list it under `mesh`.
pub fn read_indexing(path: &Path) -> Result<Reader, ReadError> {
    Reader::open([path], ReadOptions { headings_only: true, ..ReadOptions::default() })
}

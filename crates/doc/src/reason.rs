//! Why an entity got its score.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{SectionKind, Span};

/// The evidence behind an entity's score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    /// Its mentions in each kind of section. Text outside all sections counts as `other`.
    pub sections: BTreeMap<SectionKind, usize>,
    /// The sentence that weighs most.
    pub sentence: String,
    /// Where that sentence lies.
    pub span: Span,
}

impl Reason {
    /// A reason from its parts.
    pub fn new(sections: BTreeMap<SectionKind, usize>, sentence: &str, span: Span) -> Self {
        Self { sections, sentence: sentence.to_owned(), span }
    }
}

//! What each sentence does in the argument.

use serde::{Deserialize, Serialize};

/// The role of a sentence or clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Discourse {
    Fact,
    Goal,
    Hypothesis,
    Implication,
    Method,
    None,
    Problem,
    Result,
}

impl Discourse {
    /// All roles. Stored models depend on this order.
    pub const ALL: [Self; 8] = [
        Self::Fact,
        Self::Goal,
        Self::Hypothesis,
        Self::Implication,
        Self::Method,
        Self::None,
        Self::Problem,
        Self::Result,
    ];

    /// Its name in JSON.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A sentence with its role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Statement {
    /// Its role.
    pub label: Discourse,
    /// The first code point.
    pub start: usize,
    /// One past the last code point.
    pub end: usize,
}

impl Statement {
    /// A statement over `span`.
    pub fn new(label: Discourse, span: crate::Span) -> Self {
        Self { label, start: span.start, end: span.end }
    }
}

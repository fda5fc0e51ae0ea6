//! How the recogniser came to its mentions.

use serde::{Deserialize, Serialize};

use crate::Span;

/// One decision of the pointer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The fragments of the partial mention.
    pub spans: Vec<Span>,
    /// Those fragments joined by one space.
    pub text: String,
    /// The target that was taken, then the others by falling probability.
    pub targets: Vec<Target>,
}

/// A place that the pointer may point to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// What pointing there does.
    #[serde(flatten)]
    pub to: TargetKind,
    /// The pointer's probability for it.
    pub probability: f64,
}

/// The three kinds of [`Target`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "to", rename_all = "lowercase")]
pub enum TargetKind {
    /// Nothing more starts at the partial mention's first word.
    Next,
    /// The partial mention is whole.
    End {
        /// Its type.
        #[serde(rename = "type")]
        kind: String,
    },
    /// A later word joins it.
    Word {
        /// Where the word lies.
        span: Span,
        /// The word.
        text: String,
    },
}

//! Relations, which Focalis carries from one annotated format to another.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A relation or event among mentions, concepts or other relations.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Relation {
    /// Its name in the input, by which others refer to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// What it relates.
    pub arguments: Vec<Argument>,
    /// Whatever else the input said of it.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub attributes: Map<String, Value>,
}

/// One end of a [`Relation`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Argument {
    /// The part that it plays; empty if it has no name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    /// The `id` of a mention or of another relation.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// A concept, where the relation holds for the whole document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concept: Option<String>,
}

impl Relation {
    /// A relation without attributes.
    pub fn new(id: Option<String>, kind: impl Into<String>, arguments: Vec<Argument>) -> Self {
        Self { id, kind: kind.into(), arguments, attributes: Map::new() }
    }
}

impl Argument {
    /// An argument that refers to the mention or relation with this id.
    pub fn referring(role: impl Into<String>, id: impl Into<String>) -> Self {
        Self { role: role.into(), target: Some(id.into()), concept: None }
    }

    /// An argument that is a concept.
    pub fn of_concept(concept: String) -> Self {
        Self { concept: Some(concept), ..Self::default() }
    }
}

//! A BioC document, under the names of its JSON form.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::annotations::plain;

pub(super) type Infons = Map<String, Value>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Document {
    #[serde(default, deserialize_with = "as_text")]
    pub id: String,
    #[serde(default, deserialize_with = "or_default")]
    pub infons: Infons,
    pub passages: Vec<Passage>,
    #[serde(default, deserialize_with = "or_default")]
    pub annotations: Vec<Annotation>,
    #[serde(default, deserialize_with = "or_default")]
    pub relations: Vec<Relation>,
    /// PubTator 3 puts year, journal and more beside the passages.
    #[serde(flatten, skip_serializing)]
    pub other: Infons,
}

/// A passage, or one of its sentences.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Passage {
    #[serde(deserialize_with = "as_number")]
    pub offset: usize,
    #[serde(deserialize_with = "or_default")]
    pub infons: Infons,
    #[serde(deserialize_with = "or_default")]
    pub text: String,
    #[serde(deserialize_with = "or_default")]
    pub sentences: Vec<Passage>,
    #[serde(deserialize_with = "or_default")]
    pub annotations: Vec<Annotation>,
    #[serde(deserialize_with = "or_default")]
    pub relations: Vec<Relation>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Annotation {
    #[serde(deserialize_with = "as_text")]
    pub id: String,
    #[serde(deserialize_with = "or_default")]
    pub infons: Infons,
    pub text: Option<String>,
    pub locations: Vec<Location>,
    /// Known only in XML.
    #[serde(skip)]
    pub line: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Location {
    #[serde(deserialize_with = "as_number")]
    pub offset: usize,
    #[serde(deserialize_with = "as_number")]
    pub length: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Relation {
    #[serde(deserialize_with = "as_text")]
    pub id: String,
    #[serde(deserialize_with = "or_default")]
    pub infons: Infons,
    #[serde(deserialize_with = "or_default")]
    pub nodes: Vec<Node>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Node {
    #[serde(deserialize_with = "as_text")]
    pub refid: String,
    #[serde(deserialize_with = "as_text")]
    pub role: String,
}

fn or_default<'a, D: Deserializer<'a>, T: Deserialize<'a> + Default>(
    input: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

fn as_text<'a, D: Deserializer<'a>>(input: D) -> Result<String, D::Error> {
    Ok(plain(&Value::deserialize(input)?).into())
}

fn as_number<'a, D: Deserializer<'a>>(input: D) -> Result<usize, D::Error> {
    let text = as_text(input)?;
    text.trim()
        .parse()
        .map_err(|_| serde::de::Error::custom(format!("{text:?} is no offset or length")))
}

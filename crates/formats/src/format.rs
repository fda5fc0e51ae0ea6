//! The names of the input formats.

use std::str::FromStr;

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One document a line.
    Jsonl,
    /// PubMed XML: baseline, update and efetch files.
    Pubmed,
    /// JATS articles, as PMC gives them, alone or in sets.
    Jats,
    /// One document of plain text.
    Text,
}

const NAMES: [(&str, Format); 4] = [
    ("jsonl", Format::Jsonl),
    ("pubmed", Format::Pubmed),
    ("jats", Format::Jats),
    ("text", Format::Text),
];

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        known
            .map(|&(_, format)| format)
            .ok_or_else(|| format!("the formats that can be read are {}", Self::list()))
    }
}

impl Format {
    pub(crate) fn list() -> String {
        NAMES.map(|(name, _)| name).join(", ")
    }
}

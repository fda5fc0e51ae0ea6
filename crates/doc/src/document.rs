//! The document and its parts, as they are written in JSON Lines.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::{Frame, IndexedText, Reason, Relation, Span, Statement};

/// One item of an input or output stream.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "nearly every record is a document")]
pub enum Record {
    /// A document.
    Document(Document),
    /// PubMed's notice that the record with this id is withdrawn.
    Deletion(String),
}

/// As a line of JSON Lines.
impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Document(document) => document.serialize(serializer),
            Self::Deletion(id) => json!({"id": id, "deleted": true}).serialize(serializer),
        }
    }
}

impl Record {
    /// Its document, unless it is a deletion.
    pub fn document_mut(&mut self) -> Option<&mut Document> {
        match self {
            Self::Document(document) => Some(document),
            Self::Deletion(_) => None,
        }
    }
}

/// A text with what is known about it. Stages add to it, and none rewrites its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Document {
    /// The PMID, or whatever else names the record.
    pub id: String,
    /// The whole text, which all offsets refer to.
    pub text: String,
    /// The parts of the text, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
    /// Sorted by spans, then type.
    pub mentions: Vec<Mention>,
    /// Sorted by falling score, then by first mention.
    pub entities: Vec<Entity>,
    /// What an annotated input said about its mentions or concepts. No stage adds any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relations: Vec<Relation>,
    /// The headings that came with the record: the gold standard for focus, never a model's input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub indexing: Vec<Heading>,
    /// Each decision of the recogniser, where that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<Frame>,
    /// The role of each sentence after the title, where that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub discourse: Vec<Statement>,
    /// Year, journal, DOI and any other field of the input.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub meta: Map<String, Value>,
}

impl Document {
    /// A document with no sections or annotations.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), ..Self::default() }
    }

    /// The innermost section that an offset lies in.
    pub fn section_at(&self, offset: usize) -> Option<&Section> {
        let before = self.sections.partition_point(|section| section.start <= offset);
        self.sections[..before].iter().rfind(|section| offset < section.end)
    }

    /// Sorts the mentions, keeping the entities' references to them right.
    pub fn sort_mentions(&mut self) {
        let mut numbered: Vec<_> = self.mentions.drain(..).enumerate().collect();
        numbered.sort_by(|(_, a), (_, b)| (&a.spans, &a.kind).cmp(&(&b.spans, &b.kind)));
        let mut moved_to = vec![0; numbered.len()];
        for (new, (old, mention)) in numbered.into_iter().enumerate() {
            moved_to[old] = new;
            self.mentions.push(mention);
        }
        for entity in &mut self.entities {
            entity.mentions =
                entity.mentions.iter().filter_map(|&old| moved_to.get(old).copied()).collect();
            entity.mentions.sort_unstable();
        }
    }

    /// Drops the mentions and entities of other types, keeping the references between them right.
    pub fn retain_types(&mut self, types: &[String]) {
        self.entities.retain(|entity| types.contains(&entity.kind));
        let is_kept = self.mentions.iter().map(|mention| types.contains(&mention.kind)).collect();
        self.retain_mentions(is_kept);
    }

    /// Drops the other entities, and the mentions of none that is kept.
    pub fn retain_entities(&mut self, keep: impl FnMut(&Entity) -> bool) {
        self.entities.retain(keep);
        let mut is_kept = vec![false; self.mentions.len()];
        for &mention in self.entities.iter().flat_map(|entity| &entity.mentions) {
            if let Some(is_kept) = is_kept.get_mut(mention) {
                *is_kept = true;
            }
        }
        self.retain_mentions(is_kept);
    }

    fn retain_mentions(&mut self, is_kept: Vec<bool>) {
        let mut positions = 0..;
        let moved_to: Vec<Option<usize>> =
            is_kept.iter().map(|&is_kept| if is_kept { positions.next() } else { None }).collect();
        let mut is_kept = is_kept.into_iter();
        self.mentions.retain(|_| is_kept.next() == Some(true));
        for entity in &mut self.entities {
            entity.mentions =
                entity.mentions.iter().filter_map(|&old| *moved_to.get(old)?).collect();
        }
    }
}

/// What part of an article a section is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum SectionKind {
    Title,
    Abstract,
    Introduction,
    Methods,
    Results,
    Discussion,
    Conclusions,
    Caption,
    Table,
    Other,
}

impl SectionKind {
    /// Its name in JSON.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A part of a document's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Section {
    /// Its role in the article.
    pub kind: SectionKind,
    /// Its heading or label, as written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The first code point.
    pub start: usize,
    /// One past the last code point.
    pub end: usize,
}

impl Section {
    /// A section over `span`.
    pub fn new(kind: SectionKind, heading: Option<String>, span: Span) -> Self {
        Self { kind, heading, start: span.start, end: span.end }
    }

    /// Where it lies.
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }
}

/// One place where the text names something, in one fragment or several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mention {
    /// Its type, such as `Disease`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its fragments, sorted and disjoint.
    pub spans: Vec<Span>,
    /// The fragments joined by one space.
    #[serde(default)]
    pub text: String,
    /// The probability that it is right, if a model found it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The CURIE that it is linked to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concept: Option<String>,
    /// Stands in place of `concept` when there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub concepts: Vec<String>,
    /// What it stands for, if the document shortens a name to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub long_form: Option<String>,
    /// Any other field that the input gave it.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

impl Mention {
    /// An unlinked mention of the given fragments of `text`.
    pub fn new(kind: impl Into<String>, fragments: Vec<Span>, text: &IndexedText) -> Self {
        let spans = text.merge(fragments);
        Self {
            kind: kind.into(),
            text: text.join(&spans),
            spans,
            score: None,
            concept: None,
            concepts: Vec::new(),
            long_form: None,
            other: Map::new(),
        }
    }

    /// Its ids, from `concept` or `concepts`.
    pub fn concept_ids(&self) -> impl Iterator<Item = &str> {
        self.concept.iter().chain(&self.concepts).map(String::as_str)
    }

    /// Sets `concept`, or `concepts` if there are several.
    pub fn set_concept_ids(&mut self, mut ids: Vec<String>) {
        self.concept = if ids.len() == 1 { ids.pop() } else { None };
        self.concepts = ids;
    }

    /// Whether it has a gap.
    pub fn is_discontinuous(&self) -> bool {
        self.spans.len() > 1
    }

    /// From the start of its first fragment to the end of its last.
    pub fn extent(&self) -> Span {
        let start = self.spans.first().map_or(0, |span| span.start);
        Span::new(start, self.spans.last().map_or(0, |span| span.end))
    }
}

/// The mentions of one concept in one document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Entity {
    /// Its CURIE; absent when its mentions are unlinked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concept: Option<String>,
    /// The concept's preferred name, or else its first mention's text.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Positions in the document's `mentions`.
    pub mentions: Vec<usize>,
    /// Whether the document is about it; absent with ranking off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<bool>,
    /// The probability that it is in focus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Why it got that score, where that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus_reason: Option<Reason>,
    /// Any other field that the input gave it.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// A subject heading that an indexer gave the record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Heading {
    /// Its CURIE.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concept: Option<String>,
    /// Its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether it is a major topic, where the source says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub major: Option<bool>,
}

impl Heading {
    /// A heading from whatever is known of it.
    pub fn new(concept: Option<String>, name: Option<String>, major: Option<bool>) -> Self {
        Self { concept, name, major }
    }
}

/// Rounds a probability to the four decimals that documents carry.
pub fn round_score(score: f64) -> f64 {
    (score * 1e4).round() / 1e4
}

//! For writers: what a mention carries beside its spans, and which relations can be written.

use std::borrow::Cow;
use std::collections::HashMap;

use focalis_doc::{Document, Mention, Relation};
use serde_json::Value;

/// A JSON value as text; a string loses its quotes.
pub(crate) fn plain(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        Value::Null => "".into(),
        other => other.to_string().into(),
    }
}

/// Its `attributes`, and any other field that the input gave it.
pub(crate) fn attributes(mention: &Mention) -> impl Iterator<Item = (&String, &Value)> {
    let nested = mention.other.get("attributes").and_then(Value::as_object);
    let is_loose =
        move |(key, _): &(&String, _)| *key != "id" && (*key != "attributes" || nested.is_none());
    nested.into_iter().flatten().chain(mention.other.iter().filter(is_loose))
}

/// New ids for a document's mentions (`T1`, …) and for those of its relations that are written.
pub(crate) struct References<'a> {
    renamed: HashMap<Cow<'a, str>, String>,
    /// With their new ids. All that they refer to is written too.
    pub relations: Vec<(String, &'a Relation)>,
}

impl<'a> References<'a> {
    /// `prefix` gives the letter of a relation's id, or `None` if the format cannot hold it.
    pub fn new(document: &'a Document, prefix: impl Fn(&Relation) -> Option<char>) -> Self {
        let mentions = document.mentions.iter().enumerate();
        let mentions =
            mentions.filter_map(|(at, m)| Some((plain(m.other.get("id")?), Self::of_mention(at))));
        let relations = (1..).zip(&document.relations);
        let relations =
            relations.filter_map(|(number, r)| Some((format!("{}{number}", prefix(r)?), r)));
        let mut all = Self { renamed: mentions.collect(), relations: relations.collect() };
        let named = all
            .relations
            .iter()
            .filter_map(|(new, r)| Some((r.id.as_deref()?.into(), new.clone())));
        all.renamed.extend(named);
        while all.drop_dangling() {}
        all
    }

    fn drop_dangling(&mut self) -> bool {
        let count = self.relations.len();
        self.relations.retain(|(_, relation)| {
            let mut targets =
                relation.arguments.iter().filter_map(|argument| argument.target.as_deref());
            let is_whole = targets.all(|target| self.renamed.contains_key(target));
            if let Some(id) = relation.id.as_deref().filter(|_| !is_whole) {
                self.renamed.remove(id);
            }
            is_whole
        });
        self.relations.len() < count
    }

    pub fn of_mention(position: usize) -> String {
        format!("T{}", position + 1)
    }

    /// The new id of what an argument refers to.
    pub fn of_target(&self, target: Option<&str>) -> Option<&str> {
        self.renamed.get(target?).map(String::as_str)
    }
}

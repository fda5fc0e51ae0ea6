//! The list of what is wrong.

use serde::Serialize;

use super::places::Places;
use crate::Mention;

/// A gold mention that was not found, a prediction that is wrong, or one of each at one place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The document's id.
    pub id: String,
    /// `missed`, `spurious`, `type` for the same spans, or `boundary` for the same type.
    pub error: &'static str,
    /// The gold mention, unless the error is `spurious`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gold: Option<Mention>,
    /// The prediction, unless the error is `missed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicted: Option<Mention>,
}

/// Each unmatched mention of either side stands in exactly one mistake, in the order of the text.
pub(super) fn list(id: &str, gold: &Places, predicted: &Places) -> Vec<Mistake> {
    let mut is_open: Vec<bool> = predicted.mentions.iter().map(|found| !gold.has(found)).collect();
    let mut missed: Vec<&Mention> =
        gold.mentions.iter().copied().filter(|mention| !predicted.has(mention)).collect();
    let mut mistakes = Vec::new();
    let mut note = |error, gold: Option<&Mention>, predicted: Option<&Mention>| {
        mistakes.push(Mistake {
            id: id.to_owned(),
            error,
            gold: gold.cloned(),
            predicted: predicted.cloned(),
        });
    };
    let same_spans: fn(&Mention, &Mention) -> bool = |a, b| a.spans == b.spans;
    for (error, goes_with) in [("type", same_spans), ("boundary", |a, b| a.kind == b.kind)] {
        missed.retain(|&mention| {
            let is_partner =
                |&at: &usize| is_open[at] && goes_with(mention, predicted.mentions[at]);
            let Some(partner) = predicted.touching(mention).find(is_partner) else { return true };
            is_open[partner] = false;
            note(error, Some(mention), Some(predicted.mentions[partner]));
            false
        });
    }
    missed.into_iter().for_each(|mention| note("missed", Some(mention), None));
    for (&mention, _) in predicted.mentions.iter().zip(is_open).filter(|&(_, is_open)| is_open) {
        note("spurious", None, Some(mention));
    }
    mistakes.sort_by_key(|mistake| {
        mistake.gold.as_ref().or(mistake.predicted.as_ref()).map(Mention::extent)
    });
    mistakes
}

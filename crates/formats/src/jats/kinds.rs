//! A section's kind, from its `sec-type` or its heading.

use focalis_doc::{SectionKind, fold};

/// Beginnings of words, and the kind that each points to.
const CUES: [(&str, SectionKind); 14] = [
    ("intro", SectionKind::Introduction),
    ("background", SectionKind::Introduction),
    ("method", SectionKind::Methods),
    ("materials", SectionKind::Methods),
    ("experimental", SectionKind::Methods),
    ("procedure", SectionKind::Methods),
    ("result", SectionKind::Results),
    ("finding", SectionKind::Results),
    ("case", SectionKind::Results),
    ("discussion", SectionKind::Discussion),
    ("limitation", SectionKind::Discussion),
    ("conclu", SectionKind::Conclusions),
    ("summary", SectionKind::Conclusions),
    ("supplement", SectionKind::Other),
];
/// A longer heading states a topic, and a cue in it is an accident.
const LONGEST_HEADING: usize = 6;

/// The first cue wins, so "Results and discussion" is results.
pub(super) fn kind_named(name: &str) -> Option<SectionKind> {
    let folded = fold(name);
    let words: Vec<_> =
        folded.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).collect();
    let cue =
        |word: &&str| CUES.iter().find(|(cue, _)| word.starts_with(cue)).map(|&(_, kind)| kind);
    if words.starts_with(&["experimental", "results"]) {
        return Some(SectionKind::Results);
    }
    words.iter().find_map(cue).filter(|_| words.len() <= LONGEST_HEADING)
}

//! Sentence splitting, by rules made for biomedical prose.

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::lines::{split_blocks, split_lines};
use crate::{Section, Word};

/// A longer run without a sentence's end is divided, so that decoding stays linear in the text.
pub const MAX_SENTENCE_WORDS: usize = 1024;

/// Abbreviations that something always follows.
const LEADING: &[&str] = &[
    "approx", "ca", "cf", "dr", "e.g", "eg", "eq", "eqs", "fig", "figs", "i.e", "ie", "mr", "mrs",
    "prof", "ref", "refs", "st", "suppl", "tab", "viz", "vol", "vs",
];
/// Abbreviations that may also close a sentence.
const TRAILING: &[&str] = &[
    "al", "bv", "co", "corp", "cv", "etc", "gen", "inc", "jr", "ltd", "no", "nos", "nov", "pv",
    "resp", "ser", "sp", "spp", "ssp", "staph", "str", "strep", "subsp", "var", "wt",
];
/// Words after which a lone capital is a label ("vitamin D") and not an initial ("S. Typhi").
const LABELLED: &[&str] = &[
    "amphotericin",
    "antigen",
    "arm",
    "chromosome",
    "class",
    "complex",
    "cyclosporin",
    "cyclosporine",
    "degrees",
    "factor",
    "grade",
    "group",
    "hepatitis",
    "immunoglobulin",
    "influenza",
    "kinase",
    "mitomycin",
    "phase",
    "protein",
    "serogroup",
    "stage",
    "substance",
    "type",
    "vitamin",
];
/// Capitalised, these begin a sentence whatever stands before them.
const OPENERS: &[&str] = &[
    "A",
    "After",
    "All",
    "Although",
    "Among",
    "An",
    "As",
    "At",
    "Both",
    "By",
    "During",
    "For",
    "Furthermore",
    "Here",
    "However",
    "In",
    "It",
    "Moreover",
    "Most",
    "No",
    "Of",
    "On",
    "Our",
    "Patients",
    "The",
    "Their",
    "There",
    "These",
    "They",
    "This",
    "Thus",
    "To",
    "Two",
    "We",
    "When",
    "With",
];

/// What counts as a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sentences {
    /// What punctuation and layout suggest.
    #[default]
    Auto,
    /// Each line, for a corpus that is already split.
    Lines,
}

impl FromStr for Sentences {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "auto" => Ok(Self::Auto),
            "lines" => Ok(Self::Lines),
            _ => Err("use auto or lines"),
        }
    }
}

impl Sentences {
    /// Splits `words` into sentences, given as ranges that cover them in order.
    pub fn split(self, words: &[Word], sections: &[Section]) -> Vec<Range<usize>> {
        split(words, sections, self)
    }
}

/// Splits `words` as [`Sentences::Auto`] does.
///
/// No sentence crosses the edge of a section, a blank line, or a line of a list or table.
pub fn split_sentences(words: &[Word], sections: &[Section]) -> Vec<Range<usize>> {
    split(words, sections, Sentences::Auto)
}

fn split(words: &[Word], sections: &[Section], rule: Sentences) -> Vec<Range<usize>> {
    let mut edges: Vec<usize> = sections.iter().flat_map(|s| [s.start, s.end]).collect();
    edges.sort_unstable();
    let part_of = |word: &Word| edges.partition_point(|&edge| edge <= word.span.start);
    let mut sentences = Vec::new();
    let mut start = 0;
    let blocks = if rule == Sentences::Lines { split_lines } else { split_blocks };
    for mut block in words.chunk_by(|a, b| part_of(a) == part_of(b)).flat_map(blocks) {
        let uncased = !block.iter().any(|word| word.text.contains(char::is_uppercase));
        while !block.is_empty() {
            let is_whole = rule == Sentences::Lines && block.len() <= MAX_SENTENCE_WORDS;
            let length = if is_whole { block.len() } else { first_sentence_length(block, uncased) };
            sentences.push(start..start + length);
            start += length;
            block = &block[length..];
        }
    }
    sentences
}

fn first_sentence_length(words: &[Word], uncased: bool) -> usize {
    let limit = words.len().min(MAX_SENTENCE_WORDS);
    let is_gap = |&at: &usize| !words[at].is_attached() || words[at - 1].text == "。";
    let mut gaps = (1..limit).filter(is_gap);
    if let Some(end) = gaps.find(|&at| ends_sentence(&words[..at], &words[at..], uncased)) {
        return end;
    }
    if limit == words.len() {
        return limit;
    }
    let late_gaps = || (limit / 2..=limit).rev().filter(is_gap);
    let after_punctuation = late_gaps().find(|&at| matches!(words[at - 1].text, "," | ";" | "."));
    after_punctuation.or_else(|| late_gaps().next()).unwrap_or(limit)
}

fn ends_sentence(before: &[Word], after: &[Word], uncased: bool) -> bool {
    let is_closer = |word: &&Word| matches!(word.text, ")" | "]" | "\"" | "'" | "”" | "’");
    let closers = before.iter().rev().take_while(is_closer).count();
    let Some((stop, sentence)) = before[..before.len() - closers].split_last() else {
        return false;
    };
    let can_begin = can_begin_sentence(after) || uncased && after[0].is_alphanumeric();
    match stop.text {
        "。" => true,
        "!" | "?" | "..." => can_begin,
        "." => can_begin && is_full_stop(sentence, &after[0]),
        _ => false,
    }
}

/// A capital or a digit somewhere in the first token, so that `mRNA` and `p53` count.
fn can_begin_sentence(words: &[Word]) -> bool {
    let attached = words[1..].iter().take(3).take_while(|word| word.is_attached());
    let mut token = std::iter::once(&words[0]).chain(attached);
    token.any(|word| word.text.contains(|c: char| c.is_uppercase() || c.is_numeric()))
}

/// Whether a dot between `sentence` and `next` is a full stop rather than an abbreviation's.
fn is_full_stop(sentence: &[Word], next: &Word) -> bool {
    let Some((last, earlier)) = sentence.split_last() else {
        return false;
    };
    let is_letter = |word: &Word| {
        word.span.end - word.span.start == 1 && word.text.starts_with(char::is_alphabetic)
    };
    if earlier.is_empty() && (is_letter(last) || last.text.starts_with(char::is_numeric)) {
        return false;
    }
    let dotted = match earlier {
        [.., letter, dot] if is_letter(letter) && dot.text == "." && last.is_attached() => {
            is_letter(last).then(|| format!("{}.{}", letter.text, last.text).to_lowercase())
        }
        _ => None,
    };
    // "CA", "NO" and "Ca" are names, not abbreviations.
    let is_symbol = last.text == "Ca"
        || last.text.len() > 1 && last.text != "FIG" && !last.text.contains(char::is_lowercase);
    let token = dotted.clone().unwrap_or_else(|| last.text.to_lowercase());
    if !is_symbol && LEADING.contains(&token.as_str()) {
        return false;
    }
    let is_abbreviation = dotted.is_some() || !is_symbol && TRAILING.contains(&token.as_str());
    let is_initial = is_letter(last)
        && earlier.last().is_some_and(|previous| {
            let is_label = LABELLED.contains(&previous.text.to_lowercase().as_str());
            let is_unit = previous.text.starts_with(char::is_numeric);
            let is_suffix = last.is_attached() && !matches!(previous.text, "(" | "[");
            let precedes_species = next.text.len() > 1 && next.text.chars().all(char::is_lowercase);
            !(is_label || is_unit || is_suffix) || precedes_species
        });
    !(is_abbreviation || is_initial) || OPENERS.contains(&next.text)
}

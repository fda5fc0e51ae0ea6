//! The formats of research on discontinuous mentions: a sentence as tokens, and mentions as token
//! numbers. Each sentence is a document.

use focalis_doc::{Document, Record};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::annotations::{Claim, anchor};
use crate::error::{Fault, excerpt};
use crate::input::{Lines, Parser, Source};
use crate::json::Objects;

/// A type, and ranges of tokens that include their last one.
type Marked = (String, Vec<(usize, usize)>);

fn sentence(
    line: usize,
    tokens: &[&str],
    marked: Vec<Marked>,
    warnings: &mut Vec<Fault>,
) -> Result<Document, Fault> {
    let mut start = 0;
    let spans = tokens.iter().map(|token| {
        let span = (start, start + token.chars().count());
        start = span.1 + 1;
        span
    });
    let spans: Vec<_> = spans.collect();
    let claims = marked.into_iter().map(|(kind, ranges)| {
        let fragments =
            ranges.iter().map(|&(first, last)| Some((spans.get(first)?.0, spans.get(last)?.1)));
        let fragments = fragments.collect::<Option<_>>().ok_or_else(|| {
            let cause =
                format!("a mention has the tokens {ranges:?}, but there are only {}", spans.len());
            Fault::in_record(line, cause)
        })?;
        Ok(Claim { line, kind, fragments, ..Claim::default() })
    });
    anchor(Document::new("", tokens.join(" ")), claims.collect::<Result<_, Fault>>()?, warnings)
}

/// The mentions in `0,0,3,4 ADR|2,4 ADR`.
fn marks(line: &str) -> Option<Vec<Marked>> {
    let mark = |mark: &str| {
        let (numbers, kind) = mark.trim().split_once(' ')?;
        let numbers: Vec<usize> =
            numbers.split(',').map(|n| n.parse().ok()).collect::<Option<_>>()?;
        let (ranges, []) = numbers.as_chunks() else { return None };
        Some((kind.trim().to_owned(), ranges.iter().map(|&[first, last]| (first, last)).collect()))
    };
    line.split('|').filter(|mark| !mark.trim().is_empty()).map(mark).collect()
}

pub(crate) fn begins_inline(head: &str) -> bool {
    let mut paragraphs =
        head.split("\n\n").map(|part| part.trim_matches('\n').lines().collect::<Vec<_>>());
    let first = paragraphs.find(|lines| lines.len() > 1);
    first.is_some_and(|lines| {
        let is_tidy = |marks: Vec<Marked>| {
            !marks.is_empty() && marks.iter().all(|(kind, _)| !kind.contains(' '))
        };
        lines.len() == 2 && marks(lines[1]).is_some_and(is_tidy)
    })
}

/// Dai et al.'s lines: tokens, then mentions, then a blank line.
pub(crate) struct Inline(pub Lines);

impl Parser for Inline {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        let Some(tokens) = self.0.next_filled(warnings)? else { return Ok(None) };
        let (line, number) = (self.0.next(warnings)?.unwrap_or_default(), self.0.number());
        let marked = marks(&line).ok_or_else(|| {
            Fault::in_record(
                number,
                format!("mentions look like \"0,0,3,4 ADR|2,4 ADR\", not {}", excerpt(&line)),
            )
        })?;
        let tokens: Vec<&str> = tokens.split_whitespace().collect();
        Ok(Some(Record::Document(sentence(number, &tokens, marked, warnings)?)))
    }
}

#[derive(Deserialize)]
struct W2nerSentence {
    sentence: Vec<String>,
    #[serde(default)]
    ner: Vec<W2nerMention>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

#[derive(Deserialize)]
struct W2nerMention {
    index: Vec<usize>,
    #[serde(rename = "type")]
    kind: String,
}

pub(crate) fn w2ner(source: Source) -> impl Parser {
    Objects::new(source, &[], |written: W2nerSentence, line, warnings| {
        let tokens: Vec<&str> = written.sentence.iter().map(String::as_str).collect();
        let marked =
            written.ner.into_iter().map(|m| (m.kind, m.index.iter().map(|&at| (at, at)).collect()));
        let mut document = sentence(line, &tokens, marked.collect(), warnings)?;
        document.meta = written.other;
        Ok(Record::Document(document))
    })
}

//! Our own documents as JSON: one a line, or in an array.

mod objects;
mod record;

use focalis_doc::Record;

use crate::error::Fault;
use crate::input::{Lines, Parser, Source};
use crate::{Format, ReadOptions, bioc};
pub(crate) use objects::Objects;
pub(crate) use record::convert;
pub use record::record_from_json;

/// Which of the JSON formats `head` begins, judging by the keys of its first object.
pub(crate) fn format_of(head: &str) -> Option<Format> {
    let object = head.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
    if !object.strip_prefix('{')?.trim_start().starts_with('"') {
        return None;
    }
    let keys = objects::keys_of(object);
    let has = |key| keys.contains(&key);
    let is_bioc = has("passages") || bioc::LISTS.into_iter().any(has);
    let first_line = object.lines().next().unwrap_or_default().trim_end();
    let runs_on = !first_line.ends_with('}')
        && object.lines().nth(1).is_some_and(|next| !next.starts_with('{'));
    Some(match () {
        () if is_bioc && !has("text") => Format::BiocJson,
        () if has("sentence") && has("ner") && !has("text") => Format::W2ner,
        () if head.starts_with('[') || runs_on => Format::Json,
        () => Format::Jsonl,
    })
}

pub(crate) struct LineParser {
    lines: Lines,
    options: ReadOptions,
}

impl LineParser {
    pub fn new(lines: Lines, options: &ReadOptions) -> Self {
        Self { lines: lines.one_record_each(), options: options.clone() }
    }
}

impl Parser for LineParser {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        let Some(text) = self.lines.next_filled(warnings)? else { return Ok(None) };
        let line = self.lines.number();
        record::convert(objects::parse(&text, line)?, line, &self.options, warnings).map(Some)
    }
}

pub(crate) fn documents(source: Source, options: &ReadOptions) -> impl Parser + use<> {
    let options = options.clone();
    Objects::new(source, &[], move |fields, line, warnings| {
        record::convert(fields, line, &options, warnings)
    })
}

//! Telling an input's format from its first bytes.

use quick_xml::events::Event;

use crate::error::Fault;
use crate::{Format, jats, pubmed};

/// First bytes of files that are not text, and what to call each.
const SIGNATURES: [(&[u8], &str); 6] = [
    (b"%PDF", "a PDF file"),
    (b"PK\x03\x04", "a ZIP archive or an Office document"),
    (b"{\\rtf", "an RTF document"),
    (b"\xfd7zXZ", "compressed with xz"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard"),
    (b"PAR1", "a Parquet file"),
];

/// Plain text is the last resort, so files with a structure that would be lost in it are refused.
pub(crate) fn detect(head: &[u8], extension: &str) -> Result<Format, Fault> {
    let unknown = |what: &str| {
        Fault::new(format!("unknown format: it is {what}; Focalis reads {}", Format::list()))
    };
    if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
        return Err(unknown(what));
    }
    let is_binary = |byte: &&u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    if head.contains(&0) || head.iter().filter(is_binary).count() > 1 + head.len() / 20 {
        return Err(unknown("binary data, not text"));
    }
    let head = String::from_utf8_lossy(head);
    let head = head.trim_start();
    match xml_root(head).as_deref() {
        Some(root) if pubmed::LAYOUT.knows(root) => return Ok(Format::Pubmed),
        Some(root) if jats::LAYOUT.knows(root) => return Ok(Format::Jats),
        Some(root) => return Err(unknown(&format!("markup with the root <{root}>"))),
        None if head.starts_with("<?xml")
            || head.starts_with("<!")
            || matches!(extension, "xml" | "nxml") =>
        {
            return Err(Fault::new("no XML element begins in it: it is cut off, or is not XML"));
        }
        None => {}
    }
    let opens_with = |text: &str, bracket, next| {
        text.strip_prefix(bracket).is_some_and(|rest| rest.trim_start().starts_with(next))
    };
    if opens_with(head, '[', '{') {
        return Err(unknown("a JSON array, where JSON Lines has one object a line"));
    }
    if opens_with(head, '{', '"') || matches!(extension, "jsonl" | "ndjson" | "json") {
        return Ok(Format::Jsonl);
    }
    match other_structure(head, extension) {
        Some(what) => Err(unknown(&format!("{what} (--from text reads it as one plain text)"))),
        None => Ok(Format::Text),
    }
}

fn xml_root(head: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(head);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                let name = tag.local_name().into_inner();
                return name.starts_with(char::is_alphabetic).then(|| name.to_owned());
            }
            Event::Text(text) if text.trim().is_empty() => {}
            Event::Decl(_) | Event::DocType(_) | Event::Comment(_) | Event::PI(_) => {}
            _ => return None,
        }
    }
}

fn other_structure(head: &str, extension: &str) -> Option<&'static str> {
    match extension {
        _ if head.starts_with("PMID- ") => Some("MEDLINE text"),
        _ if head.starts_with("TY  - ") => Some("RIS"),
        _ if head.split_once("|t|").is_some_and(|(id, _)| !id.contains(char::is_whitespace)) => {
            Some("PubTator")
        }
        "csv" | "tsv" => Some("a table"),
        "ann" => Some("brat"),
        "conll" => Some("CoNLL"),
        _ => None,
    }
}

//! Telling an input's format from its first bytes. Each format knows its own look.

use quick_xml::events::Event;

use super::ReadOptions;
use crate::error::Fault;
use crate::{
    Format, bioc, brat, conll, jats, json, knowtator, parquet, pubmed, pubtator, share, table,
    tagged, tokenised,
};

/// First bytes of files that are not text, and what to call each.
const SIGNATURES: [(&str, &str); 6] = [
    ("%PDF", "a PDF file"),
    ("PK\x03\x04", "an Office document; save it as CSV or as text"),
    ("{\\rtf", "an RTF document"),
    ("\u{fffd}7zXZ", "compressed with xz"),
    ("BZh91AY", "compressed with bzip2"),
    ("(\u{fffd}/\u{fffd}", "compressed with Zstandard"),
];

fn unknown(what: &str) -> Fault {
    Fault::foreign(format!("unknown format: it is {what}"))
}

/// Plain text is the last resort. The file's ending decides only where its content cannot.
pub(super) fn detect(head: &str, ending: &str, options: &ReadOptions) -> Result<Format, Fault> {
    if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
        return Err(unknown(what));
    }
    if head.starts_with(parquet::SIGNATURE) {
        return Ok(Format::Parquet);
    }
    let is_binary = |byte: &u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    if head.bytes().filter(is_binary).count() > 1 + head.len() / 20 {
        return Err(unknown("binary data, not text"));
    }
    let unified = crate::text::with_line_feeds(head);
    let head = unified.trim_start();
    if ending == "ann" {
        return Ok(Format::Brat);
    }
    if let Some(format) = markup(head, ending)? {
        return Ok(format);
    }
    type Begins = fn(&str) -> bool;
    let looks: [(Begins, Format); 7] = [
        (pubtator::begins, Format::Pubtator),
        (tagged::begins_ris, Format::Ris),
        (tagged::begins_medline, Format::Medline),
        (share::begins, Format::Share),
        (brat::begins, Format::Brat),
        (tokenised::begins_inline, Format::Inline),
        (conll::begins, Format::Conll),
    ];
    let by_content = json::format_of(head)
        .or_else(|| looks.iter().find(|(begins, _)| begins(head)).map(|&(_, format)| format))
        .or_else(|| table::format_of(head, ending, options));
    if let Some(format) = by_content {
        return Ok(format);
    }
    Ok(match ending {
        "jsonl" | "ndjson" => Format::Jsonl,
        "json" => Format::Json,
        "csv" => Format::Csv,
        "tsv" => Format::Tsv,
        "conll" | "iob" | "bio" => Format::Conll,
        "pubtator" => Format::Pubtator,
        "nbib" => Format::Medline,
        "ris" => Format::Ris,
        "pipe" => Format::Share,
        _ => {
            return other_export(head).map_or(Ok(Format::Text), |what| {
                Err(unknown(&format!("{what} (--from text reads it as one plain text)")))
            });
        }
    })
}

/// Files of many records that would pass for one plain text.
fn other_export(head: &str) -> Option<&'static str> {
    let opening = head.lines().next()?.to_lowercase();
    let opens_with = |starts: &[&str]| starts.iter().any(|start| opening.starts_with(start));
    Some(match () {
        () if opens_with(&["format-version:"]) => "an OBO ontology",
        () if opens_with(&["fn clarivate", "fn thomson"]) => {
            "Web of Science's plain text; export RIS"
        }
        () if opens_with(&["%0 "]) => "EndNote's tagged text; export RIS",
        () if opens_with(&["@article{", "@book{", "@inproceedings{", "@misc{"]) => {
            "BibTeX; export RIS"
        }
        () if opens_with(&["1. ", "1: "]) && head.matches("\nPMID: ").count() > 1 => {
            "PubMed's \"Abstract (text)\"; save in the format \"PubMed\""
        }
        () => return None,
    })
}

fn markup(head: &str, ending: &str) -> Result<Option<Format>, Fault> {
    let is_declared = head.starts_with("<?xml") || head.starts_with("<!");
    let is_xml = is_declared || matches!(ending, "xml" | "nxml");
    Ok(Some(match xml_root(head).as_deref() {
        Some(root) if pubmed::LAYOUT.knows(root) => Format::Pubmed,
        Some(root) if jats::LAYOUT.knows(root) => Format::Jats,
        Some(root) if bioc::LAYOUT.knows(root) => Format::BiocXml,
        Some(root) if knowtator::LAYOUT.knows(root) => Format::Knowtator,
        // A first token such as `<ALL>`, or a heading in such brackets, is no markup.
        Some(root)
            if !is_xml
                && !root.eq_ignore_ascii_case("html")
                && (conll::begins(head) || !head.contains("</")) =>
        {
            return Ok(None);
        }
        Some(root) => return Err(unknown(&format!("markup with the root <{root}>"))),
        None if is_xml => {
            return Err(Fault::new("no XML element begins in it: it is cut off, or is not XML"));
        }
        None => return Ok(None),
    }))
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

//! The formats and their names.

use std::path::Path;
use std::str::FromStr;

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One document a line.
    Jsonl,
    /// An array of documents, or documents over several lines each.
    Json,
    /// PubMed XML: baseline, update and efetch files.
    Pubmed,
    /// MEDLINE's tagged text, as PubMed's Save button writes it.
    Medline,
    /// JATS articles, as PMC gives them, alone or in sets.
    Jats,
    /// BioC in XML.
    BiocXml,
    /// BioC in JSON, also inside PubTator 3's wrapper.
    BiocJson,
    /// PubTator's lines.
    Pubtator,
    /// A brat `.ann` file, with its text nearby.
    Brat,
    /// A token and its tag a line.
    Conll,
    /// A table with commas or semicolons.
    Csv,
    /// A table with tabs.
    Tsv,
    /// A reference manager's RIS export.
    Ris,
    /// One document of plain text.
    Text,
    /// The lines of tokens and token ranges of Dai et al. (2020).
    Inline,
    /// W2NER's JSON.
    W2ner,
    /// A ShARe pipe file, with its reports nearby.
    Share,
    /// Knowtator XML, with its text nearby.
    Knowtator,
    /// A Parquet table, in our schema or with columns of text.
    Parquet,
}

const INPUTS: [(&str, Format); 19] = [
    ("jsonl", Format::Jsonl),
    ("json", Format::Json),
    ("pubmed", Format::Pubmed),
    ("medline", Format::Medline),
    ("jats", Format::Jats),
    ("bioc-xml", Format::BiocXml),
    ("bioc-json", Format::BiocJson),
    ("pubtator", Format::Pubtator),
    ("brat", Format::Brat),
    ("conll", Format::Conll),
    ("csv", Format::Csv),
    ("tsv", Format::Tsv),
    ("ris", Format::Ris),
    ("text", Format::Text),
    ("inline", Format::Inline),
    ("w2ner", Format::W2ner),
    ("share", Format::Share),
    ("knowtator", Format::Knowtator),
    ("parquet", Format::Parquet),
];

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// One document a line.
    Jsonl,
    /// One array of documents.
    Json,
    /// BioC in XML.
    BiocXml,
    /// BioC in JSON.
    BiocJson,
    /// PubTator's lines.
    Pubtator,
    /// A folder with a `.txt` and an `.ann` file for each document.
    Brat,
    /// A token a line, with its offsets and IOB2 tag.
    Conll,
    /// A table with commas.
    Csv(Table),
    /// A table with tabs.
    Tsv(Table),
    /// A Parquet table with a row for each record.
    Parquet,
    /// A self-contained page for people to read. Its layout may change.
    Html,
    /// For people to read, with ANSI colours. Its layout may change.
    View,
}

const OUTPUTS: [(&str, OutputFormat); 12] = [
    ("jsonl", OutputFormat::Jsonl),
    ("json", OutputFormat::Json),
    ("bioc-xml", OutputFormat::BiocXml),
    ("bioc-json", OutputFormat::BiocJson),
    ("pubtator", OutputFormat::Pubtator),
    ("brat", OutputFormat::Brat),
    ("conll", OutputFormat::Conll),
    ("csv", OutputFormat::Csv(Table::Entities)),
    ("tsv", OutputFormat::Tsv(Table::Entities)),
    ("parquet", OutputFormat::Parquet),
    ("html", OutputFormat::Html),
    ("view", OutputFormat::View),
];

/// What the rows of a table stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// Each entity of each document.
    Entities,
    /// Each mention.
    Mentions,
    /// Each concept, over all documents.
    Concepts,
}

const TABLES: [(&str, Table); 3] =
    [("entities", Table::Entities), ("mentions", Table::Mentions), ("concepts", Table::Concepts)];

fn named<T: Copy>(choices: &[(&str, T)], name: &str, what: &str) -> Result<T, String> {
    let known = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let names = || choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
    known.map(|&(_, choice)| choice).ok_or_else(|| format!("the {what} are {}", names()))
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        named(&INPUTS, name, "formats that can be read")
    }
}

impl FromStr for OutputFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        named(&OUTPUTS, name, "formats that can be written")
    }
}

impl FromStr for Table {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        named(&TABLES, name, "tables")
    }
}

impl Format {
    /// Whether its annotations are in one file and their text in another.
    pub(crate) fn is_stand_off(self) -> bool {
        matches!(self, Self::Brat | Self::Share | Self::Knowtator)
    }
}

impl OutputFormat {
    /// The format that a file's ending asks for, if any. A last `.gz` is passed over.
    pub fn of_path(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "" | "jsonl" | "ndjson" => Some(Self::Jsonl),
            "json" if stem(path).to_lowercase().ends_with(".bioc") => Some(Self::BiocJson),
            "xml" | "bioc" => Some(Self::BiocXml),
            "html" | "htm" => Some(Self::Html),
            ending @ ("json" | "pubtator" | "conll" | "csv" | "tsv" | "parquet") => {
                ending.parse().ok()
            }
            _ => None,
        }
    }

    /// The ending of a file in this format, unless it makes no file.
    pub fn ending(self) -> Option<&'static str> {
        Some(match self {
            Self::Jsonl => "jsonl",
            Self::Json => "json",
            Self::BiocXml => "bioc.xml",
            Self::BiocJson => "bioc.json",
            Self::Pubtator => "pubtator",
            Self::Conll => "conll",
            Self::Csv(_) => "csv",
            Self::Tsv(_) => "tsv",
            Self::Parquet => "parquet",
            Self::Html => "html",
            Self::Brat | Self::View => return None,
        })
    }

    /// This format with other rows, if it is a table that has a choice of them.
    pub fn with_table(self, table: Table) -> Option<Self> {
        match self {
            Self::Csv(_) => Some(Self::Csv(table)),
            Self::Tsv(_) => Some(Self::Tsv(table)),
            _ => None,
        }
    }
}

pub(crate) fn is_gzip_name(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

fn without_gzip(path: &Path) -> &Path {
    if is_gzip_name(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path }
}

/// A file's ending in lower case, less a last `.gz`.
pub(crate) fn extension(path: &Path) -> String {
    without_gzip(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file's name without its ending and a last `.gz`.
pub(crate) fn stem(path: &Path) -> String {
    without_gzip(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

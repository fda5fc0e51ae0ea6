//! The options that say what to read, and how.

use std::path::{Path, PathBuf};

use clap::Args;
use focalis::io::{Format, ReadOptions, Reader};
use focalis::{Document, Record};

use crate::intake::Intake;
use crate::{Failure, Result, messages};

#[derive(Args)]
pub struct Inputs {
    /// Files, folders or archives; - is standard input
    #[arg(value_name = "INPUT", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The input format: jsonl, json, pubmed, medline, jats, bioc-xml, bioc-json, pubtator, brat,
    /// conll, csv, tsv, ris, text, inline, w2ner, share, knowtator or parquet [default: by content]
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,
    /// The column of a table, or field of JSON, that holds the id [default: a guess]
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column or field that holds the text; repeat it to join several [default: title,
    /// abstract and text]
    #[arg(long, value_name = "NAME")]
    text_column: Vec<String>,
    /// Read only the documents whose ids this file lists, one a line
    #[arg(long, value_name = "FILE")]
    ids: Option<PathBuf>,
    /// Rename the type A to B; it may be repeated
    #[arg(long, value_name = "A=B", value_delimiter = ',', value_parser = pair)]
    map_type: Vec<(String, String)>,
    /// Report a bad record or file and go on, in place of stopping
    #[arg(long)]
    skip_bad: bool,
}

pub fn pair(pair: &str) -> std::result::Result<(String, String), &'static str> {
    let names = pair.split_once('=').filter(|(old, new)| !old.is_empty() && !new.is_empty());
    names.map(|(old, new)| (old.into(), new.into())).ok_or("write it as A=B")
}

impl Inputs {
    pub fn records(&self) -> Result<Intake> {
        self.reading.records(&self.paths)
    }
}

impl Reading {
    /// The records of all the inputs in turn.
    pub fn records(&self, paths: &[PathBuf]) -> Result<Intake> {
        let mut options = ReadOptions::default();
        options.format = self.from;
        options.id_column.clone_from(&self.id_column);
        options.text_columns.clone_from(&self.text_column);
        options.type_names.extend(self.map_type.iter().cloned());
        let ids = self.ids.as_deref().map(read_ids).transpose()?;
        Intake::open(paths, options, self.skip_bad, ids)
    }

    /// All documents in memory, without the deletions.
    pub fn documents(&self, paths: &[PathBuf]) -> Result<Vec<Document>> {
        let (mut records, mut documents) = (self.records(paths)?, Vec::new());
        for record in &mut records {
            if let Record::Document(document) = record? {
                documents.push(document);
            }
        }
        records.finish();
        if let skipped @ 1.. = records.take_dropped().skipped {
            messages::say(format_args!("read {}, skipped {skipped}", documents.len() + skipped));
        }
        Ok(documents)
    }
}

/// Read as plain text, so that any encoding does.
fn read_ids(path: &Path) -> Result<Vec<String>> {
    let mut options = ReadOptions::default();
    options.format = Some(Format::Text);
    let mut ids = Vec::new();
    for record in Reader::open([path], options).map_err(Failure::library)? {
        if let Record::Document(list) = record.map_err(Failure::library)? {
            ids.extend(
                list.text
                    .split(['\n', '\r'])
                    .map(str::trim)
                    .filter(|id| !id.is_empty())
                    .map(String::from),
            );
        }
    }
    match ids.is_empty() {
        true => Err(Failure::Ids { path: path.to_owned(), cause: "it lists no id".into() }),
        false => Ok(ids),
    }
}

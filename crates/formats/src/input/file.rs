//! One file: choosing its parser, and naming its records.

use std::path::Path;

use focalis_doc::Record;

use super::collection::Collection;
use super::detect::detect;
use super::source::Stream;
use super::{Lines, Parser, ReadOptions, Source, TextFinder};
use crate::error::{Fault, Reach};
use crate::format::{extension, stem};
use crate::xml::XmlParser;
use crate::{
    Format, ReadError, bioc, brat, conll, jats, json, knowtator, parquet, pubmed, pubtator, share,
    table, tagged, text, tokenised,
};

pub(super) struct FileReader {
    parser: Option<Box<dyn Parser>>,
    name: String,
    stem: String,
    count: usize,
    /// The second record, read early to learn whether a first one without an id is alone.
    ahead: Option<Result<Record, Fault>>,
    warnings: Vec<Fault>,
}

impl FileReader {
    /// `None` for the text of annotations that `collection` holds too.
    pub fn open(
        stream: Stream,
        path: &Path,
        is_on_disk: bool,
        name: &str,
        collection: &Collection,
        options: &ReadOptions,
    ) -> Result<Option<Self>, Fault> {
        let (source, head) = Source::open(stream)?;
        let head = String::from_utf8_lossy(&head);
        let Some(format) = choose_format(&head, path, collection, options)? else {
            return Ok(None);
        };
        let mut warnings = Vec::new();
        let has_columns = matches!(
            format,
            Format::Csv | Format::Tsv | Format::Json | Format::Jsonl | Format::Parquet
        );
        if !has_columns && (options.id_column.is_some() || !options.text_columns.is_empty()) {
            warnings
                .push(Fault::new("it is no table, so --id-column and --text-column do not apply"));
        }
        let find: TextFinder = &|text, warnings| collection.companions().read(path, text, warnings);
        let lines = |source| Lines::new(source, &head);
        let parser: Box<dyn Parser> = match format {
            Format::Jsonl => Box::new(json::LineParser::new(lines(source), options)),
            Format::Json => Box::new(json::documents(source, options)),
            Format::Pubmed => Box::new(XmlParser::new(source, &pubmed::LAYOUT)),
            Format::Medline => Box::new(tagged::Medline(lines(source))),
            Format::Jats => Box::new(XmlParser::new(source, &jats::LAYOUT)),
            Format::BiocXml => Box::new(XmlParser::new(source, &bioc::LAYOUT)),
            Format::BiocJson => Box::new(bioc::json_documents(source)),
            Format::Pubtator => Box::new(pubtator::Records(lines(source))),
            Format::Conll => Box::new(conll::Documents(lines(source))),
            Format::Csv | Format::Tsv => {
                Box::new(table::Rows::open(lines(source), &head, format, options, &mut warnings)?)
            }
            Format::Ris => Box::new(tagged::Ris(lines(source))),
            Format::Text => Box::new(text::WholeFile(Some(source))),
            Format::Inline => Box::new(tokenised::Inline(lines(source))),
            Format::W2ner => Box::new(tokenised::w2ner(source)),
            Format::Parquet => Box::new(parquet::Rows::open(source, path, is_on_disk, options)?),
            Format::Brat => {
                Box::new(vec![brat::read(lines(source), path, find, &mut warnings)].into_iter())
            }
            Format::Share => {
                Box::new(share::read(lines(source), path, find, &mut warnings)?.into_iter())
            }
            Format::Knowtator => {
                let text_name = knowtator::text_name(path, &head);
                Box::new(vec![knowtator::read(source, &text_name, find, &mut warnings)].into_iter())
            }
        };
        let (name, stem) = (name.to_owned(), stem(path));
        Ok(Some(Self { parser: Some(parser), name, stem, count: 0, ahead: None, warnings }))
    }

    fn parse(&mut self) -> Option<Result<Record, Fault>> {
        let parsed = self.parser.as_mut()?.next_record(&mut self.warnings).transpose();
        if !matches!(parsed, Some(Ok(_) | Err(Fault { reach: Reach::Record, .. }))) {
            self.parser = None;
        }
        parsed
    }

    pub fn next(&mut self, warnings: &mut Vec<ReadError>) -> Option<Result<Record, ReadError>> {
        let mut record = self.ahead.take().or_else(|| self.parse());
        self.count += 1;
        match &mut record {
            Some(Ok(Record::Document(document))) if document.id.is_empty() => {
                if self.count == 1 {
                    self.ahead = self.parse();
                }
                let is_alone = self.count == 1 && self.ahead.is_none();
                document.id = if is_alone {
                    self.stem.clone()
                } else {
                    format!("{}:{}", self.stem, self.count)
                };
            }
            None if self.count == 1 => self.warnings.push(Fault::new("it holds no records")),
            _ => {}
        }
        warnings.extend(self.warnings.drain(..).map(|warning| warning.in_input(&self.name)));
        Some(record?.map_err(|fault| fault.in_input(&self.name)))
    }
}

/// `None` for the text of annotations that `collection` holds too.
pub(super) fn choose_format(
    head: &str,
    path: &Path,
    collection: &Collection,
    options: &ReadOptions,
) -> Result<Option<Format>, Fault> {
    let ending = extension(path);
    let detected = detect(head, &ending, options);
    let may_be_companion = match &detected {
        _ if options.format == Some(Format::Text) => false,
        Ok(format) if format.is_stand_off() => false,
        _ => ending == "txt" || matches!(detected, Ok(Format::Text)),
    };
    if may_be_companion && collection.companions().contains(path) {
        return Ok(None);
    }
    match collection.name {
        // We write one ourselves when there are no records.
        _ if head.is_empty() && ending == "jsonl" && options.format.is_none() => {
            Ok(Some(Format::Jsonl))
        }
        None => choose_for_named(detected, options.format, head).map(Some),
        Some(_) => choose_for_found(detected, options.format, &ending).map(Some),
    }
}

fn choose_for_named(
    detected: Result<Format, Fault>,
    asked: Option<Format>,
    head: &str,
) -> Result<Format, Fault> {
    let may_be_empty =
        |format| matches!(format, Format::Text | Format::Jsonl) || format.is_stand_off();
    match asked {
        Some(format) if !head.is_empty() || may_be_empty(format) => Ok(format),
        _ if head.is_empty() && !detected.as_ref().is_ok_and(|format| format.is_stand_off()) => {
            Err(Fault::new("it is empty (--from text reads it as an empty document)"))
        }
        _ => detected,
    }
}

/// A folder holds other things too, and any of them that is no binary would pass as plain text.
fn choose_for_found(
    detected: Result<Format, Fault>,
    asked: Option<Format>,
    ending: &str,
) -> Result<Format, Fault> {
    let is_text_name = matches!(ending, "" | "txt" | "text");
    match (asked, detected) {
        (Some(Format::Text), _) if matches!(ending, "txt" | "text") => Ok(Format::Text),
        (None | Some(Format::Text), Ok(Format::Text)) if !is_text_name => {
            Err(Fault::foreign("it is in no known format, and its name does not end in .txt"))
        }
        (Some(asked), Ok(format)) if format != asked => {
            Err(Fault::foreign("it is not in the format that --from names"))
        }
        (_, detected) => detected,
    }
}

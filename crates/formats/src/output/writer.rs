//! One writer for every output format.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use focalis_doc::{Document, Record};
use focalis_viewer::Page;

use super::sink::Sink;
use super::{Loss, Losses, html, view};
use crate::parquet::ParquetWriter;
use crate::table::TableWriter;
use crate::{OutputFormat, bioc, brat, conll, pubtator};

/// Writes records as they come. Dropping it without [`finish`](Self::finish) replaces no file.
pub struct Writer<'a> {
    output: BufWriter<Sink<'a>>,
    encoder: Encoder,
    is_first: bool,
    losses: Losses,
}

enum Encoder {
    Jsonl,
    Json,
    BiocXml,
    BiocJson,
    Pubtator,
    Brat(brat::Folder),
    Conll,
    Table(TableWriter),
    Parquet(Box<ParquetWriter>),
    Html,
    View,
}

impl<'a> Writer<'a> {
    /// Writes to a stream, which every format but brat can.
    pub fn new(output: impl Write + Send + 'a, format: OutputFormat) -> io::Result<Self> {
        Self::begin(Sink::Stream(Box::new(output)), format, None)
    }

    /// Writes a file, gzipped if its name ends in `.gz`; or for brat, a folder.
    pub fn create(path: &Path, format: OutputFormat) -> io::Result<Self> {
        match format {
            OutputFormat::Brat => {
                Self::begin(Sink::Stream(Box::new(io::sink())), format, Some(path))
            }
            _ => Self::begin(Sink::create(path)?, format, None),
        }
    }

    fn begin(sink: Sink<'a>, format: OutputFormat, folder: Option<&Path>) -> io::Result<Self> {
        let mut output = BufWriter::with_capacity(1 << 16, sink);
        let no_folder =
            || io::Error::new(io::ErrorKind::InvalidInput, "brat needs a folder to write to");
        let (encoder, start) = match format {
            OutputFormat::Jsonl => (Encoder::Jsonl, ""),
            OutputFormat::Json => (Encoder::Json, "["),
            OutputFormat::BiocXml => (Encoder::BiocXml, bioc::XML_START),
            OutputFormat::BiocJson => (Encoder::BiocJson, bioc::JSON_START),
            OutputFormat::Pubtator => (Encoder::Pubtator, ""),
            OutputFormat::Brat => {
                (Encoder::Brat(brat::Folder::create(folder.ok_or_else(no_folder)?)?), "")
            }
            OutputFormat::Conll => (Encoder::Conll, ""),
            OutputFormat::Csv(table) => {
                (Encoder::Table(TableWriter::begin(&mut output, table, b',')?), "")
            }
            OutputFormat::Tsv(table) => {
                (Encoder::Table(TableWriter::begin(&mut output, table, b'\t')?), "")
            }
            OutputFormat::Parquet => (Encoder::Parquet(ParquetWriter::new()?.into()), ""),
            OutputFormat::Html => (Encoder::Html, &*focalis_viewer::start(Page::Report)),
            OutputFormat::View => (Encoder::View, ""),
        };
        output.write_all(start.as_bytes())?;
        Ok(Self { output, encoder, is_first: true, losses: Losses::default() })
    }

    /// Writes one record.
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        let Self { output, encoder, is_first, losses } = self;
        let mut comma = || if std::mem::take(is_first) { "\n" } else { ",\n" };
        if let Record::Document(document) = record {
            encoder.count_unwritten(document, losses);
        }
        match (encoder, record) {
            (Encoder::Jsonl, _) => {
                serde_json::to_writer(&mut *output, record)?;
                writeln!(output)
            }
            (Encoder::Json, _) => {
                write!(output, "{}", comma())?;
                Ok(serde_json::to_writer(output, record)?)
            }
            (Encoder::Parquet(table), _) => table.write(output, record),
            (Encoder::View, _) => view::write(output, record),
            (_, Record::Deletion(_)) => {
                losses.add(Loss::Deletions, 1);
                Ok(())
            }
            (Encoder::Html, Record::Document(document)) => html::write(output, document),
            (Encoder::BiocXml, Record::Document(document)) => {
                bioc::write_xml(output, &bioc::from_document(document, losses), losses)
            }
            (Encoder::BiocJson, Record::Document(document)) => {
                write!(output, "{}", comma())?;
                Ok(serde_json::to_writer(output, &bioc::from_document(document, losses))?)
            }
            (Encoder::Pubtator, Record::Document(document)) => {
                pubtator::write(output, document, losses)
            }
            (Encoder::Brat(folder), Record::Document(document)) => folder.write(document, losses),
            (Encoder::Conll, Record::Document(document)) => conll::write(output, document, losses),
            (Encoder::Table(table), Record::Document(document)) => {
                table.write(output, document, losses)
            }
        }
    }

    /// Passes on what is buffered.
    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// Ends the output, and tells how much of what the format had no place for.
    pub fn finish(mut self) -> io::Result<Vec<(Loss, usize)>> {
        let output = &mut self.output;
        match self.encoder {
            Encoder::Json => writeln!(output, "\n]")?,
            Encoder::BiocXml => output.write_all(bioc::XML_END.as_bytes())?,
            Encoder::BiocJson => writeln!(output, "\n]}}")?,
            Encoder::Brat(folder) => folder.finish()?,
            Encoder::Table(table) => table.finish(output)?,
            Encoder::Parquet(table) => table.finish(output)?,
            Encoder::Html => output.write_all(focalis_viewer::END.as_bytes())?,
            Encoder::Jsonl | Encoder::Pubtator | Encoder::Conll | Encoder::View => {}
        }
        self.output.into_inner()?.finish()?;
        Ok(self.losses.into_counts())
    }
}

impl Encoder {
    /// Counts the parts of a document that its format's writer never looks at.
    fn count_unwritten(&self, document: &Document, losses: &mut Losses) {
        if matches!(self, Self::Jsonl | Self::Json | Self::Parquet(_) | Self::Html | Self::View) {
            return;
        }
        losses.add(Loss::Frames, document.frames.len());
        losses.add(Loss::Discourse, document.discourse.len());
        if !matches!(self, Self::Table(table) if table.holds_reasons()) {
            losses.add(
                Loss::Reasons,
                document.entities.iter().flat_map(|entity| &entity.focus_reason).count(),
            );
        }
        let lacks_focus = matches!(self, Self::Pubtator | Self::Brat(_) | Self::Conll);
        if lacks_focus {
            losses.add(
                Loss::Focus,
                document.entities.iter().filter(|entity| entity.focus.is_some()).count(),
            );
        }
        if lacks_focus || matches!(self, Self::BiocXml | Self::BiocJson) {
            losses.add(Loss::Indexing, document.indexing.len());
        }
    }
}

//! One reader for every format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use focalis_doc::Record;

use crate::detect::detect;
use crate::error::Fault;
use crate::source::{Source, Stream};
use crate::xml::XmlParser;
use crate::{Format, ReadError, jats, jsonl, pubmed, text};

/// What a format implements. A document that has no id of its own gets an empty one.
pub(crate) trait Parser: Send {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault>;
}

/// The records of one input, read as they are asked for. It ends after an error.
pub struct Reader {
    parser: Option<Box<dyn Parser>>,
    name: String,
    stem: String,
    count: usize,
    /// The second record, read early to learn whether a first one without an id is alone.
    ahead: Option<Result<Record, Fault>>,
    warnings: Vec<Fault>,
}

impl Reader {
    /// Opens a file, which may be gzipped. Without a `format`, its content decides.
    pub fn open(path: &Path, format: Option<Format>) -> Result<Self, ReadError> {
        let name = path.display().to_string();
        if path.is_dir() {
            return Err(Fault::new("it is a folder; name the files in it").in_input(&name));
        }
        let file = File::open(path).map_err(|error| Fault::from(error).in_input(&name))?;
        Self::new(file, &name, format)
    }

    /// Reads any stream. `name` stands for the path in errors and in ids.
    pub fn new(
        stream: impl Read + Send + 'static,
        name: &str,
        format: Option<Format>,
    ) -> Result<Self, ReadError> {
        let path = Path::new(name.strip_suffix(".gz").unwrap_or(name));
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let parser = open_parser(Box::new(stream), &extension, format)
            .map_err(|fault| fault.in_input(name))?;
        Ok(Self {
            parser: Some(parser),
            name: name.to_owned(),
            stem: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            count: 0,
            ahead: None,
            warnings: Vec::new(),
        })
    }

    /// Takes the doubts that have come up since the last call. None of them stops the reading.
    pub fn take_warnings(&mut self) -> Vec<ReadError> {
        self.warnings.drain(..).map(|warning| warning.in_input(&self.name)).collect()
    }

    fn parse(&mut self) -> Option<Result<Record, Fault>> {
        let parsed = self.parser.as_mut()?.next_record(&mut self.warnings).transpose();
        if !matches!(parsed, Some(Ok(_))) {
            self.parser = None;
        }
        parsed
    }
}

fn open_parser(
    stream: Stream,
    extension: &str,
    format: Option<Format>,
) -> Result<Box<dyn Parser>, Fault> {
    let (source, head) = Source::open(stream)?;
    if head.is_empty() && !matches!(format, Some(Format::Text | Format::Jsonl)) {
        return Err(Fault::new("it is empty (--from text reads it as an empty document)"));
    }
    Ok(match format.map_or_else(|| detect(&head, extension), Ok)? {
        Format::Jsonl => Box::new(jsonl::Lines(source)),
        Format::Pubmed => Box::new(XmlParser::new(source, &pubmed::LAYOUT)),
        Format::Jats => Box::new(XmlParser::new(source, &jats::LAYOUT)),
        Format::Text => Box::new(text::WholeFile(Some(source))),
    })
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut record = self.ahead.take().or_else(|| self.parse())?;
        self.count += 1;
        if let Ok(Record::Document(document)) = &mut record
            && document.id.is_empty()
        {
            if self.count == 1 {
                self.ahead = self.parse();
            }
            let is_alone = self.count == 1 && self.ahead.is_none();
            document.id =
                if is_alone { self.stem.clone() } else { format!("{}:{}", self.stem, self.count) };
        }
        Some(record.map_err(|fault| fault.in_input(&self.name)))
    }
}

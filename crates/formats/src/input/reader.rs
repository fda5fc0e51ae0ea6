//! One reader for every format and container.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use focalis_doc::Record;

use super::ReadOptions;
use super::archive::{Archive, Kind};
use super::collection::{Collection, Content, Member, is_standard_input};
use super::file::FileReader;
use super::source::{Stream, peek};
use crate::ReadError;
use crate::error::{Fault, Reach};

/// The records of some inputs, read as they are asked for.
///
/// After an error it goes on: with the next record if it can, and otherwise with the next file.
pub struct Reader {
    options: ReadOptions,
    /// The inputs as they were named, then the folder and the archive that are being read.
    collections: Vec<Collection>,
    file: Option<FileReader>,
    /// A second handle on the last file that was opened, which shares its position.
    on_disk: Option<File>,
    records: usize,
    warnings: Vec<ReadError>,
}

impl Reader {
    /// Opens files, folders and archives; `-` is standard input. A missing one is an error at once.
    pub fn open(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        options: ReadOptions,
    ) -> Result<Self, ReadError> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        for path in paths.iter().filter(|path| !is_standard_input(path)) {
            path.metadata().map_err(|error| Fault::from(error).in_input(path.display()))?;
        }
        Ok(Self::of(Collection::of_paths(None, paths.into()), options))
    }

    /// Reads any stream, and no file. `name` stands for the path in errors and in ids.
    pub fn new(stream: impl Read + Send + 'static, name: &str, options: ReadOptions) -> Self {
        Self::of(Collection::of_stream(name, Box::new(stream)), options)
    }

    fn of(inputs: Collection, options: ReadOptions) -> Self {
        Self {
            options,
            collections: vec![inputs],
            file: None,
            on_disk: None,
            records: 0,
            warnings: Vec::new(),
        }
    }

    /// Takes the doubts that have come up since the last call. None of them stops the reading.
    pub fn take_warnings(&mut self) -> Vec<ReadError> {
        std::mem::take(&mut self.warnings)
    }

    /// How far it is into the file on disk. For an archive and for Parquet it stays at the start.
    #[doc(hidden)]
    pub fn bytes_read(&self) -> u64 {
        self.on_disk.as_ref().and_then(|mut file| file.stream_position().ok()).unwrap_or(0)
    }

    /// Begins to read `member`, which is the innermost collection's.
    fn enter(&mut self, member: Member, name: &str) -> Result<(), Fault> {
        let Some(outer) = self.collections.last() else { return Ok(()) };
        let (stream, is_file) = match member.content? {
            Content::Folder => {
                return Collection::of_folder(&member.path).map(|all| self.push(all));
            }
            Content::File(file) => {
                self.on_disk = file.try_clone().ok();
                (Box::new(file) as Stream, true)
            }
            Content::Stream(stream) => (stream, false),
        };
        let (head, stream) = peek(stream).map_err(|error| match error.kind() {
            io::ErrorKind::Unsupported => Fault::foreign("it is a link or a device"),
            _ => error.into(),
        })?;
        let archive = match Kind::of(&head) {
            Some(_) if outer.is_archive() => {
                return Err(Fault::foreign(
                    "it is an archive inside an archive; unpack the outer one",
                ));
            }
            Some(kind) if is_file => Archive::on_disk(kind, &member.path),
            Some(kind) => Archive::from_stream(kind, stream)?,
            None => {
                self.file =
                    FileReader::open(stream, &member.path, is_file, name, outer, &self.options)?;
                return Ok(());
            }
        };
        self.push(Collection::of_archive(name.to_owned(), archive));
        Ok(())
    }

    fn push(&mut self, mut collection: Collection) {
        collection.records_before = self.records;
        self.collections.push(collection);
    }

    fn next_unchanged(&mut self) -> Option<Result<Record, ReadError>> {
        loop {
            if let Some(record) = self.file.as_mut().and_then(|file| file.next(&mut self.warnings))
            {
                return Some(record);
            }
            self.file = None;
            let collection = self.collections.last_mut()?;
            let member = match collection.next() {
                Some(Ok(member)) => member,
                Some(Err(error)) => return Some(Err(error)),
                None => {
                    let ended = self.collections.pop()?;
                    if let Some(name) = ended.name.filter(|_| ended.records_before == self.records)
                    {
                        return Some(Err(Fault::new("it holds no documents").in_input(name)));
                    }
                    continue;
                }
            };
            let (name, was_named) = (collection.name_of(&member.path), collection.name.is_none());
            match self.enter(member, &name) {
                Err(fault) if fault.reach == Reach::Foreign && !was_named => {
                    self.warnings.push(fault.passed_over().in_input(name));
                }
                Err(fault) => return Some(Err(fault.in_input(name))),
                Ok(()) => {}
            }
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut record = self.next_unchanged()?;
        self.records += 1;
        if let Ok(Record::Document(document)) = &mut record {
            self.options.rename_types(document);
        }
        Some(record)
    }
}

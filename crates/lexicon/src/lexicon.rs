//! An open lexicon.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::LexiconBuilder;
use crate::error::{Error, Result};
use crate::file::{self, MAGIC, number_at};
use crate::keys::keys_of;

/// A compiled terminology. It is read in place, so opening it parses nothing.
pub struct Lexicon {
    keys: fst::Map<Part>,
    senses: Part,
    bounds: Part,
    concepts: Part,
    types: Vec<String>,
}

/// One entry of a lexicon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Concept<'a> {
    /// Its id; absent for a bare term.
    pub id: Option<&'a str>,
    /// Its preferred name.
    pub name: &'a str,
    /// Its type.
    pub kind: &'a str,
}

type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

pub(crate) struct Part(Bytes, Range<usize>);

impl AsRef<[u8]> for Part {
    fn as_ref(&self) -> &[u8] {
        &(*self.0).as_ref()[self.1.clone()]
    }
}

impl Lexicon {
    /// Maps a compiled lexicon, or compiles a term list in memory.
    pub fn open(path: &Path) -> Result<Self> {
        let fault = |cause| Error::new(path, cause);
        let (mut file, mut bytes) = (File::open(path).map_err(fault)?, Vec::new());
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(fault)?;
        if bytes == MAGIC && path.is_file() {
            // SAFETY: Focalis replaces a lexicon by renaming, and never writes into one.
            #[allow(unsafe_code)]
            let mapped = unsafe { memmap2::Mmap::map(&file) };
            return Self::from_compiled(path, mapped.map_err(fault)?);
        }
        file.read_to_end(&mut bytes).map_err(fault)?;
        if !bytes.starts_with(MAGIC) {
            let mut builder = LexiconBuilder::default();
            builder.add_bytes(path, bytes)?;
            bytes = builder.compile().map_err(|cause| Error::new(path, cause))?;
        }
        Self::from_compiled(path, bytes)
    }

    /// Opens the content of a compiled lexicon; errors call it `origin`.
    pub fn from_compiled(
        origin: &Path,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self> {
        let parts = file::locate(bytes.as_ref()).map_err(|cause| Error::new(origin, cause))?;
        let bytes: Bytes = Arc::new(bytes);
        let part = |range| Part(bytes.clone(), range);
        let types = part(parts.types);
        Ok(Self {
            keys: fst::Map::new(part(parts.keys)).map_err(|cause| Error::new(origin, cause))?,
            senses: part(parts.senses),
            bounds: part(parts.bounds),
            concepts: part(parts.concepts),
            types: String::from_utf8_lossy(types.as_ref()).lines().map(str::to_owned).collect(),
        })
    }

    /// The types of its concepts, sorted.
    pub fn types(&self) -> &[String] {
        &self.types
    }

    /// The concepts that have this name, the likeliest first.
    pub fn lookup(&self, name: &str) -> Vec<Concept<'_>> {
        let position = keys_of(name).first().and_then(|key| self.keys.get(key));
        position.map(|position| self.senses(position).collect()).unwrap_or_default()
    }

    /// The concept with this id.
    pub fn concept(&self, id: &str) -> Option<Concept<'_>> {
        let (mut low, mut high) = (0, (self.bounds.1.len() / 4).saturating_sub(1));
        while low < high {
            let middle = low.midpoint(high);
            if self.numbered(middle)?.id < Some(id) { low = middle + 1 } else { high = middle }
        }
        self.numbered(low).filter(|concept| concept.id == Some(id))
    }

    pub(crate) fn keys(&self) -> &fst::raw::Fst<Part> {
        self.keys.as_fst()
    }

    /// The concepts of the key whose value is `position`.
    pub(crate) fn senses(&self, position: u64) -> impl Iterator<Item = Concept<'_>> {
        let (senses, position) = (self.senses.as_ref(), position as usize);
        let count = number_at(senses, position).unwrap_or(0);
        (1..=count).map_while(move |sense| self.numbered(number_at(senses, position + sense)?))
    }

    fn numbered(&self, number: usize) -> Option<Concept<'_>> {
        let bound = |index| number_at(self.bounds.as_ref(), index);
        let record = self.concepts.as_ref().get(bound(number)?..bound(number + 1)?)?;
        let mut fields = str::from_utf8(record).ok()?.split('\t');
        let id = fields.next().filter(|id| !id.is_empty());
        Some(Concept { id, name: fields.next()?, kind: fields.next()? })
    }
}

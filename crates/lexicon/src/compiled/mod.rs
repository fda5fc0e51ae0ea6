//! An open lexicon.

pub(crate) mod file;
pub(crate) mod openings;
mod sense;
mod walk;

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::LexiconBuilder;
use crate::error::{Error, Result};
use file::{MAGIC, number_at};
pub(crate) use sense::{MOST_KINDS, Sense};
pub(crate) use walk::Walk;

/// A compiled terminology. It is read in place, so opening it parses nothing.
pub struct Lexicon {
    keys: fst::Map<Part>,
    openings: Part,
    senses: Part,
    bounds: Part,
    nodes: Part,
    references: fst::Map<Part>,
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

/// A place in the hierarchy: a concept, or an ancestor that was left out.
pub(crate) struct Node<'a> {
    pub id: &'a str,
    /// Empty if no source has named it.
    pub name: &'a str,
    parents: &'a [u8],
    references: &'a str,
}

impl<'a> Node<'a> {
    /// Its ids in other terminologies, and those of the concepts that were merged into it.
    pub fn references(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.references.split_terminator('\t')
    }
}

type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

pub(crate) struct Part(Bytes, Range<usize>);

impl AsRef<[u8]> for Part {
    fn as_ref(&self) -> &[u8] {
        &(*self.0).as_ref()[self.1.clone()]
    }
}

impl Lexicon {
    /// Maps a compiled lexicon, or compiles a source in memory.
    pub fn open(path: &Path) -> Result<Self> {
        let fault = |cause| Error::new(path, cause);
        if path.is_file() {
            let (file, mut start) = (File::open(path).map_err(fault)?, Vec::new());
            (&file).take(MAGIC.len() as u64).read_to_end(&mut start).map_err(fault)?;
            if start == MAGIC {
                // SAFETY: Focalis replaces a lexicon by renaming, and never writes into one.
                #[allow(unsafe_code)]
                let mapped = unsafe { memmap2::MmapOptions::new().populate().map(&file) };
                return Self::from_compiled(path, mapped.map_err(fault)?);
            }
        }
        let mut builder = LexiconBuilder::default();
        builder.add_source(path)?;
        Self::from_compiled(path, builder.compile(path)?.0)
    }

    /// Opens the content of a compiled lexicon; errors call it `origin`.
    pub fn from_compiled(
        origin: &Path,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self> {
        let parts = file::locate(bytes.as_ref()).map_err(|cause| Error::new(origin, cause))?;
        let bytes: Bytes = Arc::new(bytes);
        let part = |range| Part(bytes.clone(), range);
        let map = |range| fst::Map::new(part(range)).map_err(|cause| Error::new(origin, cause));
        let types = part(parts.types);
        Ok(Self {
            keys: map(parts.keys)?,
            openings: part(parts.openings),
            senses: part(parts.senses),
            bounds: part(parts.bounds),
            nodes: part(parts.nodes),
            references: map(parts.references)?,
            types: String::from_utf8_lossy(types.as_ref()).lines().map(str::to_owned).collect(),
        })
    }

    /// The types of its concepts.
    pub(crate) fn types(&self) -> &[String] {
        &self.types
    }

    /// False only if no key is a run of the phrase's first words.
    pub(crate) fn may_open(&self, phrase: &str) -> bool {
        openings::may_open(self.openings.as_ref(), phrase)
    }

    pub(crate) fn root(&self) -> Walk<'_> {
        Walk::new(self.keys.as_fst())
    }

    /// The senses of the key that leads to `position`, the likeliest first.
    pub(crate) fn senses(&self, position: u64) -> impl Iterator<Item = Sense> {
        let records = self.senses.as_ref().as_chunks().0.get(position as usize..).unwrap_or(&[]);
        let mut is_over = false;
        let senses = records.iter().map(|&bytes| Sense::from_bytes(bytes));
        senses.take_while(move |sense| !std::mem::replace(&mut is_over, sense.is_last))
    }

    pub(crate) fn concept(&self, sense: Sense) -> Option<Concept<'_>> {
        let Node { id, name, .. } = self.node(sense.node as usize)?;
        let kind = self.types.get(usize::from(sense.kind))?;
        Some(Concept { id: Some(id).filter(|id| !id.is_empty()), name, kind })
    }

    pub(crate) fn with_id(&self, id: &str) -> Option<Node<'_>> {
        // Every entity's name is found in this way, so it reads no more than the ids.
        let is_before =
            |record: &[u8]| record.iter().take_while(|&&b| b != b'\t').lt(id.as_bytes());
        let (mut low, mut high) = (0, (self.bounds.1.len() / 4).saturating_sub(1));
        while low < high {
            let middle = low.midpoint(high);
            if is_before(self.record(middle)?) { low = middle + 1 } else { high = middle }
        }
        self.node(low).filter(|node| node.id == id && !id.is_empty())
    }

    /// The first node that has `id` among its references.
    pub(crate) fn referring_to(&self, id: &str) -> Option<Node<'_>> {
        self.node(self.references.get(id)? as usize)
    }

    pub(crate) fn parents<'a>(
        &'a self,
        node: &Node<'a>,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let parents = node.parents;
        (0..).map_while(move |at| Some(self.node(number_at(parents, at)?)?.id))
    }

    fn record(&self, number: usize) -> Option<&[u8]> {
        let bound = |index| number_at(self.bounds.as_ref(), index);
        self.nodes.as_ref().get(bound(number)?..bound(number + 1)?)
    }

    fn node(&self, number: usize) -> Option<Node<'_>> {
        let record = self.record(number)?;
        let end = record.iter().position(|&byte| byte == b'\n')?;
        let mut fields = str::from_utf8(&record[..end]).ok()?.splitn(3, '\t');
        let (id, name) = (fields.next()?, fields.next()?);
        Some(Node {
            id,
            name,
            references: fields.next().unwrap_or(""),
            parents: &record[end + 1..],
        })
    }
}

//! The text files that stand-off annotations refer to, which are no documents of their own.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{Cursor, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::source::{RECORD_LIMIT, Source, Stream};
use crate::error::Fault;
use crate::format::extension;
use crate::{brat, knowtator, share, text};

/// The bytes of annotated text that one archive may hold, since they are all kept in memory.
const HELD_LIMIT: u64 = 1 << 30;
/// Enough of a file to tell whether it holds stand-off annotations.
const SNIFFED: u64 = 1024;

#[derive(Default)]
pub(super) struct Companions {
    texts: HashSet<PathBuf>,
    /// Absent for files on disk.
    archive: Option<Held>,
}

#[derive(Default)]
struct Held {
    paths_by_name: HashMap<OsString, Vec<PathBuf>>,
    contents: HashMap<PathBuf, Vec<u8>>,
}

impl Companions {
    pub fn none() -> Self {
        Self { texts: HashSet::new(), archive: Some(Held::default()) }
    }

    pub fn on_disk(paths: &[PathBuf]) -> Self {
        let (none, files) = (Self::default(), paths.iter().filter(|path| path.is_file()));
        Self { texts: files.flat_map(|path| none.texts_of(path)).collect(), ..none }
    }

    /// The texts that are found for the annotations in a file on disk.
    pub fn texts_of(&self, path: &Path) -> Vec<PathBuf> {
        let names = File::open(path).map(|mut file| texts_named_in(path, &mut file));
        names.unwrap_or_default().iter().flat_map(|name| self.locate(path, name)).collect()
    }

    /// A damaged archive is reported when its members are read, so errors are passed over here.
    pub fn in_archive(archive: &Archive) -> Self {
        let (mut held, mut wanted) = (Held::default(), Vec::new());
        let _ = archive.walk(&mut |path, content| {
            let name = path.file_name().unwrap_or_default().to_owned();
            held.paths_by_name.entry(name).or_default().push(path.to_owned());
            let names = content.map(|content| texts_named_in(path, content)).unwrap_or_default();
            wanted.extend(names.into_iter().map(|name| (path.to_owned(), name)));
            ControlFlow::Continue(())
        });
        let mut companions = Self { texts: HashSet::new(), archive: Some(held) };
        let texts: HashSet<_> =
            wanted.iter().filter_map(|(path, name)| companions.locate(path, name).ok()).collect();
        let (mut contents, mut room) = (HashMap::new(), HELD_LIMIT);
        let _ = archive.walk(&mut |path, content| {
            let mut bytes = Vec::new();
            if texts.contains(path)
                && content.and_then(|content| content.take(room).read_to_end(&mut bytes)).is_ok()
            {
                room -= bytes.len() as u64;
                contents.extend((room > 0).then(|| (path.to_owned(), bytes)));
            }
            let is_done = room == 0 || contents.len() == texts.len();
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        companions.archive.get_or_insert_default().contents = contents;
        Self { texts, ..companions }
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.texts.contains(&self.canonical(path))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        let folder = path.parent().filter(|_| self.archive.is_none());
        let folder = folder.and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        folder
            .zip(path.file_name())
            .map_or_else(|| path.to_owned(), |(folder, name)| folder.join(name))
    }

    /// The content of the text file `name` that belongs to the annotations at `path`.
    pub fn read(
        &self,
        path: &Path,
        name: &str,
        warnings: &mut Vec<Fault>,
    ) -> Result<String, Fault> {
        let found = self.locate(path, name).map_err(Fault::new)?;
        let mut doubts = Vec::new();
        let text = self
            .open(&found)
            .and_then(|stream| text::read_all(Source::open(stream)?.0, &mut doubts));
        let of_text = |fault: Fault| Fault::new(format!("its text, {}", fault.in_input(name)));
        warnings.extend(doubts.into_iter().map(of_text));
        text.map_err(of_text)
    }

    fn open(&self, path: &Path) -> Result<Stream, Fault> {
        match self.archive.as_ref().map(|held| held.contents.get(path)) {
            None => Ok(Box::new(File::open(path)?)),
            Some(Some(bytes)) => Ok(Box::new(Cursor::new(bytes.clone()))),
            Some(None) => {
                Err(Fault::new("it is damaged, or past 1 GB of such texts; unpack the archive"))
            }
        }
    }

    fn has(&self, path: &Path) -> bool {
        let Some(held) = &self.archive else { return path.is_file() };
        let namesakes = path.file_name().and_then(|name| held.paths_by_name.get(name));
        namesakes.is_some_and(|paths| paths.iter().any(|known| known == path))
    }

    /// Looks beside the annotations, then in the folder above, then in that folder's other folders.
    fn locate(&self, path: &Path, name: &str) -> Result<PathBuf, String> {
        // Only the last part, so that a file cannot name one elsewhere on the machine.
        let name = OsStr::new(name.rsplit(['/', '\\']).next().unwrap_or_default());
        let path = self.canonical(path);
        let folder = path.parent().unwrap_or(Path::new(""));
        let above = folder.parent().unwrap_or(folder);
        let exists = |candidate: &PathBuf| self.has(candidate) && *candidate != path;
        if let Some(near) = [folder.join(name), above.join(name)].into_iter().find(exists) {
            return Ok(near);
        }
        let mut candidates: Vec<PathBuf> = match &self.archive {
            Some(held) => held.paths_by_name.get(name).cloned().unwrap_or_default(),
            None => above
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|e| e.path().join(name))
                .collect(),
        };
        candidates
            .retain(|found| found.parent().and_then(Path::parent) == Some(above) && exists(found));
        // One with annotations of its own is another split's document of the same name.
        let own_name = path.file_name().filter(|&own| own != name);
        candidates
            .retain(|found| !own_name.is_some_and(|own| self.has(&found.with_file_name(own))));
        let in_text_folder = |found: &&PathBuf| {
            let folder = found.parent().and_then(Path::file_name).unwrap_or_default();
            ["text", "texts", "txt"].iter().any(|usual| folder.eq_ignore_ascii_case(usual))
        };
        candidates.sort();
        match (candidates.iter().find(in_text_folder), &candidates[..]) {
            (Some(found), _) | (None, [found]) => Ok(found.clone()),
            (None, []) => {
                Err(format!("its text, {name:?}, is neither beside it nor in a sibling folder"))
            }
            (None, several) => {
                Err(format!("its text could be any of {several:?}; put the right one beside it"))
            }
        }
    }
}

/// The names of the texts that a file annotates; none if it is in no stand-off format.
fn texts_named_in(path: &Path, content: &mut dyn Read) -> BTreeSet<String> {
    let ending = extension(path);
    if ending == "ann" {
        return [brat::text_name(path)].into();
    }
    let mut bytes = Vec::new();
    if !matches!(&*ending, "txt" | "pipe" | "xml")
        || content.take(SNIFFED).read_to_end(&mut bytes).is_err()
    {
        return BTreeSet::new();
    }
    let head = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
    if knowtator::begins(&head) {
        return [knowtator::text_name(path, &head)].into();
    }
    let is_share = ending == "pipe" || share::begins(&head);
    if is_share && content.take(RECORD_LIMIT as u64).read_to_end(&mut bytes).is_ok() {
        return share::text_names(
            path,
            String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'),
        );
    }
    BTreeSet::new()
}

//! Several inputs in turn: the files that a user names, those of a folder, or an archive's members.

use std::cell::OnceCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::archive::{Archive, is_hidden};
use super::companions::Companions;
use super::source::Stream;
use crate::ReadError;
use crate::error::{Fault, describe};

pub(super) const STANDARD_INPUT: &str = "stdin";

pub(super) enum Content {
    Folder,
    /// A regular file, which can be opened again.
    File(File),
    Stream(Stream),
}

pub(super) struct Member {
    /// Its path on disk or within its archive.
    pub path: PathBuf,
    pub content: io::Result<Content>,
}

enum Store {
    /// One stream, whose name may come from anyone and so must lead to no file.
    Stream,
    Disk(Arc<[PathBuf]>),
    Archive(Arc<Archive>),
}

pub(super) struct Collection {
    /// The name of the folder or archive; none for what the user named.
    pub name: Option<String>,
    /// How many records had been read before it.
    pub records_before: usize,
    members: Box<dyn Iterator<Item = io::Result<Member>> + Send>,
    store: Store,
    companions: OnceCell<Companions>,
}

impl Collection {
    fn new(
        name: Option<String>,
        store: Store,
        members: impl Iterator<Item = io::Result<Member>> + Send + 'static,
    ) -> Self {
        let (members, companions) = (Box::new(members), OnceCell::new());
        Self { name, records_before: 0, members, store, companions }
    }

    pub fn of_stream(name: &str, stream: Stream) -> Self {
        let member = Member { path: name.into(), content: Ok(Content::Stream(stream)) };
        Self::new(None, Store::Stream, std::iter::once(Ok(member)))
    }

    pub fn of_paths(name: Option<String>, paths: Arc<[PathBuf]>) -> Self {
        let listed = paths.clone();
        let members = (0..paths.len()).map(move |number| Ok(open(&listed[number])));
        Self::new(name, Store::Disk(paths), members)
    }

    pub fn of_folder(folder: &Path) -> Result<Self, Fault> {
        let paths = files_under(folder, |_| false)?;
        Ok(Self::of_paths(Some(folder.display().to_string()), paths.into()))
    }

    pub fn of_archive(name: String, archive: Archive) -> Self {
        let archive = Arc::new(archive);
        let members = archive.clone().members().map(|member| {
            member.map(|(path, stream)| Member { path, content: Ok(Content::Stream(stream)) })
        });
        Self::new(Some(name), Store::Archive(archive), members)
    }

    pub fn is_archive(&self) -> bool {
        matches!(self.store, Store::Archive(_))
    }

    pub fn next(&mut self) -> Option<Result<Member, ReadError>> {
        Some(self.members.next()?.map_err(|error| {
            let cause = format!("the archive is damaged or cut off ({})", describe(&error));
            Fault::new(cause).in_input(self.name.as_deref().unwrap_or_default())
        }))
    }

    /// What messages call the member at `path`.
    pub fn name_of(&self, path: &Path) -> String {
        match &self.name {
            Some(archive) if self.is_archive() => format!("{archive}/{}", path.display()),
            _ => path.display().to_string(),
        }
    }

    /// Worked out on first use, since for an archive it takes a pass of its own.
    pub fn companions(&self) -> &Companions {
        self.companions.get_or_init(|| match &self.store {
            Store::Stream => Companions::none(),
            Store::Disk(paths) => Companions::on_disk(paths),
            Store::Archive(archive) => Companions::in_archive(archive),
        })
    }
}

/// The files under `folder`, by name, less those in the folders that `is_excluded`.
pub(super) fn files_under(
    folder: &Path,
    is_excluded: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Fault> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let is_wanted = |entry: &DirEntry| {
        !(is_hidden(entry.file_name()) || entry.file_type().is_dir() && is_excluded(entry.path()))
    };
    let mut paths = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            // The files behind a link to a folder above are read where they are.
            Err(error) if error.loop_ancestor().is_none() => match error.path() {
                // Opening it reports the cause in its turn.
                Some(path) if !path.is_dir() => paths.push(path.to_owned()),
                _ => return Err(Fault::new(error.to_string())),
            },
            _ => {}
        }
    }
    Ok(paths)
}

pub(super) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

fn open(path: &Path) -> Member {
    if is_standard_input(path) {
        let content = Ok(Content::Stream(Box::new(io::stdin())));
        return Member { path: STANDARD_INPUT.into(), content };
    }
    let content = match (path.is_dir(), path.is_file()) {
        (true, _) => Ok(Content::Folder),
        (_, true) => File::open(path).map(Content::File),
        _ => File::open(path).map(|pipe| Content::Stream(Box::new(pipe))),
    };
    Member { path: path.to_owned(), content }
}

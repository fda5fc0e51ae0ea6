//! Tar and ZIP archives, read member by member and never unpacked to disk.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use flate2::read::MultiGzDecoder;
use tempfile::TempPath;

use super::source::{GZIP, Stream};

const CHUNK_SIZE: u64 = 1 << 16;
const TAR_BLOCK: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tar,
    GzippedTar,
    Zip,
}

impl Kind {
    /// Office files are ZIP archives too, but no collection of documents.
    pub fn of(head: &[u8]) -> Option<Self> {
        let is_tar = |head: &[u8]| matches!(head.get(257..263), Some(b"ustar\0" | b"ustar "));
        let has = |name: &[u8]| memchr::memmem::find(head, name).is_some();
        if head.starts_with(b"PK\x03\x04") {
            let marks: [&[u8]; 3] = [b"[Content_Types].xml", b"_rels/", b"mimetypeapplication/"];
            return (!marks.into_iter().any(has)).then_some(Self::Zip);
        }
        if !head.starts_with(GZIP) {
            return is_tar(head).then_some(Self::Tar);
        }
        let mut start = [0; 263];
        (MultiGzDecoder::new(head).read_exact(&mut start).is_ok() && is_tar(&start))
            .then_some(Self::GzippedTar)
    }
}

pub(super) struct Archive {
    kind: Kind,
    path: PathBuf,
    /// Keeps the copy of an archive that came through a pipe, since it may be read twice.
    _copy: Option<TempPath>,
}

type Visitor<'a> = &'a mut dyn FnMut(&Path, io::Result<&mut dyn Read>) -> ControlFlow<()>;

impl Archive {
    pub fn on_disk(kind: Kind, path: &Path) -> Self {
        Self { kind, path: path.to_owned(), _copy: None }
    }

    pub fn from_stream(kind: Kind, mut stream: Stream) -> io::Result<Self> {
        let mut file = tempfile::NamedTempFile::new()?;
        io::copy(&mut stream, &mut file)?;
        Ok(Self { kind, path: file.path().to_owned(), _copy: Some(file.into_temp_path()) })
    }

    /// Visits each regular file that is not hidden, in the archive's order.
    pub fn walk(&self, visit: Visitor) -> io::Result<()> {
        let file = BufReader::new(File::open(&self.path)?);
        match self.kind {
            Kind::Tar => walk_tar(file, visit),
            Kind::GzippedTar => walk_tar(MultiGzDecoder::new(file), visit),
            Kind::Zip => walk_zip(file, visit),
        }
    }

    /// The members as streams. A thread does the walk, because its entries borrow the archive.
    pub fn members(self: Arc<Self>) -> impl Iterator<Item = io::Result<(PathBuf, Stream)>> + Send {
        let (members, receiver) = sync_channel(0);
        std::thread::spawn(move || {
            let walked = self.walk(&mut |path, content| {
                let (sender, chunks) = sync_channel(2);
                let stream: Stream = Box::new(Piped { chunks, current: Cursor::default() });
                if members.send(Ok((path.to_owned(), stream))).is_err() {
                    return ControlFlow::Break(());
                }
                if let Err(error) = content.and_then(|content| pump(content, &sender)) {
                    // Nobody listens if the member was passed over.
                    let _ = sender.send(Err(error));
                }
                ControlFlow::Continue(())
            });
            if let Err(error) = walked {
                let _ = members.send(Err(error));
            }
        });
        receiver.into_iter()
    }
}

pub(super) fn is_hidden(name: &std::ffi::OsStr) -> bool {
    let name = name.as_encoded_bytes();
    // Besides macOS's folder, what Spark leaves beside a table's files.
    matches!(name, b"__MACOSX" | b"_SUCCESS" | b"_temporary")
        || (name.starts_with(b".") && !matches!(name, b"." | b".."))
}

fn walk_tar(stream: impl Read, visit: Visitor) -> io::Result<()> {
    let mut archive = tar::Archive::new(Ending { inner: stream, zeros: 0 });
    // `cat` of two archives leaves the first one's end marker in the middle.
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        let entry = entry?;
        let path = entry.path()?.into_owned();
        if path.iter().any(is_hidden) || entry.header().entry_type().is_dir() {
            continue;
        }
        let is_file = entry.header().entry_type().is_file();
        let mut content = Exact { left: entry.size(), inner: entry };
        let content: io::Result<&mut dyn Read> =
            if is_file { Ok(&mut content) } else { Err(io::ErrorKind::Unsupported.into()) };
        if visit(&path, content).is_break() {
            return Ok(());
        }
    }
    match archive.into_inner().zeros {
        TAR_BLOCK.. => Ok(()),
        _ => Err(io::Error::other("it lacks its end marker")),
    }
}

/// Counts the zeros that a stream ends in. A tar cut between two members has less than a block.
struct Ending<R> {
    inner: R,
    zeros: usize,
}

impl<R: Read> Read for Ending<R> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(target)?;
        let zeros = target[..count].iter().rev().take_while(|&&byte| byte == 0).count();
        self.zeros = if zeros == count { self.zeros + zeros } else { zeros };
        Ok(count)
    }
}

fn walk_zip(file: BufReader<File>, visit: Visitor) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(file).map_err(io::Error::other)?;
    for index in 0..archive.len() {
        let (path, is_folder, is_link) = {
            let entry = archive.by_index_raw(index).map_err(io::Error::other)?;
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            (PathBuf::from(name), entry.is_dir(), entry.is_symlink())
        };
        if is_folder || path.iter().any(is_hidden) {
            continue;
        }
        let flow = match archive.by_index(index) {
            Ok(_) if is_link => visit(&path, Err(io::ErrorKind::Unsupported.into())),
            Ok(mut entry) => visit(&path, Ok(&mut entry)),
            Err(error) => visit(&path, Err(io::Error::other(error))),
        };
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}

/// A tar member that is an error, and not just shorter, when the archive is cut off inside it.
struct Exact<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for Exact<R> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(target)?;
        if count == 0 && self.left > 0 && !target.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.left = self.left.saturating_sub(count as u64);
        Ok(count)
    }
}

fn pump(content: &mut dyn Read, sender: &SyncSender<io::Result<Vec<u8>>>) -> io::Result<()> {
    loop {
        let mut chunk = Vec::new();
        if content.take(CHUNK_SIZE).read_to_end(&mut chunk)? == 0 || sender.send(Ok(chunk)).is_err()
        {
            return Ok(());
        }
    }
}

struct Piped {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl Read for Piped {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64
            && let Ok(chunk) = self.chunks.recv()
        {
            self.current = Cursor::new(chunk?);
        }
        self.current.read(target)
    }
}

//! Where the bytes go.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use focalis_doc::AtomicFile;

use crate::format::is_gzip_name;

pub(super) enum Sink<'a> {
    Stream(Box<dyn Write + Send + 'a>),
    File(AtomicFile),
    Gzipped(Box<GzEncoder<AtomicFile>>),
}

impl Sink<'_> {
    pub fn create(path: &Path) -> io::Result<Self> {
        // A device or a named pipe must be written to, not replaced.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Ok(Self::Stream(Box::new(File::create(path)?)));
        }
        let file = AtomicFile::create(path)?;
        Ok(match is_gzip_name(path) {
            true => Self::Gzipped(Box::new(GzEncoder::new(file, Compression::default()))),
            false => Self::File(file),
        })
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Stream(mut stream) => stream.flush(),
            Self::File(file) => file.commit(),
            Self::Gzipped(encoder) => encoder.finish()?.commit(),
        }
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.write(bytes),
            Self::File(file) => file.write(bytes),
            Self::Gzipped(encoder) => encoder.write(bytes),
        }
    }

    /// Nobody sees a file before it is finished, and a flush would change gzip's bytes.
    fn flush(&mut self) -> io::Result<()> {
        if let Self::Stream(stream) = self { stream.flush() } else { Ok(()) }
    }
}

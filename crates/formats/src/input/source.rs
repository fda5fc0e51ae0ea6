//! The bytes of an input: decompressed, in UTF-8, with their lines counted.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::error::{Fault, describe};

/// The most bytes that one record may take. The longest articles in PMC have a few tens of MB.
pub(crate) const RECORD_LIMIT: usize = 256 << 20;
/// How much of an input detection sees.
const HEAD_SIZE: usize = 1 << 16;

pub(super) const GZIP: &[u8] = &[0x1f, 0x8b];

pub(crate) type Stream = Box<dyn Read + Send>;

pub(crate) struct Source {
    inner: BufReader<Stream>,
    newlines: usize,
    ends_in_newline: bool,
    record_size: usize,
}

impl Source {
    /// Opens `stream`, and also returns its first bytes.
    pub fn open(stream: Stream) -> Result<(Self, Vec<u8>), Fault> {
        let (mut head, mut stream) = peek(stream)?;
        if head.starts_with(GZIP) {
            (head, stream) = peek(Box::new(MultiGzDecoder::new(stream)))?;
        }
        match Encoding::for_bom(&head).or_else(|| Some((unmarked_encoding(&head)?, 0))) {
            Some((encoding, mark)) if encoding == UTF_8 => {
                stream.read_exact(&mut head[..mark])?;
                head.drain(..mark);
            }
            Some((encoding, _)) => {
                let mut decoder = DecodeReaderBytesBuilder::new();
                (head, stream) =
                    peek(Box::new(decoder.encoding(Some(encoding)).strip_bom(true).build(stream)))?;
            }
            None => {}
        }
        let inner = BufReader::with_capacity(HEAD_SIZE, stream);
        Ok((Self { inner, newlines: 0, ends_in_newline: false, record_size: 0 }, head))
    }

    /// The line of the last byte that was read.
    pub fn line(&self) -> usize {
        self.newlines + usize::from(!self.ends_in_newline)
    }

    /// Starts counting towards [`RECORD_LIMIT`] anew.
    pub fn begin_record(&mut self) {
        self.record_size = 0;
    }

    /// Counts memory that a parser spends on the record towards the limit.
    pub fn charge(&mut self, bytes: usize) {
        self.record_size += bytes;
    }

    /// The rest of it, for a format that cannot be read in order.
    pub fn into_temporary_file(mut self) -> io::Result<File> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut self.inner, &mut file).map(|_| file)
    }

    pub fn fault(&self, error: &io::Error) -> Fault {
        Fault::at(self.line(), describe(error))
    }
}

/// The first bytes of `stream`, and a stream that still begins with them.
pub(super) fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::new();
    stream.by_ref().take(HEAD_SIZE as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

/// The encoding of an input with no byte-order mark, where its first bytes tell.
fn unmarked_encoding(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [9..=255, 0, 9..=255, 0, 9..=255, 0, ..] => Some(UTF_16LE),
        [0, 9..=255, 0, 9..=255, 0, 9..=255, ..] => Some(UTF_16BE),
        _ => {
            let declaration = head
                .trim_ascii_start()
                .strip_prefix(b"<?xml")?
                .split(|&byte| byte == b'>')
                .next()?;
            let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
            let label = rest.split(['"', '\'']).nth(1)?;
            // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
        }
    }
}

impl Read for Source {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(target)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Source {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.record_size > RECORD_LIMIT {
            return Err(io::Error::other(format!(
                "one record is over the limit of {} MB",
                RECORD_LIMIT >> 20
            )));
        }
        self.inner.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        let consumed = &self.inner.buffer()[..count];
        self.newlines += memchr::memchr_iter(b'\n', consumed).count();
        if let Some(&last) = consumed.last() {
            self.ends_in_newline = last == b'\n';
        }
        self.record_size += count;
        self.inner.consume(count);
    }
}

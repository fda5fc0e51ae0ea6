//! Where results go, and in which format.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;
use clap::Args;
use focalis::Record;
use focalis::io::{AtomicFile, OutputFormat, Writer};

use crate::{Failure, Result, messages};

const STANDARD_OUTPUT: &str = "standard output";

#[derive(Args)]
pub struct Destination {
    /// The file to write; it appears only once it is whole [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The output format: jsonl or view [default: by the ending of -o; else view in a terminal and jsonl in a pipe]
    #[arg(long, value_name = "FORMAT")]
    to: Option<OutputFormat>,
}

enum Sink {
    Stream(Box<dyn Write>),
    File(AtomicFile),
}

pub struct Output {
    writer: Writer<BufWriter<Sink>>,
    target: String,
}

impl Destination {
    pub fn open(&self) -> Result<Output> {
        let Some(path) = self.output.as_deref().filter(|&path| path != Path::new("-")) else {
            let fallback =
                if io::stdout().is_terminal() { OutputFormat::View } else { OutputFormat::Jsonl };
            let format = self.to.unwrap_or(fallback);
            let stream: Box<dyn Write> = match format {
                OutputFormat::View => Box::new(AutoStream::auto(io::stdout())),
                _ => Box::new(io::stdout()),
            };
            return Ok(Output::new(Sink::Stream(stream), format, STANDARD_OUTPUT.into()));
        };
        let target = path.display().to_string();
        if self.to == Some(OutputFormat::View) {
            return Err(Failure::WrongCall(
                "the view goes to standard output only; leave out -o".into(),
            ));
        }
        let format = self.to.or_else(|| OutputFormat::of_path(path)).ok_or_else(|| {
            Failure::WrongCall(format!(
                "{target}: its ending names no format that can be written; use .jsonl, or --to"
            ))
        })?;
        match open_file(path) {
            Ok(sink) => Ok(Output::new(sink, format, target)),
            Err(cause) => Err(Failure::Write { target, cause }),
        }
    }
}

fn open_file(path: &Path) -> io::Result<Sink> {
    // A device or a named pipe must be written to, not replaced.
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return Ok(Sink::Stream(Box::new(File::create(path)?)));
    }
    Ok(Sink::File(AtomicFile::create(path)?))
}

impl Output {
    fn new(sink: Sink, format: OutputFormat, target: String) -> Self {
        Self { writer: Writer::new(BufWriter::with_capacity(1 << 16, sink), format), target }
    }

    pub fn write(&mut self, records: &[Record]) -> Result<()> {
        let written = messages::without_bar(|| {
            records.iter().try_for_each(|record| self.writer.write(record))?;
            self.writer.flush()
        });
        written.map_err(|cause| Failure::Write { target: self.target.clone(), cause })
    }

    pub fn finish(self) -> Result<()> {
        let sink = self.writer.finish().and_then(|buffered| Ok(buffered.into_inner()?));
        let committed = sink.and_then(|sink| match sink {
            Sink::File(file) => file.commit(),
            Sink::Stream(_) => Ok(()),
        });
        committed.map_err(|cause| Failure::Write { target: self.target, cause })
    }
}

impl Sink {
    fn inner(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}

/// Writes a report to standard output.
pub fn print(report: &str) -> Result<()> {
    let written = writeln!(io::stdout(), "{}", focalis::io::printable(report));
    written.map_err(|cause| Failure::Write { target: STANDARD_OUTPUT.into(), cause })
}

//! Where results go, and in which format.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf, is_separator};

use anstream::AutoStream;
use clap::Args;
use focalis::Record;
use focalis::io::{AtomicFile, Loss, OutputFormat, Table, Writer};

use crate::terminal::Terminal;
use crate::{Failure, Result, messages};

const STANDARD_OUTPUT: &str = "standard output";

#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub struct Destination {
    /// The file to write, which appears only once it is whole; or FOLDER/, for one output for each
    /// input, skipping those that are up to date [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The output format: jsonl, json, bioc-xml, bioc-json, pubtator, brat, conll, csv, tsv,
    /// parquet, html or view [default: by the ending of -o; else view in a terminal and jsonl in a pipe]
    #[arg(long, value_name = "FORMAT")]
    to: Option<OutputFormat>,
    /// The rows of csv and tsv: entities, mentions or concepts [default: entities]
    #[arg(long, value_name = "ROWS")]
    table: Option<Table>,
}

pub type Losses = BTreeMap<Loss, usize>;

pub struct Output {
    writer: Writer<'static>,
    target: String,
}

impl Destination {
    /// A file in the format that its ending names.
    pub fn file(path: &Path) -> Self {
        Self { output: Some(path.to_owned()), to: None, table: None }
    }

    fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }

    /// The folder of a corpus run, if `-o` names one. brat has a use of its own for a folder.
    pub fn folder(&self) -> Option<&Path> {
        let is_folder =
            |path: &&Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
        self.path().filter(is_folder).filter(|_| self.to != Some(OutputFormat::Brat))
    }

    pub fn open(&self, inputs: &[PathBuf]) -> Result<Output> {
        let (path, format) = (self.path(), self.format()?);
        path.map(|path| refuse_replacing(path, inputs)).transpose()?;
        let writer = match (path, format) {
            (Some(_), OutputFormat::View) => {
                return wrong("the view goes to standard output only; leave out -o");
            }
            (None, OutputFormat::Brat) => {
                return wrong("brat is a folder of files; name it with -o");
            }
            (Some(path), _) => return Output::create(path, format),
            (None, OutputFormat::Parquet) if io::stdout().is_terminal() => {
                return wrong("Parquet is not for a terminal; name a file with -o");
            }
            (None, OutputFormat::View) => Writer::new(AutoStream::auto(io::stdout()), format),
            (None, _) if io::stdout().is_terminal() => Writer::new(Terminal::default(), format),
            (None, _) => Writer::new(io::stdout(), format),
        };
        Output::of(writer, STANDARD_OUTPUT.into())
    }

    pub fn format(&self) -> Result<OutputFormat> {
        let format = match (self.to, self.path(), self.table) {
            (Some(format), ..) => format,
            (None, Some(path), table) if self.folder().is_some() => {
                let named = OutputFormat::of_path(path).filter(|_| path.extension().is_some());
                named.or(table.map(OutputFormat::Csv)).unwrap_or(OutputFormat::Jsonl)
            }
            (None, Some(path), _) => match OutputFormat::of_path(path) {
                Some(format) => format,
                None => {
                    let path = path.display();
                    return wrong(&format!(
                        "{path}: its ending names no format that can be written; use .jsonl, or --to"
                    ));
                }
            },
            (None, None, Some(table)) => OutputFormat::Csv(table),
            (None, None, None) if io::stdout().is_terminal() => OutputFormat::View,
            (None, None, None) => OutputFormat::Jsonl,
        };
        match self.table.map_or(Some(format), |table| format.with_table(table)) {
            Some(format) => Ok(format),
            None => wrong("--table goes with the formats csv and tsv"),
        }
    }
}

/// Most outputs hold less than their input did.
pub fn refuse_replacing(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let target = output.canonicalize().ok().filter(|path| path.is_file() || path.is_dir());
    match target.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == target) {
        true => wrong(&format!("{}: the output would replace an input", output.display())),
        false => Ok(()),
    }
}

fn wrong<T>(message: &str) -> Result<T> {
    Err(Failure::WrongCall(message.into()))
}

impl Output {
    pub fn create(path: &Path, format: OutputFormat) -> Result<Self> {
        Self::of(Writer::create(path, format), path.display().to_string())
    }

    fn of(writer: io::Result<Writer<'static>>, target: String) -> Result<Self> {
        match writer {
            Ok(writer) => Ok(Self { writer, target }),
            Err(cause) => Err(Failure::Write { target, cause }),
        }
    }

    pub fn write(&mut self, records: &[Record]) -> Result<()> {
        let written = messages::without_bar(|| {
            records.iter().try_for_each(|record| self.writer.write(record))?;
            self.writer.flush()
        });
        written.map_err(|cause| Failure::Write { target: self.target.clone(), cause })
    }

    /// Ends the output, and says what its format had no place for.
    pub fn finish(self) -> Result<()> {
        self.close().map(|losses| warn_of(&losses))
    }

    pub fn close(self) -> Result<Losses> {
        let losses = self.writer.finish().map(Losses::from_iter);
        losses.map_err(|cause| Failure::Write { target: self.target, cause })
    }
}

pub fn warn_of(losses: &Losses) {
    for (loss, count) in losses {
        messages::warn(format_args!("{loss} in this format: {count}"));
    }
}

/// Writes a page to a file, or else to standard output.
pub fn save(page: io::Result<Vec<u8>>, path: Option<&Path>) -> Result<()> {
    let written = page.and_then(|page| match path {
        Some(path) => {
            let mut file = AtomicFile::create(path)?;
            file.write_all(&page).and_then(|()| file.commit())
        }
        None if io::stdout().is_terminal() => Terminal::default().write_all(&page),
        None => io::stdout().write_all(&page),
    });
    let target = path.map_or(STANDARD_OUTPUT.into(), |path| path.display().to_string());
    written.map_err(|cause| Failure::Write { target, cause })
}

/// Writes a report to standard output.
pub fn print(report: &str) -> Result<()> {
    let written = writeln!(io::stdout(), "{}", focalis::io::printable(report));
    written.map_err(|cause| Failure::Write { target: STANDARD_OUTPUT.into(), cause })
}

/// Writes JSON to standard output, with JSON's own escapes for what a terminal would obey.
pub fn print_json(value: &serde_json::Value) -> Result<()> {
    let escape =
        |c: char| match focalis::io::printable(c.encode_utf8(&mut [0; 4])).len() > c.len_utf8() {
            true => format!("\\u{:04x}", u32::from(c)),
            false => c.into(),
        };
    print(&value.to_string().chars().map(escape).collect::<String>())
}

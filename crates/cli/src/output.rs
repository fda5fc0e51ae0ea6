//! Where results go, and in which format.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;
use clap::Args;
use focalis::Record;
use focalis::io::{OutputFormat, Table, Writer};

use crate::terminal::Terminal;
use crate::{Failure, Result, messages};

const STANDARD_OUTPUT: &str = "standard output";

#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub struct Destination {
    /// The file to write, or for brat the folder; it appears only once it is whole [default:
    /// standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The output format: jsonl, json, bioc-xml, bioc-json, pubtator, brat, conll, csv, tsv or view
    /// [default: by the ending of -o; else view in a terminal and jsonl in a pipe]
    #[arg(long, value_name = "FORMAT")]
    to: Option<OutputFormat>,
    /// The rows of csv and tsv: entities, mentions or concepts [default: entities]
    #[arg(long, value_name = "ROWS")]
    table: Option<Table>,
}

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

    pub fn is_entity_table(&self) -> bool {
        matches!(
            self.format(self.path()),
            Ok(OutputFormat::Csv(Table::Entities) | OutputFormat::Tsv(Table::Entities))
        )
    }

    pub fn open(&self, inputs: &[PathBuf]) -> Result<Output> {
        let path = self.path();
        let format = self.format(path)?;
        path.map(|path| refuse_replacing(path, inputs)).transpose()?;
        let target = path.map_or(STANDARD_OUTPUT.into(), |path| path.display().to_string());
        let writer = match (path, format) {
            (Some(_), OutputFormat::View) => {
                return wrong("the view goes to standard output only; leave out -o");
            }
            (None, OutputFormat::Brat) => {
                return wrong("brat is a folder of files; name it with -o");
            }
            (Some(path), _) => Writer::create(path, format),
            (None, OutputFormat::View) => Writer::new(AutoStream::auto(io::stdout()), format),
            (None, _) if io::stdout().is_terminal() => Writer::new(Terminal::default(), format),
            (None, _) => Writer::new(io::stdout(), format),
        };
        match writer {
            Ok(writer) => Ok(Output { writer, target }),
            Err(cause) => Err(Failure::Write { target, cause }),
        }
    }

    fn format(&self, path: Option<&Path>) -> Result<OutputFormat> {
        let format = match (self.to, path, self.table) {
            (Some(format), ..) => format,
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
        match (format, self.table) {
            (_, None) => Ok(format),
            (OutputFormat::Csv(_), Some(table)) => Ok(OutputFormat::Csv(table)),
            (OutputFormat::Tsv(_), Some(table)) => Ok(OutputFormat::Tsv(table)),
            (_, Some(_)) => wrong("--table goes with the formats csv and tsv"),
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
    pub fn write(&mut self, records: &[Record]) -> Result<()> {
        let written = messages::without_bar(|| {
            records.iter().try_for_each(|record| self.writer.write(record))?;
            self.writer.flush()
        });
        written.map_err(|cause| Failure::Write { target: self.target.clone(), cause })
    }

    /// Ends the output, and says what its format had no place for.
    pub fn finish(self) -> Result<()> {
        let losses =
            self.writer.finish().map_err(|cause| Failure::Write { target: self.target, cause })?;
        for (loss, count) in losses {
            messages::warn(format_args!("{loss} in this format: {count}"));
        }
        Ok(())
    }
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

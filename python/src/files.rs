//! Reading and writing records.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use focalis::io::{OutputFormat, ReadOptions};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::{Error, choice, parse_record, raise};

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyclass(frozen, module = "focalis._native")]
pub struct Reader {
    reader: Mutex<focalis::io::Reader>,
    process: u32,
}

#[pymethods]
impl Reader {
    #[new]
    fn new(
        paths: Vec<PathBuf>,
        format: Option<&str>,
        id_column: Option<String>,
        text_columns: Vec<String>,
    ) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        (options.format, options.id_column) = (choice(format)?, id_column);
        options.text_columns = text_columns;
        let reader = focalis::io::Reader::open(paths, options).map_err(raise)?;
        Ok(Self { reader: reader.into(), process: std::process::id() })
    }

    fn read(&self, python: Python) -> PyResult<Option<String>> {
        // Two processes would share one position in the file, and each miss a part.
        if self.process != std::process::id() {
            return Err(PyValueError::new_err("this reading began before a fork; begin it anew"));
        }
        let record = python.detach(|| lock(&self.reader).next()).transpose().map_err(raise)?;
        let json = record.as_ref().map(serde_json::to_string).transpose();
        json.map_err(|cause| Error::new_err(cause.to_string()))
    }

    fn take_warnings(&self, python: Python) -> Vec<String> {
        let warnings = python.detach(|| lock(&self.reader).take_warnings());
        warnings.iter().map(ToString::to_string).collect()
    }
}

#[pyfunction]
pub fn list_files(
    python: Python,
    folder: PathBuf,
) -> PyResult<(Vec<std::ffi::OsString>, Vec<String>)> {
    let mut warnings = Vec::new();
    let files = python.detach(|| {
        let passed_over = |warning: focalis::io::ReadError| warnings.push(warning.to_string());
        focalis::io::list_files(&[folder], &ReadOptions::default(), |_| false, passed_over)
    });
    Ok((files.map_err(raise)?.into_iter().map(|file| file.path.into()).collect(), warnings))
}

#[pyfunction]
pub fn companions_of(source: PathBuf) -> Vec<PathBuf> {
    focalis::lexicon::companions_of(&source)
}

#[derive(Clone, Default)]
struct Memory(Arc<Mutex<Vec<u8>>>);

impl Write for Memory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyclass(module = "focalis._native")]
pub struct Writer {
    /// Absent once it is finished.
    writer: Mutex<Option<focalis::io::Writer<'static>>>,
    path: Option<PathBuf>,
    memory: Memory,
    warnings: Vec<String>,
}

fn output_format(
    path: Option<&PathBuf>,
    format: Option<&str>,
    table: Option<&str>,
) -> PyResult<OutputFormat> {
    let unnamed = "the path's ending names no format that can be written; use .jsonl, or format=";
    let format = choice(format)?.or_else(|| OutputFormat::of_path(path?));
    let format = format.ok_or_else(|| PyValueError::new_err(unnamed))?;
    let format = choice(table)?.map_or(Some(format), |table| format.with_table(table));
    format.ok_or_else(|| PyValueError::new_err("table goes with the formats csv and tsv"))
}

/// With a number, Python picks the subclass, such as `FileNotFoundError`.
fn unwritable(path: Option<&PathBuf>, cause: &io::Error) -> PyErr {
    match cause.raw_os_error() {
        Some(number) => {
            let path = path.map(|path| path.as_os_str().to_owned());
            PyOSError::new_err((number, io::Error::from_raw_os_error(number).to_string(), path))
        }
        None => {
            let target = path.map(|path| format!("{}: ", path.display())).unwrap_or_default();
            io::Error::new(cause.kind(), format!("{target}cannot write: {cause}")).into()
        }
    }
}

fn finished() -> PyErr {
    PyValueError::new_err("the output is finished")
}

#[pymethods]
impl Writer {
    #[new]
    fn new(path: Option<PathBuf>, format: Option<&str>, table: Option<&str>) -> PyResult<Self> {
        let (format, memory) = (output_format(path.as_ref(), format, table)?, Memory::default());
        let writer = match &path {
            Some(path) => focalis::io::Writer::create(path, format),
            None => focalis::io::Writer::new(memory.clone(), format),
        };
        let writer = Some(writer.map_err(|cause| unwritable(path.as_ref(), &cause))?).into();
        Ok(Self { writer, path, memory, warnings: Vec::new() })
    }

    fn write(&mut self, python: Python, record: &str) -> PyResult<()> {
        let (record, warnings) = parse_record(record).map_err(Error::new_err)?;
        self.warnings.extend(warnings);
        let written = python.detach(|| Some(lock(&self.writer).as_mut()?.write(&record)));
        written.ok_or_else(finished)?.map_err(|cause| unwritable(self.path.as_ref(), &cause))
    }

    fn finish(&mut self, python: Python) -> PyResult<(Vec<u8>, Vec<String>)> {
        let writer = lock(&self.writer).take().ok_or_else(finished)?;
        let losses = python.detach(|| writer.finish());
        let losses = losses.map_err(|cause| unwritable(self.path.as_ref(), &cause))?;
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings
            .extend(losses.iter().map(|(loss, count)| format!("{loss} in this format: {count}")));
        Ok((std::mem::take(&mut lock(&self.memory.0)), warnings))
    }
}

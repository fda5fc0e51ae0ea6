//! Reading any Parquet table: each row is taken as the JSON object with the same fields.

use std::cell::Cell;
use std::fs::File;
use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use focalis_doc::Record;
use parquet::basic::LogicalType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;
use parquet::record::{Field, Row};
use serde_json::{Map, Value};

use super::{SIGNATURE, partitions, record_of_row};
use crate::ReadOptions;
use crate::error::Fault;
use crate::input::{Parser, Source};

pub(crate) struct Rows {
    rows: RowIter<'static>,
    uuids: Vec<String>,
    partitions: Map<String, Value>,
    count: usize,
    options: ReadOptions,
}

impl Rows {
    /// The index is at the end, so what is not a plain file on disk is copied to one.
    pub fn open(
        source: Source,
        path: &Path,
        is_on_disk: bool,
        options: &ReadOptions,
    ) -> Result<Self, Fault> {
        let is_plain = |mut file: &File| {
            let mut start = [0; SIGNATURE.len()];
            file.read_exact(&mut start).is_ok() && start == SIGNATURE.as_bytes()
        };
        let file =
            match is_on_disk.then(|| File::open(path)).transpose()?.filter(|file| is_plain(file)) {
                Some(file) => file,
                None => source.into_temporary_file()?,
            };
        let (uuids, rows) = guarded(|| {
            let file = SerializedFileReader::new(file)?;
            Ok((uuid_columns(&file), RowIter::from_file_into(Box::new(file))))
        })?;
        let partitions = partitions::columns_of(path);
        Ok(Self { rows, uuids, partitions, count: 0, options: options.clone() })
    }

    fn convert(&self, row: Row, warnings: &mut Vec<Fault>) -> Result<Record, Fault> {
        let cell = |(name, field): (String, Field)| {
            let value = to_json(&field, self.uuids.contains(&name));
            (name, value)
        };
        let mut fields: Map<_, _> =
            guarded(|| Ok(row.into_columns().into_iter().map(cell).collect()))?;
        for (name, value) in &self.partitions {
            fields.entry(name).or_insert_with(|| value.clone());
        }
        record_of_row(fields, self.count, &self.options, warnings)
    }
}

impl Parser for Rows {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        self.count += 1;
        let (count, mut doubts) = (self.count, Vec::new());
        let in_row = |fault: Fault| Fault {
            line: None,
            cause: format!("row {count}: {}", fault.cause),
            ..fault
        };
        let row = guarded(|| self.rows.next().transpose()).map_err(in_row)?;
        let record = row.map(|row| self.convert(row, &mut doubts)).transpose();
        warnings.extend(doubts.into_iter().map(in_row));
        record.map_err(in_row)
    }
}

fn uuid_columns(file: &impl FileReader) -> Vec<String> {
    let columns = file.metadata().file_metadata().schema().get_fields().iter();
    columns
        .filter(|column| column.get_basic_info().logical_type_ref() == Some(&LogicalType::Uuid))
        .map(|column| column.name().to_owned())
        .collect()
}

fn to_json(field: &Field, is_uuid: bool) -> Value {
    match (field, field.to_json_value()) {
        (Field::Bytes(bytes), _) if is_uuid => {
            let digits = bytes.data().iter().enumerate().map(|(at, byte)| match at {
                4 | 6 | 8 | 10 => format!("-{byte:02x}"),
                _ => format!("{byte:02x}"),
            });
            String::from_iter(digits).into()
        }
        // Older writers do not mark their strings as such.
        (Field::Bytes(bytes), base64) => bytes.as_utf8().map_or(base64, Value::from),
        (Field::Decimal(_), Value::String(digits)) => digits.trim_end_matches('.').into(),
        (_, value) => value,
    }
}

/// The library's row reader panics on some damage and on types that it does not know.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Fault> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                report(panic);
            }
        }));
    });
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    let cause = match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => panic.downcast::<String>().map_or("bad data".into(), |message| *message),
    };
    let cause: String = cause.trim_start_matches("Parquet error: ").chars().take(200).collect();
    Err(Fault::new(format!(
        "the Parquet is cut off, damaged or of a kind that is not read ({cause})"
    )))
}

//! Reading any Parquet table: each row is taken as the JSON object with the same fields.

use std::cell::Cell;
use std::fs::File;
use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use focalis_doc::Record;
use parquet::errors::ParquetError;
use parquet::file::reader::SerializedFileReader;
use parquet::record::reader::RowIter;
use parquet::record::{Field, Row};
use serde_json::{Map, Value};

use super::{EXTRA, SIGNATURE};
use crate::error::Fault;
use crate::input::{Parser, Source};
use crate::{ReadOptions, json};

pub(crate) struct Rows {
    rows: RowIter<'static>,
    count: usize,
    options: ReadOptions,
}

impl Rows {
    /// The index is at the end, so what is not a plain file `on_disk` is copied to one.
    pub fn open(
        source: Source,
        on_disk: Option<&Path>,
        options: &ReadOptions,
    ) -> Result<Self, Fault> {
        let is_plain = |mut file: &File| {
            let mut start = [0; SIGNATURE.len()];
            file.read_exact(&mut start).is_ok() && start == SIGNATURE.as_bytes()
        };
        let file = match on_disk.map(File::open).transpose()?.filter(|file| is_plain(file)) {
            Some(file) => file,
            None => source.into_temporary_file()?,
        };
        let rows =
            guarded(|| Ok(RowIter::from_file_into(Box::new(SerializedFileReader::new(file)?))));
        Ok(Self { rows: rows?, count: 0, options: options.clone() })
    }

    fn convert(&self, row: Row, warnings: &mut Vec<Fault>) -> Result<Record, Fault> {
        let mut fields = guarded(|| Ok(row.into_columns().into_iter().map(to_json).collect()))?;
        let nulls: Vec<String> = restore(&mut fields);
        let mut record = json::convert(fields, self.count, &self.options, warnings)?;
        if let Record::Document(document) = &mut record {
            document.meta.retain(|key, value| !(value.is_null() && nulls.contains(key)));
        }
        Ok(record)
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

/// Older writers do not mark their strings as such.
fn to_json((name, field): (String, Field)) -> (String, Value) {
    let text = if let Field::Bytes(bytes) = &field { bytes.as_utf8().ok() } else { None };
    (name, text.map_or_else(|| field.to_json_value(), Value::from))
}

/// Undoes what the schema does to a record's JSON, and names the columns that are null.
fn restore(fields: &mut Map<String, Value>) -> Vec<String> {
    match fields.get("deleted") {
        Some(Value::Bool(false)) => drop(fields.shift_remove("deleted")),
        Some(Value::Bool(true)) => fields.retain(|_, value| !value.is_null()),
        _ => {}
    }
    for list in ["sections", "mentions", "entities", "indexing"] {
        let items = fields.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for item in items.filter_map(Value::as_object_mut) {
            item.retain(|_, value| !value.is_null());
            spread_extra(item);
        }
    }
    if let Some(meta) = object_in(fields, "meta") {
        fields.insert("meta".into(), meta.into());
    }
    let nulls = fields.iter().filter(|(_, value)| value.is_null()).map(|(key, _)| key.clone());
    let nulls = nulls.collect();
    fields.retain(|key, value| key != EXTRA || !value.is_null());
    spread_extra(fields);
    nulls
}

fn object_in(fields: &Map<String, Value>, key: &str) -> Option<Map<String, Value>> {
    serde_json::from_str(fields.get(key)?.as_str()?).ok()
}

/// Another tool's column of that name stays as it is, rather than replace a neighbour.
fn spread_extra(fields: &mut Map<String, Value>) {
    let is_new = |key: &String| key == EXTRA || !fields.contains_key(key);
    if let Some(extra) = object_in(fields, EXTRA).filter(|extra| extra.keys().all(is_new)) {
        fields.shift_remove(EXTRA);
        fields.extend(extra);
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

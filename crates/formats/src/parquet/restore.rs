//! From a row, as JSON, to its record.

use focalis_doc::Record;
use serde_json::{Map, Value};

use super::EXTRA;
use crate::error::Fault;
use crate::{ReadOptions, json};

/// Whether an object has the columns that our schema has and a record's own JSON never does.
pub(crate) fn is_our_row(fields: &Map<String, Value>) -> bool {
    fields.get("deleted").is_some_and(Value::is_boolean) && fields.contains_key(EXTRA)
}

pub(crate) fn record_of_row(
    mut fields: Map<String, Value>,
    number: usize,
    options: &ReadOptions,
    warnings: &mut Vec<Fault>,
) -> Result<Record, Fault> {
    let nulls = restore(&mut fields);
    let mut record = json::convert(fields, number, options, warnings)?;
    if let Record::Document(document) = &mut record {
        document.meta.retain(|key, value| !(value.is_null() && nulls.contains(key)));
    }
    Ok(record)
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

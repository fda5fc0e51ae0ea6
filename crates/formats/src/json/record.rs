//! From a JSON object to a document or a deletion.

use focalis_doc::{Document, Record};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::ReadOptions;
use crate::annotations::plain;
use crate::error::Fault;
use crate::indexing::Entry;
use crate::parquet::{is_our_row, record_of_row};
use crate::table::{TextColumns, plain_id};

type Fields = Map<String, Value>;

pub(crate) fn convert(
    fields: Fields,
    line: usize,
    options: &ReadOptions,
    warnings: &mut Vec<Fault>,
) -> Result<Record, Fault> {
    let mut record = record(fields, options).map_err(|cause| Fault::in_record(line, cause))?;
    if let Record::Document(document) = &mut record {
        let misquoted =
            document.canonicalise().map_err(|cause| Fault::in_record(line, cause.to_string()))?;
        let warning = |(quote, found): (String, String)| {
            Fault::at(line, crate::annotations::misquotation(&document.id, &quote, &found))
        };
        warnings.extend(misquoted.into_iter().map(warning));
    }
    Ok(record)
}

/// The record that a line of JSON Lines, or a row of our Parquet, with this value is, and the doubts
/// about it. An id that is absent stays empty.
pub fn record_from_json(value: Value) -> Result<(Record, Vec<String>), String> {
    let Value::Object(fields) = value else {
        return Err("a document is a JSON object with a \"text\"".into());
    };
    let mut warnings = Vec::new();
    let convert = if is_our_row(&fields) { record_of_row } else { convert };
    let record = convert(fields, 1, &ReadOptions::default(), &mut warnings);
    let warnings = warnings.into_iter().map(|warning| warning.cause).collect();
    Ok((record.map_err(|fault| fault.cause)?, warnings))
}

fn record(mut fields: Fields, options: &ReadOptions) -> Result<Record, String> {
    if fields.get("deleted") == Some(&Value::Bool(true)) && !fields.contains_key("text") {
        let id = fields.get("id").map(plain).filter(|id| !id.is_empty());
        return Ok(Record::Deletion(id.ok_or("the deletion has no \"id\"")?.into()));
    }
    let id = take_id(&mut fields, options)?;
    let mut document = match take_text(&mut fields, options) {
        Err(_) if options.headings_only => Document::default(),
        document => document?,
    };
    document.id = id;
    if fields.get("sections").is_some_and(|sections| !sections.is_null()) {
        document.sections.clear();
    }
    document.sections.extend(take::<Vec<_>>(&mut fields, "sections")?);
    document.mentions = take(&mut fields, "mentions")?;
    document.entities = take(&mut fields, "entities")?;
    document.indexing = take(&mut fields, "indexing")?;
    document.meta = take(&mut fields, "meta")?;
    document.relations = take_if_ours(&mut fields, "relations");
    document.frames = take_if_ours(&mut fields, "frames");
    document.discourse = take_if_ours(&mut fields, "discourse");
    if options.headings_only {
        for entry in take::<Vec<Entry>>(&mut fields, "mesh")? {
            document.indexing.push(entry.heading()?);
        }
    }
    for (key, value) in fields {
        if document.meta.get(&key).is_some_and(|there| *there != value) {
            return Err(format!("{key:?} has one value in \"meta\" and another beside it"));
        }
        document.meta.insert(key, value);
    }
    Ok(Record::Document(document))
}

fn take_id(fields: &mut Fields, options: &ReadOptions) -> Result<String, String> {
    let names: Vec<String> = fields.keys().cloned().collect();
    let Some(name) = plain_id(&names, options)?.map(|at| &names[at]) else {
        return Ok(String::new());
    };
    // A field of another name may be a PMID, which is worth keeping as such.
    let id = if name == "id" { fields.shift_remove(name) } else { fields.get(name).cloned() };
    match id.unwrap_or_default() {
        // A gap in a column of whole numbers makes pandas turn them all into floats.
        Value::Number(number) if number.is_f64() => {
            Ok(number.to_string().trim_end_matches(".0").into())
        }
        id @ (Value::Null | Value::String(_) | Value::Number(_)) => Ok(plain(&id).into()),
        _ => Err(format!("{name:?} is neither a string nor a number")),
    }
}

/// Beside `text`, a `title` is one more field: offsets refer to `text` alone.
fn take_text(fields: &mut Fields, options: &ReadOptions) -> Result<Document, String> {
    let is_own = options.text_columns.is_empty() && fields.contains_key("text");
    let names: Vec<String> =
        if is_own { vec!["text".into()] } else { fields.keys().cloned().collect() };
    let columns = TextColumns::find(&names, options)?;
    let mut cells = vec![String::new(); names.len()];
    for at in columns.positions() {
        match fields.shift_remove(&names[at]) {
            Some(Value::String(text)) => cells[at] = text,
            Some(Value::Null) | None => {}
            Some(_) => return Err(format!("{:?} is not a string", names[at])),
        }
    }
    Ok(columns.compose(&cells))
}

/// Other tools have fields of these names in other shapes, which stay in `meta`.
fn take_if_ours<T: DeserializeOwned>(fields: &mut Fields, name: &str) -> Vec<T> {
    let ours = fields.get(name).and_then(|value| Vec::deserialize(value).ok());
    ours.inspect(|_| drop(fields.shift_remove(name))).unwrap_or_default()
}

fn take<T: DeserializeOwned + Default>(fields: &mut Fields, name: &str) -> Result<T, String> {
    match fields.shift_remove(name) {
        None | Some(Value::Null) => Ok(T::default()),
        Some(value) => {
            serde_json::from_value(value).map_err(|cause| format!("in {name:?}: {cause}"))
        }
    }
}

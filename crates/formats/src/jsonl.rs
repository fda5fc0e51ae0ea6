//! JSON Lines: one document, or one deletion, a line.

use std::io::{self, BufRead, Write};

use focalis_doc::{Document, Record};
use serde_json::{Map, Value, json};

use crate::error::Fault;
use crate::reader::Parser;
use crate::source::Source;
use crate::text::decode;

pub(crate) struct Lines(pub Source);

impl Parser for Lines {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        let mut bytes = Vec::new();
        while bytes.trim_ascii().is_empty() {
            bytes.clear();
            self.0.begin_record();
            if self.0.read_until(b'\n', &mut bytes).map_err(|error| self.0.fault(&error))? == 0 {
                return Ok(None);
            }
        }
        let line = self.0.line();
        let json = decode(bytes, line, warnings)?;
        // Files that were joined with `cat` keep their byte-order marks.
        let mut record = parse(json.trim_start_matches('\u{feff}').trim_end())
            .map_err(|cause| Fault::at(line, cause))?;
        if let Record::Document(document) = &mut record {
            let misquoted =
                document.canonicalise().map_err(|cause| Fault::at(line, cause.to_string()))?;
            if misquoted > 0 {
                let cause = format!(
                    "mentions whose text is not what their spans cover: {misquoted}; the spans count"
                );
                warnings.push(Fault::at(line, cause));
            }
        }
        Ok(Some(record))
    }
}

fn parse(line: &str) -> Result<Record, String> {
    let Value::Object(mut fields) =
        serde_json::from_str(line).map_err(|error| syntax_fault(&error))?
    else {
        return Err("the line is not a JSON object".into());
    };
    let id = match fields.shift_remove("id") {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(id)) => id,
        Some(Value::Number(id)) => id.to_string(),
        Some(_) => return Err("\"id\" is neither a string nor a number".into()),
    };
    if fields.get("deleted") == Some(&Value::Bool(true)) && !fields.contains_key("text") {
        return if id.is_empty() {
            Err("the deletion has no \"id\"".into())
        } else {
            Ok(Record::Deletion(id))
        };
    }
    let mut document = match fields.shift_remove("text") {
        Some(Value::String(text)) => Document::new(id, text),
        Some(Value::Null) => Document::new(id, ""),
        Some(_) => return Err("\"text\" is not a string".into()),
        None => {
            return Err(format!(
                "there is no \"text\" among the fields {:?}",
                fields.keys().collect::<Vec<_>>()
            ));
        }
    };
    document.sections = take(&mut fields, "sections")?;
    document.mentions = take(&mut fields, "mentions")?;
    document.entities = take(&mut fields, "entities")?;
    document.indexing = take(&mut fields, "indexing")?;
    document.meta = take(&mut fields, "meta")?;
    for (key, value) in fields {
        if document.meta.get(&key).is_some_and(|there| *there != value) {
            return Err(format!("{key:?} has one value in \"meta\" and another beside it"));
        }
        document.meta.insert(key, value);
    }
    Ok(Record::Document(document))
}

fn take<T: serde::de::DeserializeOwned + Default>(
    fields: &mut Map<String, Value>,
    name: &str,
) -> Result<T, String> {
    match fields.shift_remove(name) {
        None | Some(Value::Null) => Ok(T::default()),
        Some(value) => {
            serde_json::from_value(value).map_err(|cause| format!("in {name:?}: {cause}"))
        }
    }
}

fn syntax_fault(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "the JSON ends early: the file is cut off, or an object runs over several lines"
            .into();
    }
    // serde_json's own line number counts within this one line.
    format!("not JSON: {}", error.to_string().replace("line 1 column", "column"))
}

pub(crate) fn write(output: &mut impl Write, record: &Record) -> io::Result<()> {
    match record {
        Record::Document(document) => serde_json::to_writer(&mut *output, document)?,
        Record::Deletion(id) => {
            serde_json::to_writer(&mut *output, &json!({"id": id, "deleted": true}))?
        }
    }
    output.write_all(b"\n")
}

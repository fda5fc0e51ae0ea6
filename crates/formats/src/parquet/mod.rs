//! Parquet: a row for each record, with the fields of its JSON.

mod columns;
mod partitions;
mod read;
mod restore;
mod write;

pub(crate) use read::Rows;
pub(crate) use restore::{is_our_row, record_of_row};
pub(crate) use write::ParquetWriter;

/// The mark of the format, and the first byte of the structure that follows it.
pub(crate) const SIGNATURE: &str = "PAR1\x15";
/// The field that holds, as JSON, those of its neighbours that have no column.
const EXTRA: &str = "extra";

const SCHEMA: &str = "message document {
  required binary id (STRING);
  optional binary text (STRING);
  required boolean deleted;
  required group sections (LIST) { repeated group list { required group element {
    required binary kind (STRING);
    optional binary heading (STRING);
    required int32 start;
    required int32 end;
  } } }
  required group mentions (LIST) { repeated group list { required group element {
    required binary type (STRING);
    required group spans (LIST) { repeated group list {
      required group element (LIST) { repeated group list { required int32 element; } }
    } }
    required binary text (STRING);
    optional double score;
    optional binary concept (STRING);
    required group concepts (LIST) { repeated group list { required binary element (STRING); } }
    optional binary long_form (STRING);
    optional binary extra (STRING);
  } } }
  required group entities (LIST) { repeated group list { required group element {
    optional binary concept (STRING);
    required binary name (STRING);
    required binary type (STRING);
    required group mentions (LIST) { repeated group list { required int32 element; } }
    optional boolean focus;
    optional double score;
    optional binary extra (STRING);
  } } }
  required group indexing (LIST) { repeated group list { required group element {
    optional binary concept (STRING);
    optional binary name (STRING);
    optional boolean major;
  } } }
  optional binary meta (STRING);
  optional binary extra (STRING);
}";

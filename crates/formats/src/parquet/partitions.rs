//! The columns that a partitioned table keeps in its folders' names, as in `year=2020/part-0.parquet`.

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// From the unbroken run of such folders above the file.
pub(super) fn columns_of(file: &Path) -> Map<String, Value> {
    let folders = file.ancestors().skip(1);
    let pairs: Vec<_> =
        folders.map_while(|path| path.file_name()?.to_str()?.split_once('=')).collect();
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let column = |(name, value): (&str, &str)| {
        let number = value.parse::<i64>().ok().filter(|number| number.to_string() == value);
        let text = || if value == NULL { Value::Null } else { decode(value).into() };
        (decode(name), number.map_or_else(text, Value::from))
    };
    pairs.into_iter().rev().map(column).collect()
}

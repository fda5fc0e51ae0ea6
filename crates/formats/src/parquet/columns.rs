//! Taking JSON apart into Parquet's columns, with the levels that record its nesting.

use parquet::basic::{ConvertedType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::Type;
use serde_json::{Map, Value};

use super::EXTRA;

/// About what a value takes in memory, besides the bytes of a string.
const VALUE_BYTES: usize = 40;

/// Only the values of its own type are filled.
#[derive(Default)]
pub(super) struct Column {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    flags: Vec<bool>,
    integers: Vec<i32>,
    numbers: Vec<f64>,
    strings: Vec<ByteArray>,
}

impl Column {
    pub fn write_to(&self, writer: &mut ColumnWriter) -> Result<usize> {
        let (defined, repeated) = (Some(&self.definitions[..]), Some(&self.repetitions[..]));
        match writer {
            ColumnWriter::BoolColumnWriter(to) => to.write_batch(&self.flags, defined, repeated),
            ColumnWriter::Int32ColumnWriter(to) => {
                to.write_batch(&self.integers, defined, repeated)
            }
            ColumnWriter::DoubleColumnWriter(to) => {
                to.write_batch(&self.numbers, defined, repeated)
            }
            ColumnWriter::ByteArrayColumnWriter(to) => {
                to.write_batch(&self.strings, defined, repeated)
            }
            _ => Err(ParquetError::General("a column of an unknown type".into())),
        }
    }

    /// Gives the length of a string, and nothing for a value that does not fit.
    fn push(&mut self, kind: Physical, value: &Value) -> Option<usize> {
        match kind {
            Physical::BOOLEAN => self.flags.push(value.as_bool()?),
            Physical::INT32 => self.integers.push(value.as_i64()?.try_into().ok()?),
            Physical::DOUBLE => self.numbers.push(value.as_f64()?),
            _ => {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                let length = text.len();
                self.strings.push(text.into_bytes().into());
                return Some(length);
            }
        }
        Some(0)
    }
}

#[derive(Clone, Copy, Default)]
struct Levels {
    /// The optional fields and lists above that are present and not empty.
    definition: i16,
    /// The depth of the list in which this value begins a new item.
    repetition: i16,
    depth: i16,
}

/// The rows of one row group.
#[derive(Default)]
pub(super) struct Columns {
    pub columns: Vec<Column>,
    pub bytes: usize,
}

impl Columns {
    pub fn push_row(&mut self, schema: &Type, row: &Value) -> Result<()> {
        self.push_group(schema, row.as_object(), Levels::default(), 0).map(drop)
    }

    /// This and its helpers take the number of the field's first column, and give that after its last.
    fn push(
        &mut self,
        field: &Type,
        value: Option<&Value>,
        mut levels: Levels,
        column: usize,
    ) -> Result<usize> {
        let (value, info) = (value.filter(|value| !value.is_null()), field.get_basic_info());
        levels.definition +=
            i16::from(value.is_some() && info.repetition() == Repetition::OPTIONAL);
        if field.is_primitive() {
            self.push_leaf(field, value, levels, column)
        } else if info.converted_type() == ConvertedType::LIST {
            let items = value.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
            self.push_list(&field.get_fields()[0].get_fields()[0], items, levels, column)
        } else {
            self.push_group(field, value.and_then(Value::as_object), levels, column)
        }
    }

    fn push_leaf(
        &mut self,
        field: &Type,
        value: Option<&Value>,
        levels: Levels,
        number: usize,
    ) -> Result<usize> {
        if number == self.columns.len() {
            self.columns.push(Column::default());
        }
        let column = &mut self.columns[number];
        column.definitions.push(levels.definition);
        column.repetitions.push(levels.repetition);
        if let Some(value) = value {
            let unfit = || ParquetError::General(format!("{value} does not fit {}", field.name()));
            self.bytes += column.push(field.get_physical_type(), value).ok_or_else(unfit)?;
        }
        self.bytes += VALUE_BYTES;
        Ok(number + 1)
    }

    fn push_list(
        &mut self,
        element: &Type,
        items: &[Value],
        levels: Levels,
        column: usize,
    ) -> Result<usize> {
        let Some((first, others)) = items.split_first() else {
            return self.push(element, None, levels, column);
        };
        let inner = Levels { definition: levels.definition + 1, depth: levels.depth + 1, ..levels };
        let end = self.push(element, Some(first), inner, column)?;
        for item in others {
            self.push(element, Some(item), Levels { repetition: inner.depth, ..inner }, column)?;
        }
        Ok(end)
    }

    fn push_group(
        &mut self,
        group: &Type,
        object: Option<&Map<String, Value>>,
        levels: Levels,
        column: usize,
    ) -> Result<usize> {
        let fields = group.get_fields();
        let has_column = |key: &str| key != EXTRA && fields.iter().any(|field| field.name() == key);
        let others = object.into_iter().flatten().filter(|(key, _)| !has_column(key));
        let others: Map<_, _> = others.map(|(key, value)| (key.clone(), value.clone())).collect();
        let extra = (!others.is_empty()).then_some(Value::Object(others));
        fields.iter().try_fold(column, |column, field| {
            let value = match field.name() {
                EXTRA => extra.as_ref(),
                name => object.and_then(|object| object.get(name)),
            };
            self.push(field, value, levels, column)
        })
    }
}

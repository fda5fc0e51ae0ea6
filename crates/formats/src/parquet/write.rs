//! Writing Parquet, a row group at a time.

use std::io::{self, Write};

use focalis_doc::Record;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::SCHEMA;
use super::columns::Columns;

/// The memory of the rows that wait to be written: about 3,000 annotated abstracts.
const GROUP_BYTES: usize = 48 << 20;

pub(crate) struct ParquetWriter {
    /// It writes to memory, so that a failure of the real output keeps its kind.
    file: SerializedFileWriter<Vec<u8>>,
    waiting: Columns,
}

impl ParquetWriter {
    pub fn new() -> io::Result<Self> {
        let compression = Compression::ZSTD(ZstdLevel::default());
        let properties = WriterProperties::builder().set_compression(compression).build();
        let schema = parse_message_type(SCHEMA)?;
        let file = SerializedFileWriter::new(Vec::new(), schema.into(), properties.into())?;
        Ok(Self { file, waiting: Columns::default() })
    }

    pub fn write(&mut self, output: &mut impl Write, record: &Record) -> io::Result<()> {
        let mut row = serde_json::to_value(record)?;
        row["deleted"] = matches!(record, Record::Deletion(_)).into();
        self.waiting.push_row(self.file.schema_descr().root_schema(), &row)?;
        if self.waiting.bytes >= GROUP_BYTES { self.write_group(output) } else { Ok(()) }
    }

    pub fn finish(mut self, output: &mut impl Write) -> io::Result<()> {
        if self.waiting.bytes > 0 {
            self.write_group(output)?;
        }
        output.write_all(&self.file.into_inner()?)
    }

    fn write_group(&mut self, output: &mut impl Write) -> io::Result<()> {
        let mut group = self.file.next_row_group()?;
        for column in std::mem::take(&mut self.waiting).columns {
            if let Some(mut writer) = group.next_column()? {
                column.write_to(writer.untyped())?;
                writer.close()?;
            }
        }
        group.close()?;
        output.write_all(&std::mem::take(self.file.inner_mut()))
    }
}

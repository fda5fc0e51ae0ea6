"""Annotating on Apache Spark. Every executor needs Focalis, PyArrow and pandas installed."""

import itertools
import json
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import LongType, StringType, StructField, StructType

from ._arguments import StrPath
from ._files import records_from
from ._native import Error, Reader, list_files
from ._shipping import engine_for, ship
from ._stream import Outcome, Request, outcomes, request
from ._tables import table_of

__all__ = ["annotate", "annotate_files"]

_ADDED = ("mentions", "entities", "error")
# The JSON that makes one batch of a file's rows.
_BATCH_SIZE = 4 << 20


def annotate(dataframe: DataFrame, column: str, **settings: Any) -> DataFrame:
    """Adds the columns `mentions`, `entities` and `error`, and keeps all others.

    `column` holds strings, or structs such as of `title` and `abstract`. A null or bad row gets
    an `error` and no annotations. The settings are those of `focalis.Pipeline`.
    """
    names = dataframe.columns
    position = _position(dataframe, column)
    if clashes := [name for name in names if name.lower() in _ADDED]:
        raise ValueError(f"annotate adds the columns {_ADDED}: drop or rename {clashes} first")
    shipped = ship(dataframe.sparkSession, settings)
    # Spark cannot hand over a column whose name has a dot, or stands twice.
    numbered = dataframe.toDF(*(f"_{number}" for number in range(len(names))))
    added = [field for field in _result_fields() if field.name in _ADDED]

    def annotate_batches(batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        engine = engine_for(shipped)
        for batch in batches:
            results = _results(list(outcomes(engine, map(_cell_request, batch[position]))))
            table = pyarrow.Table.from_batches([batch])
            for name in _ADDED:
                table = table.append_column(name, results[name])
            yield from table.to_batches()

    schema = StructType([*numbered.schema.fields, *added])
    return numbered.mapInArrow(annotate_batches, schema).toDF(*names, *_ADDED)


def annotate_files(spark: SparkSession, folder: StrPath, **settings: Any) -> DataFrame:
    """Annotates the files under a folder that every executor sees, with a task for each.

    A row is a record in the Parquet schema, with its `error`, `file` and `position` in that file.
    A bad record or file is a row with only those three. The settings are those of
    `focalis.Pipeline`.
    """
    root = os.path.abspath(folder)
    paths, passed_over = list_files(root)
    for warning in passed_over:
        warnings.warn(warning, stacklevel=2)
    if not paths:
        raise Error(f"{root}: it holds no documents")
    shipped = ship(spark, settings)

    def annotate_batches(batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        for number in itertools.chain.from_iterable(batch[0].to_pylist() for batch in batches):
            found = outcomes(engine_for(shipped), _file_requests(paths[number]))
            yield from _file_batches(os.path.relpath(paths[number], root), found)

    place = [StructField("file", StringType()), StructField("position", LongType())]
    tasks = spark.range(0, len(paths), numPartitions=len(paths))
    return tasks.mapInArrow(annotate_batches, StructType([*_result_fields(), *place]))


def _position(dataframe: DataFrame, column: str) -> int:
    if not isinstance(column, str):
        raise TypeError(f"column is the name of one, not {type(column).__name__}")
    if dataframe.columns.count(column) != 1:
        raise ValueError(f"exactly one column must be named {column!r}, of {dataframe.columns}")
    position = dataframe.columns.index(column)
    kind = dataframe.schema[position].dataType
    if not isinstance(kind, StringType | StructType):
        raise TypeError(
            f"the column {column!r} holds {kind.simpleString()}, not strings or structs"
        )
    return position


def _cell_request(cell: pyarrow.Scalar) -> Request | Error:
    try:
        return request(cell.as_py()) if cell.is_valid else Error("the text is null")
    except UnicodeDecodeError as error:  # Spark's strings may hold any bytes.
        return Error(f"the text is not UTF-8: {error}")


def _file_requests(path: str) -> Iterator[Request | Error]:
    try:
        reader = Reader([path], None, None, [])
    except Error as error:
        yield error
        return
    for record in records_from(reader):
        yield record if isinstance(record, Error) else request(json.loads(record))


def _file_batches(name: str, found: Iterator[Outcome]) -> Iterator[pyarrow.RecordBatch]:
    start = 0
    while batch := _take_batch(found):
        positions = pyarrow.array(range(start, start + len(batch)), pyarrow.int64())
        table = _results(batch).append_column("file", pyarrow.repeat(name, len(batch)))
        yield from table.append_column("position", positions).to_batches()
        start += len(batch)


def _take_batch(found: Iterator[Outcome]) -> list[Outcome]:
    batch, size = [], 0
    for outcome in found:
        batch.append(outcome)
        size += len(str(outcome))
        if size >= _BATCH_SIZE:
            break
    return batch


def _results(found: Sequence[Outcome]) -> pyarrow.Table:
    """The Parquet schema and `error`. A row with an error has nulls in the rest."""
    table = table_of(outcome for outcome in found if isinstance(outcome, str))
    counter = itertools.count()
    rows = [next(counter) if isinstance(outcome, str) else None for outcome in found]
    errors = [None if isinstance(outcome, str) else str(outcome) for outcome in found]
    columns = table.take(pyarrow.array(rows, pyarrow.int64())).columns
    # Made anew from names, so that every column may hold a null.
    return pyarrow.table(
        [*columns, pyarrow.array(errors, pyarrow.string())], names=[*table.column_names, "error"]
    )


def _result_fields() -> list[StructField]:
    return [StructField(field.name, from_arrow_type(field.type)) for field in _results([]).schema]

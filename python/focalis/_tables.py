"""Documents as Arrow tables and pandas frames."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from ._arguments import Documents, records_of
from ._render import render

if TYPE_CHECKING:
    import pandas
    import pyarrow

Rows: TypeAlias = Literal["documents", "mentions", "entities"]


def to_arrow(documents: Documents, *, rows: Rows = "documents") -> "pyarrow.Table":
    """A table in the Parquet schema; or with a row for each mention or entity, after its `id`."""
    if rows not in get_args(Rows):
        raise ValueError(f"rows is one of {get_args(Rows)}, not {rows!r}")
    with _needing("arrow"):
        import pyarrow.compute
    table = table_of(records_of(documents))
    if rows == "documents":
        return table
    parts = pyarrow.compute.list_flatten(table[rows])
    ids = table["id"].take(pyarrow.compute.list_parent_indices(table[rows]))
    names = [part.name for part in parts.type]
    return pyarrow.table([ids, *parts.flatten()], names=["id", *names])


def to_pandas(documents: Documents, *, rows: Rows = "documents") -> "pandas.DataFrame":
    """The table of `to_arrow`, as a frame."""
    with _needing("pandas"):
        import pandas
        import pyarrow
    # Left alone, a column of booleans with a null becomes one of objects.
    types = {pyarrow.bool_(): pandas.BooleanDtype()}
    frame: pandas.DataFrame = to_arrow(documents, rows=rows).to_pandas(types_mapper=types.get)
    return frame


def table_of(records: Iterable[str]) -> "pyarrow.Table":
    """By way of Parquet, so that the schema has one source."""
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(render(records, "parquet")))
    # On this thread: a Spark task must keep to its cores.
    return file.read(use_threads=False)


@contextmanager
def _needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"to_{extra} needs {error.name}: install it, or Focalis with the extra [{extra}]"
        raise ModuleNotFoundError(message, name=error.name) from error

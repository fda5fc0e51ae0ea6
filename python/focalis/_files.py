"""Reading and writing documents in the command's formats."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Literal

from ._arguments import Documents, StrPath, listed, records_of
from ._document import Document, decode
from ._native import Error, Reader, Writer


def read(
    path: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    id_column: str | None = None,
    text_columns: str | Iterable[str] = (),
    skip_bad: bool = False,
) -> Iterator[Document]:
    """Streams the documents of files, folders or archives, whose format is detected by content.

    A bad record raises `Error`, or with `skip_bad` gives a warning. PubMed's deletions come as
    documents with `deleted` set.
    """
    return _documents(Reader(listed(path), format, id_column, listed(text_columns)), skip_bad)


def _documents(reader: Reader, skip_bad: bool) -> Iterator[Document]:
    for outcome in records_from(reader):
        if not isinstance(outcome, Error):
            yield decode(outcome)
        elif skip_bad:
            warnings.warn(f"skipped: {outcome}", stacklevel=2)
        else:
            raise outcome


def records_from(reader: Reader) -> Iterator[str | Error]:
    """Each record as JSON, or the error that stands in its place."""
    while True:
        outcome: str | Error | None
        try:
            outcome = reader.read()
        except Error as error:
            outcome = error
        for warning in reader.take_warnings():
            warnings.warn(warning, stacklevel=3)
        if outcome is None:
            return
        yield outcome


def write(
    documents: Documents,
    path: StrPath,
    *,
    format: str | None = None,
    table: Literal["entities", "mentions", "concepts"] | None = None,
) -> None:
    """Streams documents to a file, which appears only once it is whole.

    The format follows the path's ending. What it has no place for is counted in a warning.
    `table` chooses the rows of CSV and TSV.
    """
    writer = Writer(path, format, table)
    try:
        for record in records_of(documents):
            writer.write(record)
        _, losses = writer.finish()
    finally:
        # That removes an unfinished file, which a traceback would otherwise keep.
        del writer
    for loss in losses:
        warnings.warn(loss, stacklevel=2)

"""Checks of the arguments that several functions take."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from ._document import Document
from ._json import encode
from ._native import Error

StrPath: TypeAlias = str | os.PathLike[str]
Documents: TypeAlias = Document | Iterable[Document]

UNNAMED = "text"


def numbered_id(number: int) -> str:
    """The id of the Nth of several documents, if it came without one."""
    return f"{UNNAMED}:{number}"


def listed(values: object) -> list[Any]:
    """One name or path, or several."""
    if isinstance(values, Iterable) and not isinstance(values, str | bytes):
        return list(values)
    return [values]


def check_stream(items: object, wanted: str) -> None:
    """Refuses what would iterate as its characters, keys or column names."""
    is_table = hasattr(items, "columns")
    if is_table or isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        hint = "pass a column, or the rows as dicts" if is_table else "put a single one in a list"
        raise TypeError(
            f"expected an iterable of {wanted}, not {type(items).__name__}:"
            f" {hint}, and open a file with focalis.read"
        )


def records_of(documents: Documents) -> Iterator[str]:
    """Each document as JSON, with an id."""
    if isinstance(documents, Document):
        yield encode(documents.to_dict() | {"id": documents.id or UNNAMED})
        return
    check_stream(documents, "documents")
    for number, document in enumerate(documents, 1):
        if not isinstance(document, Document):
            raise TypeError(
                f"item {number} is {type(document).__name__}, not a Document;"
                " Document.from_dict makes one of a dict"
            )
        try:
            record = encode(document.to_dict() | {"id": document.id or numbered_id(number)})
        except Error as error:
            raise Error(f"item {number}: {error}") from None
        yield record

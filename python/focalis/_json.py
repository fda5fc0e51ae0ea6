"""From Python's values to the JSON that the native module takes."""

import datetime
import json
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from uuid import UUID

from ._native import Error

# By name, so that pandas need not be imported.
_MISSING_IN_PANDAS = ("NAType", "NaTType")


def encode(fields: Mapping[str, Any]) -> str:
    """One record. Missing values become null, and dates ISO 8601."""
    try:
        record = _dump(fields)
    except (TypeError, ValueError, RecursionError):
        record = _dump({name: _field(name, value) for name, value in fields.items()})
    try:
        record.encode()
    except UnicodeEncodeError as error:
        near = record[max(error.start - 20, 0) : error.end + 20]
        raise Error(f"a lone surrogate is no character, in {near!a}") from None
    return record


def _dump(value: object) -> str:
    # Escaping would make one character of two surrogates, and shift every offset after them.
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _field(name: str, value: object) -> object:
    try:
        plain = _plain(value)
        _dump({name: plain})
    except RecursionError:
        raise Error(f"the field {name!r} holds itself, or is nested too deeply") from None
    except (TypeError, ValueError) as error:
        raise Error(f"the field {name!r} cannot be JSON: {error}") from None
    return plain


def _plain(value: Any) -> object:
    if isinstance(value, float) and math.isnan(value) or type(value).__name__ in _MISSING_IN_PANDAS:
        return None
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Decimal | UUID):
        return str(value)
    if getattr(getattr(value, "dtype", None), "kind", None) == "M" and hasattr(value, "astype"):
        # NumPy's `tolist` gives a date in nanoseconds as a bare number.
        return _plain(value.astype("datetime64[us]").tolist())
    return _plain(value.tolist()) if hasattr(value, "tolist") else value

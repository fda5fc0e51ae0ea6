"""Tells what a biomedical text mentions and what it is about."""

import importlib as _importlib
import typing as _typing

from . import _native
from ._document import Document, Entity, Heading, Mention, Section
from ._files import read, write
from ._native import Error
from ._notebook import show
from ._pipeline import Pipeline
from ._tables import to_arrow, to_pandas
from ._training import evaluate, train, train_ranker

__version__ = _native.VERSION
__all__ = [
    "Document",
    "Entity",
    "Error",
    "Heading",
    "Mention",
    "Pipeline",
    "Section",
    "evaluate",
    "read",
    "show",
    "to_arrow",
    "to_pandas",
    "train",
    "train_ranker",
    "write",
]

# Stored pickles then name the public place, and outlive a move between private modules.
for _class in (Document, Entity, Heading, Mention, Pipeline, Section):
    _class.__module__ = __name__

if _typing.TYPE_CHECKING:
    from . import spark as spark
else:

    def __getattr__(name: str) -> object:
        if name == "spark":  # Imported on first use, since it needs PySpark.
            return _importlib.import_module(".spark", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

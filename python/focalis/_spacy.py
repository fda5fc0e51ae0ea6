"""The spaCy component `focalis`, which spaCy finds by its entry point."""

import itertools
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ._arguments import StrPath
from ._bundle import files_of
from ._document import Document, Entity, Mention, entity_from, mention_from
from ._pipeline import Pipeline, settings_from
from ._settings import Settings, with_paths

_SETTINGS_FILE = "settings.json"
_USER_DATA = "focalis"


class Component:
    """Fills the span group of its own name with a span for each mention."""

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        self.name = name
        self._settings = settings_from(settings)
        _register_extensions()

    @cached_property
    def _pipeline(self) -> Pipeline:
        """Loaded on first use, since `from_disk` may yet say where the models are."""
        return Pipeline(**self._settings)

    def __call__(self, doc: Doc) -> Doc:
        return self._fill(doc, self._pipeline(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """spaCy passes a `batch_size`, but the pipeline makes its own batches by length."""
        ahead, behind = itertools.tee(docs)
        for document in self._pipeline.pipe(doc.text for doc in ahead):
            yield self._fill(next(behind), document)

    def _fill(self, doc: Doc, document: Document) -> Doc:
        # spaCy stores an extension's value by the span's extent, which mentions may share. So
        # the values lie in one list, and a span's id says where.
        spans = [
            _tokens(doc, mention.spans[0][0], mention.spans[-1][1]) for mention in document.mentions
        ]
        for position, (span, mention) in enumerate(zip(spans, document.mentions, strict=True)):
            span.label_, span.kb_id_ = mention.type, mention.concept or ""
            span.id_ = f"{self.name}:{position}"
        fields = document.to_dict()
        found = {"mentions": fields["mentions"], "entities": fields["entities"]}
        doc.spans[self.name] = SpanGroup(doc, name=self.name, attrs=found, spans=spans)
        # `DocBin` keeps only the group by default, and filtering the spans makes a new group.
        doc.user_data[_USER_DATA, self.name] = found
        return doc

    def to_disk(self, path: StrPath, exclude: Iterable[str] = ()) -> None:
        """Copies the user's models and lexicons too, so that the saved pipeline stands alone."""
        numbers = itertools.count()

        def copy(source: str) -> str:
            place = str(next(numbers))
            for name, file in files_of(source).items():
                target = Path(path, place, name)
                target.parent.mkdir(parents=True, exist_ok=True)
                if not (target.exists() and target.samefile(file)):
                    shutil.copyfile(file, target)
            return f"{place}/{os.path.basename(source)}"

        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _SETTINGS_FILE).write_text(json.dumps(with_paths(self._settings, copy)))

    def from_disk(self, path: StrPath, exclude: Iterable[str] = ()) -> "Component":
        folder = Path(path).absolute()
        stored = json.loads((folder / _SETTINGS_FILE).read_text())
        self._settings = with_paths(stored, lambda name: str(folder / name))
        vars(self).pop("_pipeline", None)
        return self

    def __reduce__(self) -> tuple[type["Component"], tuple[str, Settings]]:
        return Component, (self.name, self._settings)


def make_component(nlp: Language, name: str, settings: dict[str, Any]) -> Component:
    return Component(name, settings)


Language.factory(
    "focalis", default_config={"settings": {}}, assigns=["doc.spans"], func=make_component
)


def _tokens(doc: Doc, start: int, end: int) -> Span:
    """All tokens that the characters touch, since spaCy may split words otherwise."""
    return doc.char_span(start, end, alignment_mode="expand")


def _place(span: Span) -> tuple[dict[str, Any], int] | None:
    """What was found in the span's document, and the position of its mention there."""
    name, _, position = span.id_.rpartition(":")
    group = span.doc.spans.get(name)
    found = span.doc.user_data.get((_USER_DATA, name), {} if group is None else group.attrs)
    return (found, int(position)) if "mentions" in found and position.isdecimal() else None


def _mention(span: Span) -> Mention | None:
    if (place := _place(span)) is None:
        return None
    found, position = place
    return mention_from(found["mentions"][position])


def _entity(span: Span) -> Entity | None:
    if (place := _place(span)) is None:
        return None
    found, position = place
    # A mention with several concepts is in several entities, of which the first ranks highest.
    entities = (entity for entity in found["entities"] if position in entity["mentions"])
    return next(map(entity_from, entities), None)


def _fragments(span: Span) -> list[Span] | None:
    mention = _mention(span)
    return None if mention is None else [_tokens(span.doc, *bounds) for bounds in mention.spans]


def _concept(span: Span) -> str | None:
    mention = _mention(span)
    return None if mention is None else mention.concept


def _focus(span: Span) -> bool | None:
    entity = _entity(span)
    return None if entity is None else entity.focus


def _register_extensions() -> None:
    getters: dict[str, Callable[[Span], object]] = {
        "fragments": _fragments,
        "concept": _concept,
        "focus": _focus,
        "mention": _mention,
        "entity": _entity,
    }
    for name, getter in getters.items():
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter)
        elif getter not in Span.get_extension(name):
            raise ValueError(f"Focalis needs the extension Span._.{name}, which is already taken")

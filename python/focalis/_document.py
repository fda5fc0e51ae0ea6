"""The document and its parts. Their fields are those of the JSON Lines form."""

import json
import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from ._json import encode
from ._render import render, viewer_frame

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_TEXT_IN_REPR = 60


class _Part:
    """Leaves the fields that are empty out of its `repr`."""

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in _present(vars(self)).items())
        return f"{type(self).__name__}({fields})"


@dataclass(kw_only=True, repr=False)
class Section(_Part):
    """A part of a document's text, such as its title."""

    kind: str
    heading: str | None = None
    start: int
    end: int


@dataclass(kw_only=True, repr=False)
class Mention(_Part):
    """One place where the text names something, in one fragment or several."""

    type: str
    spans: list[tuple[int, int]]
    """Each fragment is `document.text[start:end]`."""
    text: str = ""
    score: float | None = None
    concept: str | None = None
    concepts: list[str] = field(default_factory=list)
    """Stands in place of `concept` when there are several."""
    long_form: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    """Its other fields, such as `attributes`."""


@dataclass(kw_only=True, repr=False)
class Entity(_Part):
    """The mentions of one concept in one document."""

    concept: str | None = None
    name: str
    type: str
    mentions: list[int] = field(default_factory=list)
    """Positions in the document's `mentions`; see `Document.mentions_of`."""
    focus: bool | None = None
    score: float | None = None
    """The probability that it is in focus. Like `focus`, it is None with ranking off."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Its other fields, such as `focus_reason`."""


@dataclass(kw_only=True, repr=False)
class Heading(_Part):
    """A subject heading that an indexer gave the record."""

    concept: str | None = None
    name: str | None = None
    major: bool | None = None


@dataclass(kw_only=True, repr=False)
class Document:
    """A text with what is known about it, or PubMed's notice that a record is deleted."""

    id: str = ""
    text: str = ""
    deleted: bool = False
    sections: list[Section] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    indexing: list[Heading] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    extra: dict[str, Any] = field(default_factory=dict)
    """Its `relations`, `frames` and `discourse`, where it has any."""

    @property
    def focus(self) -> list[Entity]:
        """The entities that the document is about, the likeliest first."""
        return [entity for entity in self.entities if entity.focus]

    @property
    def background(self) -> list[Entity]:
        """The ranked entities that it is not about."""
        return [entity for entity in self.entities if entity.focus is False]

    def mentions_of(self, entity: Entity) -> list[Mention]:
        """The mentions of one of its entities."""
        return [self.mentions[position] for position in entity.mentions]

    def to_dict(self) -> dict[str, Any]:
        """What the command writes as a line of JSON Lines."""
        if self.deleted:
            return {"id": self.id, "deleted": True}
        return {
            "id": self.id,
            "text": self.text,
            **_present({"sections": [_part_to_dict(section) for section in self.sections]}),
            "mentions": [
                _part_to_dict(mention) | {"spans": [list(span) for span in mention.spans]}
                for mention in self.mentions
            ],
            "entities": [
                _part_to_dict(entity) | {"mentions": list(entity.mentions)}
                for entity in self.entities
            ],
            **_present({"indexing": [_part_to_dict(heading) for heading in self.indexing]}),
            **deepcopy(self.extra | _present({"meta": self.meta})),
        }

    @staticmethod
    def from_dict(fields: Mapping[str, Any]) -> "Document":
        """Reads and checks a record as the command does. Unknown fields go to `meta`."""
        if not isinstance(fields, Mapping):
            raise TypeError(f"a record is a dict, not {type(fields).__name__}")
        return decode(render([encode(fields)], "jsonl"))

    def __repr__(self) -> str:
        if self.deleted:
            return f"<Document {self.id!r}: deleted>"
        text = self.text[:_TEXT_IN_REPR] + "…" * (len(self.text) > _TEXT_IN_REPR)
        counts = f"mentions={len(self.mentions)} entities={len(self.entities)}"
        return f"<Document {self.id!r}: {text!r} {counts}>"

    def __str__(self) -> str:
        """What the command shows in a terminal, without the colours."""
        return _COLOUR.sub("", render([encode(self.to_dict())], "view").decode()).rstrip()

    def _repr_html_(self) -> str:
        return viewer_frame([encode(self.to_dict())])


def decode(record: str | bytes) -> Document:
    """A record from the native module, which has checked it."""
    fields = json.loads(record)
    return Document(
        id=fields.pop("id"),
        text=fields.pop("text", ""),
        deleted=fields.pop("deleted", False),
        sections=[Section(**section) for section in fields.pop("sections", ())],
        mentions=[mention_from(mention) for mention in fields.pop("mentions", ())],
        entities=[entity_from(entity) for entity in fields.pop("entities", ())],
        indexing=[Heading(**heading) for heading in fields.pop("indexing", ())],
        meta=fields.pop("meta", {}),
        extra=fields,
    )


def mention_from(fields: Mapping[str, Any]) -> Mention:
    rest = dict(fields)
    return Mention(
        type=rest.pop("type"),
        spans=[(start, end) for start, end in rest.pop("spans")],
        text=rest.pop("text"),
        score=rest.pop("score", None),
        concept=rest.pop("concept", None),
        concepts=list(rest.pop("concepts", ())),
        long_form=rest.pop("long_form", None),
        extra=rest,
    )


def entity_from(fields: Mapping[str, Any]) -> Entity:
    rest = dict(fields)
    return Entity(
        concept=rest.pop("concept", None),
        name=rest.pop("name"),
        type=rest.pop("type"),
        mentions=list(rest.pop("mentions")),
        focus=rest.pop("focus", None),
        score=rest.pop("score", None),
        extra=rest,
    )


def _part_to_dict(part: _Part) -> dict[str, Any]:
    fields = _present(vars(part))
    if "concepts" in fields:
        fields["concepts"] = list(fields["concepts"])
    if "extra" in fields:
        fields.update(deepcopy(fields.pop("extra")))
    return fields


def _present(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in fields.items()
        if (value if isinstance(value, list | dict) else value is not None)
    }

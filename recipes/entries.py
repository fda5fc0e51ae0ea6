"""The rows of a term list."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Entry:
    id: str
    name: str
    kind: str
    synonyms: list[str] = field(default_factory=list)
    link_only: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    xrefs: list[str] = field(default_factory=list)

    def all_names(self) -> list[str]:
        return [self.name, *self.synonyms, *self.link_only]


def write_entries(path: Path, entries: Iterable[Entry]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["id", "name", "type", "synonyms", "link_only", "parents", "xrefs"])
        for entry in entries:
            lists = (entry.synonyms, entry.link_only, entry.parents, entry.xrefs)
            cells = ("|".join(dict.fromkeys(cell)) for cell in lists)
            writer.writerow([entry.id, entry.name, entry.kind, *cells])

"""Annotated text in Focalis's JSON Lines, and the cutting and splicing that the recipes need."""

import gzip
import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Span = tuple[int, int]
Json = dict[str, Any]

SENTENCE_GAP = re.compile(r"\n|(?<=[a-z0-9)%][.?]) +(?=[A-Z])")


@dataclass(frozen=True)
class Mention:
    kind: str
    spans: tuple[Span, ...]

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    def moved(self, by: int) -> "Mention":
        return replace(self, spans=tuple((start + by, end + by) for start, end in self.spans))


@dataclass(frozen=True)
class Passage:
    text: str
    mentions: tuple[Mention, ...]

    def cut(self, start: int, end: int) -> "Passage":
        inside = (m.moved(-start) for m in self.mentions if start <= m.start and m.end <= end)
        return Passage(self.text[start:end], tuple(inside))

    def spliced(self, start: int, end: int, filler: "Passage") -> "Passage":
        return join([self.cut(0, start), filler, self.cut(end, len(self.text))])

    def sentence_spans(self) -> Iterator[Span]:
        start = 0
        for gap in SENTENCE_GAP.finditer(self.text):
            if not any(m.start < gap.end() and gap.start() < m.end for m in self.mentions):
                yield start, gap.start()
                start = gap.end()
        yield start, len(self.text)


def join(passages: Iterable[Passage]) -> Passage:
    text = ""
    mentions: list[Mention] = []
    for passage in passages:
        mentions += (mention.moved(len(text)) for mention in passage.mentions)
        text += passage.text
    return Passage(text, tuple(mentions))


def mention_of(written: Json, kind: str) -> Mention:
    return Mention(kind, tuple((start, end) for start, end in written["spans"]))


def read_lines(path: Path) -> Iterator[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from (line.rstrip("\n") for line in lines)


def read_documents(path: Path) -> list[Json]:
    return [json.loads(line) for line in read_lines(path)]


def write_documents(path: Path, documents: Iterable[Json]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(document) + "\n" for document in documents)


def run(*command: str | Path, documents: list[Json] | None = None) -> list[Json]:
    lines = "".join(json.dumps(document) + "\n" for document in documents or [])
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, input=lines.encode())
    return [json.loads(line) for line in done.stdout.splitlines()]


def document_of(passage: Passage) -> Json:
    mentions = [{"type": mention.kind, "spans": mention.spans} for mention in passage.mentions]
    return {"text": passage.text, "mentions": mentions}

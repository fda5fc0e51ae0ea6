"""Moving records through an engine, in order and in bounded memory."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from ._document import Document
from ._json import encode
from ._native import Engine, Error, Job

# As in the command: enough sentences in a batch to sort into full, even groups.
_BATCH_SIZE = 64 << 10
# What a record counts for besides its text, so that empty ones fill a batch too.
_RECORD_SIZE = 256
_BATCHES_PER_THREAD = 2

Item: TypeAlias = str | Mapping[str, Any] | Document
# A record as JSON, or why there is none.
Outcome: TypeAlias = str | Error


class Request(NamedTuple):
    """A record to annotate, and about how much text it has."""

    record: str
    size: int


Batch: TypeAlias = list[Request | Error]


def request(item: Item) -> Request | Error:
    if isinstance(item, str):
        item = {"text": item}
    elif isinstance(item, Document):
        item = item.to_dict()
    elif not isinstance(item, Mapping):
        raise TypeError(f"expected a str, a dict or a Document, not {item!r:.60}")
    size = sum(len(value) for value in item.values() if isinstance(value, str))
    try:
        return Request(encode(item), size)
    except Error as error:
        return error


def outcomes(engine: Engine, requests: Iterable[Request | Error]) -> Generator[Outcome, None, None]:
    """One for each request. An error among the requests comes out in its place."""
    running: deque[tuple[Batch, Job]] = deque()

    def finish_oldest() -> list[Outcome]:
        batch, job = running[0]
        results = (Error(cause) if record is None else record for record, cause in job.wait())
        running.popleft()
        return [entry if isinstance(entry, Error) else next(results) for entry in batch]

    failure = None
    try:
        for batch in _batches(requests):
            if isinstance(batch, Exception):
                failure = batch
                break
            records = [entry.record for entry in batch if isinstance(entry, Request)]
            running.append((batch, engine.submit(records)))
            if len(running) > _BATCHES_PER_THREAD * engine.threads:
                yield from finish_oldest()
        while running:
            yield from finish_oldest()
    finally:
        for _, job in running:
            job.cancel()
    if failure is not None:
        raise failure


def _batches(requests: Iterable[Request | Error]) -> Iterator[Batch | Exception]:
    """What the iterable raises comes last, so that the records before it are not lost."""
    batch: Batch = []
    size, failure = 0, None
    try:
        for entry in requests:
            batch.append(entry)
            size += _RECORD_SIZE + (entry.size if isinstance(entry, Request) else 0)
            if size >= _BATCH_SIZE:
                yield batch
                batch, size = [], 0
    except Exception as error:
        failure = error
    if batch:
        yield batch
    if failure is not None:
        yield failure

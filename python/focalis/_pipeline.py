"""The pipeline: recognise, link and rank."""

import inspect
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any, Literal

from ._arguments import UNNAMED, StrPath, check_stream, numbered_id
from ._document import Document, decode
from ._native import Error
from ._settings import Settings, load, normalise
from ._stream import Item, Request, outcomes, request


class Pipeline:
    """Finds mentions, links them to concepts, and ranks the entities from focus to background.

    `model`, `lexicon` and `focus_model` each take a path, the name of something built in, or
    "none" to leave the stage out. The settings mean what the options of `focalis annotate` do.
    `reasons` gives each entity its `focus_reason`, without the frames that `explain` adds too.

    Threads may share a pipeline. It pickles as its settings, and loads again when unpickled.
    """

    def __init__(
        self,
        *,
        model: StrPath = "default",
        lexicon: StrPath | Iterable[StrPath] = "default",
        focus_model: StrPath = "default",
        guideline: str | None = None,
        focus_threshold: float | None = None,
        types: str | Iterable[str] | None = None,
        flat: bool = False,
        all_matches: bool = False,
        block: StrPath | Iterable[StrPath] | None = None,
        link_type: Mapping[str, str | Iterable[str]] | None = None,
        sentences: Literal["auto", "lines"] | None = None,
        explain: bool = False,
        reasons: bool = False,
        discourse: bool = False,
        precision: Literal["int8", "f32"] | None = None,
        device: Literal["cpu", "cuda", "metal"] | None = None,
        threads: int | None = None,
    ) -> None:
        keywords = dict(locals())
        del keywords["self"]
        self.__setstate__(normalise(keywords))

    def __call__(self, item: Item, /) -> Document:
        """Annotates a text, a record as a dict, or a copy of a document."""
        [outcome] = outcomes(self._engine, [request(item)])
        if isinstance(outcome, Error):
            raise outcome
        document = decode(outcome)
        document.id = document.id or UNNAMED
        return document

    def pipe(self, items: Iterable[Item], /) -> Generator[Document, None, None]:
        """Annotates on all threads, lazily and in order.

        It reads about 128 kB of text ahead for each thread. If an item is bad or the iterable
        fails, the documents before it come out first.
        """
        check_stream(items, "texts, dicts or documents")
        return self._documents(items)

    def _documents(self, items: Iterable[Item]) -> Generator[Document, None, None]:
        with closing(outcomes(self._engine, _requests(items))) as results:
            for number, outcome in enumerate(results, 1):
                if isinstance(outcome, Error):
                    raise Error(f"item {number}: {outcome}")
                document = decode(outcome)
                document.id = document.id or numbered_id(number)
                yield document

    def __getstate__(self) -> Settings:
        return self._settings

    def __setstate__(self, settings: Settings) -> None:
        self._settings = settings
        self._engine = load(settings)

    def __repr__(self) -> str:
        chosen = (
            f"{name}={value!r}"
            for name, value in self._settings.items()
            if value is not False and value not in ("default", ["default"])
        )
        return f"Pipeline({', '.join(chosen)})"


def settings_from(keywords: Mapping[str, Any]) -> Settings:
    """The settings of `Pipeline(**keywords)`, without loading it."""
    inspect.signature(Pipeline).bind(**keywords)
    return normalise(keywords)


def _requests(items: Iterable[Item]) -> Iterator[Request | Error]:
    for number, item in enumerate(items, 1):
        try:
            entry = request(item)
        except TypeError as error:
            raise TypeError(f"item {number}: {error}") from None
        yield entry

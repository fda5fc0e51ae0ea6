"""Training and scoring. The command does the work, so an interrupt or a crash ends only that."""

import itertools
import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _command
from ._arguments import Documents, StrPath, check_stream, listed
from ._files import write

Data: TypeAlias = StrPath | Iterable[StrPath] | Documents


def train(
    data: Data | None = None,
    *,
    out: StrPath,
    dev: Data | None = None,
    recipe: StrPath | None = None,
    encoder: StrPath | None = None,
    start_from: StrPath | None = None,
    types: str | Iterable[str] | None = None,
    sentences: Literal["auto", "lines"] | None = None,
    separate_corpora: bool = False,
    epochs: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    device: Literal["cpu", "cuda", "metal"] | None = None,
    threads: int | None = None,
) -> Path:
    """Trains a recogniser as `focalis train` does, and gives its folder.

    `data` and `dev` are paths or documents. `data` may be left out if the recipe lists corpora.
    """
    return _train(["train"], dict(locals(), types=listed(types)))


def train_ranker(
    data: Data,
    *,
    out: StrPath,
    dev: Data | None = None,
    recipe: StrPath | None = None,
    method: str | None = None,
    model: StrPath | None = None,
    encoder: StrPath | None = None,
    view: Literal["all", "tag"] | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    device: Literal["cpu", "cuda", "metal"] | None = None,
    threads: int | None = None,
) -> Path:
    """Trains a focus ranker as `focalis focus train` does, and gives its folder.

    `data` and `dev` are paths or documents, whose entities have `focus`.
    """
    return _train(["focus", "train"], locals())


def evaluate(
    gold: StrPath | Documents,
    predicted: StrPath | Documents,
    *,
    types: str | Iterable[str] | None = None,
    sentences: Literal["auto", "lines"] | None = None,
    overlap: bool = False,
    errors: bool = False,
) -> dict[str, Any]:
    """Scores mentions, links and focus, and gives what `focalis eval --json` does."""
    options = {"types": listed(types), "sentences": sentences, "overlap": overlap, "errors": errors}
    with tempfile.TemporaryDirectory() as folder:
        paths = [*_stored(gold, folder, "gold"), *_stored(predicted, folder, "predicted")]
        scores: dict[str, Any] = json.loads(_command.run(["eval", "--json", *paths], options))
    return scores


def _train(verb: list[str], keywords: Mapping[str, Any]) -> Path:
    options = dict(keywords)
    with tempfile.TemporaryDirectory() as folder:
        options["train"] = _stored(options.pop("data"), folder, "train")
        options["dev"] = _stored(options["dev"], folder, "dev")
        _command.run(verb, options)
    return Path(options["out"]).absolute()


def _stored(data: Any, folder: str, role: str) -> list[str]:
    """The paths of the data. Documents are written to `folder` first."""
    if data is None:
        return []
    if isinstance(data, Iterable) and not isinstance(data, str):
        check_stream(data, "paths or documents")
        items = iter(data)
    else:
        items = iter([data])
    first = list(itertools.islice(items, 1))
    if not first:
        raise ValueError(f"the {role} data is empty; an iterator gives its documents only once")
    if isinstance(first[0], str | os.PathLike):
        return [os.path.abspath(path) for path in itertools.chain(first, items)]
    path = os.path.join(folder, f"{role}.jsonl")
    write(itertools.chain(first, items), path)
    return [path]

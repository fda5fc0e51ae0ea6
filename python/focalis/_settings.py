"""A pipeline's settings as plain data, which mean the same in any process and working folder."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex, TypeAlias

from . import _native
from ._arguments import StrPath, listed

Settings: TypeAlias = dict[str, Any]

# The settings that take paths, each with the names that stand for something built in.
_BUILT_IN = {
    "model": ("default", "none", "adverse-reactions"),
    "lexicon": ("default", "none", "corpora"),
    "focus_model": ("default", "none", "pathogens", "structure"),
    "block": (),
}


def normalise(given: Mapping[str, Any]) -> Settings:
    """From keywords of `Pipeline`. The result is valid as such keywords again."""
    settings = {name: value for name, value in given.items() if value is not None}
    for name in ("model", "lexicon", "focus_model"):
        if name in given and given[name] is None:
            raise TypeError(f'{name}=None is ambiguous: pass "default", or "none" to leave it out')
    for name in settings.keys() & {"lexicon", "block", "types"}:
        settings[name] = listed(settings[name])
        if not settings[name] and name != "block":
            raise ValueError(f"{name} is empty: name at least one, or leave the argument out")
    if "link_type" in settings:
        if not isinstance(settings["link_type"], Mapping):
            raise TypeError('link_type is a dict, such as {"Drug": "Chemical"}')
        settings["link_type"] = {kind: listed(to) for kind, to in settings["link_type"].items()}
    if "focus_threshold" in settings:
        settings["focus_threshold"] = float(settings["focus_threshold"])
        if not 0 <= settings["focus_threshold"] <= 1:
            raise ValueError("focus_threshold lies from 0 to 1")
    if "threads" in settings:
        threads = settings["threads"]
        if isinstance(threads, bool) or not isinstance(threads, SupportsIndex) or int(threads) < 1:
            raise ValueError(f"threads is a whole number from 1, not {threads!r}")
        settings["threads"] = int(threads)
    return with_paths(settings, os.path.abspath)


def with_paths(settings: Settings, move: Callable[[str], str]) -> Settings:
    """A copy with `move(path)` in place of each file or folder of the user's."""

    def moved(name: str, source: StrPath) -> str:
        if isinstance(source, str) and source in _BUILT_IN[name]:
            return source
        if not isinstance(source, str | os.PathLike):
            raise TypeError(f"{name} takes a name or a path, not {type(source).__name__}")
        return move(os.fspath(source))

    copy = dict(settings)
    for name in filter(settings.__contains__, _BUILT_IN):
        if name in ("lexicon", "block"):
            copy[name] = [moved(name, source) for source in settings[name]]
        else:
            copy[name] = moved(name, settings[name])
    return copy


def load(settings: Settings) -> _native.Engine:
    native = dict(settings)
    threads = native.pop("threads", None)
    links = native.pop("link_type", {})
    native["link_type"] = [(kind, to) for kind, targets in links.items() for to in targets]
    return _native.Engine(json.dumps(native), threads)

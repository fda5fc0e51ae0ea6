"""Running the command in a process of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping

from ._native import Error

_FAILURE = "error: "
_WRONG_CALL = 2


def run(words: Iterable[str], options: Mapping[str, object]) -> bytes:
    """Gives standard output. Progress goes to `sys.stderr`, which a notebook shows."""
    command = [sys.executable, "-m", "focalis", *words, *_flags(options)]
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"NO_COLOR": "1"},
        ) as child,
    ):
        try:
            failure = _relay(child.stderr or ())
            status = child.wait()
        finally:
            # A notebook's interrupt may reach this process alone.
            child.kill()
            child.wait()
        if status == _WRONG_CALL:
            raise ValueError(failure)
        if status:
            raise Error(failure or f"the command ended with status {status}")
        output.seek(0)
        return output.read()


def _flags(options: Mapping[str, object]) -> Iterable[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for one in value if isinstance(value, list) else [value]:
            if one is True:
                yield flag
            elif one is not None and one is not False:
                yield f"{flag}={_word(one)}"


def _word(value: object) -> object:
    # A path object is never the name of something built in, or on the hub.
    return os.path.abspath(value) if isinstance(value, os.PathLike) else value


def _relay(lines: Iterable[str]) -> str:
    """Passes the log on up to the failure, which it returns without the advice on usage."""
    remaining = iter(lines)
    for line in remaining:
        if line.startswith(_FAILURE):
            failure = line.removeprefix(_FAILURE) + "".join(remaining)
            return failure.split("\n\nUsage: ")[0].split("\n\nFor more information")[0].strip()
        print(line, end="", file=sys.stderr, flush=True)
    return ""

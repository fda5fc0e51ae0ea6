"""The files that must travel with a user's model or lexicon."""

import os
from pathlib import Path

from ._native import companions_of


def files_of(path: str) -> dict[str, Path]:
    """Each file, by its name from the folder that holds `path`."""
    source = Path(path)
    if source.is_dir():
        tree = os.walk(source, followlinks=True)
        files = [Path(folder, name) for folder, _, names in tree for name in names]
    else:
        files = [source, *companions_of(source)]
    return {file.relative_to(source.parent).as_posix(): file for file in sorted(files)}

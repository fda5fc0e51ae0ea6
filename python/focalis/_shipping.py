"""Bringing a user's models and lexicons to Spark's executors."""

import functools
import hashlib
import json
import os
import tempfile
import zipfile
from pathlib import Path

from pyspark import SparkFiles, TaskContext
from pyspark.sql import SparkSession

from ._bundle import files_of
from ._native import Engine
from ._pipeline import settings_from
from ._settings import Settings, load, with_paths

# A worker may serve the stages of several pipelines in turn.
_ENGINES_KEPT = 4


def ship(spark: SparkSession, keywords: Settings) -> str:
    """On the driver: sends the files, and gives what `engine_for` needs to find them."""
    if "threads" in keywords:
        raise TypeError("a task uses its own cores: set spark.task.cpus in place of threads")
    settings = settings_from(keywords)
    # Wrong settings fail here, and not in every task. The driver may lack the executors' GPU.
    load(settings | {"threads": 1, "device": "cpu"})
    return json.dumps(with_paths(settings, lambda path: _send(spark, path)), sort_keys=True)


def engine_for(shipped: str) -> Engine:
    """In a task: the worker's engine for these settings, with a thread for each of its cores."""
    task = TaskContext.get()
    return _engine(shipped, task.cpus() if task else 1)


@functools.lru_cache(_ENGINES_KEPT)
def _engine(shipped: str, threads: int) -> Engine:
    return load(with_paths(json.loads(shipped), SparkFiles.get) | {"threads": threads})


def _send(spark: SparkSession, path: str) -> str:
    """Spark knows a file by its bare name and never replaces it, so the content is the name."""
    files, context = files_of(path), spark.sparkContext
    archive = Path(_outbox().name, f"focalis-{_digest(files)}.zip")
    if not any(sent.endswith(archive.name) for sent in context.listArchives):
        with zipfile.ZipFile(archive, "w", strict_timestamps=False) as zipped:
            for name, file in files.items():
                zipped.write(file, name)
        context.addArchive(str(archive))
    return f"{archive.name}/{os.path.basename(path)}"


@functools.cache
def _outbox() -> "tempfile.TemporaryDirectory[str]":
    """It lasts as long as the process, since an executor that starts late fetches from it."""
    return tempfile.TemporaryDirectory(prefix="focalis-spark-")


def _digest(files: dict[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, file in files.items():
        digest.update(repr((name, file.stat().st_size)).encode())
        with file.open("rb") as content:
            while block := content.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()[:32]

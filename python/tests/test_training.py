import os
import signal
import subprocess
from pathlib import Path

import pytest

import focalis
from support import EXAMPLE, FIXTURES, KNEE, command, flags

KNEES = FIXTURES / "knee.jsonl"
QUICK = {"recipe": FIXTURES / "knee.toml", "encoder": FIXTURES / "tiny-bert"}


def test_a_recogniser_learns_from_documents(capsys):
    folder = focalis.train(focalis.read(KNEES), dev=KNEES, out="knee", **QUICK)
    assert folder == Path.cwd() / "knee"
    assert "dev f1 100.00" in capsys.readouterr().err
    trained = focalis.Pipeline(model=folder, lexicon="none")
    assert "knee cramps" in [mention.text for mention in trained(KNEE).mentions]
    assert focalis.evaluate(KNEES, trained.pipe(focalis.read(KNEES)))["mentions"] == 100


def test_training_gives_the_commands_model():
    options = QUICK | {"epochs": 2, "seed": 0, "sentences": "lines", "threads": 1}
    focalis.train([KNEES, KNEES], dev=str(KNEES), out="-ours", types=["Anatomy"], **options)
    data = ["--train", KNEES, KNEES, "--dev", KNEES]
    command("train", *data, "--out", "theirs", "--types", "Anatomy", *flags(options))
    for name in ("model.toml", "weights.safetensors"):
        assert Path("-ours", name).read_bytes() == Path("theirs", name).read_bytes()


def test_a_ranker_learns_from_corrected_documents(pipeline):
    gold = list(pipeline.pipe(focalis.read(EXAMPLE)))
    for entity in (entity for document in gold for entity in document.entities):
        entity.focus = not entity.focus
    folder = focalis.train_ranker(gold, dev=gold, out="ranker", method="structure", epochs=60)
    scores = focalis.evaluate(gold, focalis.Pipeline(focus_model=folder).pipe(gold))
    assert (scores["focus"], scores["background"]) == (100, 100)


def test_the_scores_are_the_commands(tiny):
    focalis.write(tiny.pipe(focalis.read(KNEES)), "found.jsonl")
    scores = focalis.evaluate(KNEES, "found.jsonl", types="Anatomy", overlap=True, errors=True)
    options = ["--types", "Anatomy", "--overlap", "--errors", "--json"]
    assert [scores] == command("eval", KNEES, "found.jsonl", *options)


def test_a_failure_is_an_exception():
    with pytest.raises(focalis.Error, match="absent.jsonl"):
        focalis.train("absent.jsonl", out="model", **QUICK)
    with pytest.raises(focalis.Error, match="outside the range"):
        focalis.train(KNEES, dev=KNEES, out="model", epochs=0, **QUICK)
    with pytest.raises(ValueError, match="svn") as refusal:
        focalis.train_ranker(KNEES, out="model", method="svn")
    assert "--help" not in str(refusal.value)
    with pytest.raises(ValueError, match="only once"):
        focalis.evaluate(KNEES, iter([]))


def test_ctrl_c_ends_the_child(monkeypatch):
    children = []

    class Remembered(subprocess.Popen):
        def __enter__(self):
            children.append(self)
            return self

    class InterruptingLog:
        def write(self, line):
            raise KeyboardInterrupt

    monkeypatch.setattr(subprocess, "Popen", Remembered)
    monkeypatch.setattr("sys.stderr", InterruptingLog())
    with pytest.raises(KeyboardInterrupt):
        focalis.train(KNEES, dev=KNEES, out="model", epochs=10_000, **QUICK)
    [child] = children
    assert child.returncode == -signal.SIGKILL
    with pytest.raises(ProcessLookupError):
        os.kill(child.pid, 0)

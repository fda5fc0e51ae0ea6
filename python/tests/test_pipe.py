import itertools
import signal
import sys
import threading
from pathlib import Path

import pandas
import pytest

import focalis
from support import (
    DELETION,
    EXAMPLE,
    KNEE,
    PATIENCE,
    SENTENCE,
    TINY,
    command,
    dicts,
    flags,
    knees,
    start_python,
)


def test_read_pipe_and_write_give_the_commands_bytes(pipeline):
    focalis.write(pipeline.pipe(focalis.read(EXAMPLE)), "ours.jsonl")
    command("annotate", EXAMPLE, "-o", "theirs.jsonl")
    assert Path("ours.jsonl").read_bytes() == Path("theirs.jsonl").read_bytes()


@pytest.mark.parametrize("threads", [1, 3])
def test_many_batches_keep_their_order(threads):
    given = [*knees(2000), DELETION, *knees(5)]
    found = focalis.Pipeline(**TINY, threads=threads).pipe(given)
    assert dicts(found) == command("annotate", "-", *flags(TINY), given=given)


def test_items_without_an_id_are_numbered(tiny):
    items = [KNEE, {"id": 9, "text": KNEE}, {"text": ""}, focalis.Document(text=KNEE)]
    assert [document.id for document in tiny.pipe(items)] == ["text:1", "9", "text:3", "text:4"]
    assert list(tiny.pipe([])) == []


@pytest.mark.parametrize("text", ["", KNEE])
def test_it_reads_only_so_far_ahead(tiny, text):
    drawn = itertools.count()
    documents = tiny.pipe(text for _ in drawn)
    assert next(drawn) == 0
    assert len(list(itertools.islice(documents, 3000))) == 3000
    batches, longest_batch = 2 * 2 + 1, 256
    assert next(drawn) <= 3000 + batches * longest_batch


@pytest.mark.parametrize(
    ("bad", "error"),
    [(None, TypeError), ("\ud800", focalis.Error), ({"text": 3}, focalis.Error)],
    ids=ascii,
)
def test_the_results_before_a_bad_item_come_out(tiny, bad, error):
    found = []
    with pytest.raises(error, match="item 701: "):
        for document in tiny.pipe([*knees(700), bad, KNEE]):
            found.append(document)
    assert found == list(tiny.pipe(knees(700)))


def test_the_results_before_a_failing_iterable_come_out(tiny):
    def failing():
        yield from knees(700)
        raise ConnectionError("gone")

    documents = tiny.pipe(failing())
    assert len(list(itertools.islice(documents, 700))) == 700
    with pytest.raises(ConnectionError, match="gone"):
        next(documents)


@pytest.mark.parametrize(
    "items",
    [KNEE, {"text": KNEE}, focalis.Document(), EXAMPLE, pandas.DataFrame({"text": [KNEE]})],
    ids=lambda items: type(items).__name__,
)
def test_what_is_no_stream_of_items_is_refused_at_once(tiny, items):
    with pytest.raises(TypeError, match="expected an iterable"):
        tiny.pipe(items)


def test_closing_cancels_the_jobs_that_were_not_awaited(tiny, monkeypatch):
    engine, ends = tiny._engine, []

    class Watched:
        threads = engine.threads

        def __init__(self, job=None):
            self.job = job

        def submit(self, records):
            return Watched(engine.submit(records))

        def wait(self):
            ends.append("awaited")
            return self.job.wait()

        def cancel(self):
            ends.append("cancelled")
            self.job.cancel()

    monkeypatch.setattr(tiny, "_engine", Watched())
    documents = tiny.pipe(itertools.repeat(KNEE))
    next(documents)
    documents.close()
    assert ends == ["awaited"] + ["cancelled"] * 4


def test_other_threads_run_while_it_works(pipeline):
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    # The other thread now gets the GIL only if this one gives it up.
    sys.setswitchinterval(PATIENCE)
    try:
        go.set()
        list(pipeline.pipe([SENTENCE] * 100))
        assert ran == [True]
    finally:
        sys.setswitchinterval(interval)
        other.join()


INTERRUPTED = """
import itertools, signal, sys, focalis
signal.signal(signal.SIGINT, signal.default_int_handler)
pipeline = focalis.Pipeline(threads=1)
try:
    for document in pipeline.pipe(itertools.repeat(sys.argv[1])):
        if document.id == "text:1":
            print("at work", flush=True)
except KeyboardInterrupt:
    print(pipeline("Aspirin").mentions[0].text)
"""


def test_ctrl_c_stops_it_and_the_pipeline_still_works():
    with start_python(INTERRUPTED, SENTENCE) as child:
        try:
            assert child.stdout.readline() == "at work\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=PATIENCE) == ("Aspirin\n", "")
        finally:
            child.kill()
    assert child.returncode == 0

import datetime
import decimal
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pandas
import pytest

import focalis
from support import DELETION, EXAMPLE, KNEE, PATIENCE, SENTENCE, TINY, command, dicts, knees

TERMS = "id\tname\ttype\nMY:1\tcisplatin\tDrug\nMY:2\tovarian cancer\tIll\nMY:3\tcancer\tIll\n"


def test_a_text_gives_what_the_command_does(pipeline):
    document = pipeline(SENTENCE)
    assert [document.to_dict()] == command("annotate", "--text", SENTENCE)
    fragments = [[SENTENCE[start:end] for start, end in m.spans] for m in document.mentions]
    assert ["renal", "failure"] in fragments


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"model": "none", "focus_model": "none"}, "--model none --focus-model none"),
        ({"model": "adverse-reactions"}, "--model adverse-reactions"),
        ({"guideline": "adverse-reactions"}, "--guideline adverse-reactions"),
        ({"lexicon": "corpora"}, "--lexicon corpora"),
        ({"lexicon": ["default", Path("mine.tsv")]}, "--lexicon default --lexicon mine.tsv"),
        (
            {"model": "none", "lexicon": "mine.tsv", "all_matches": True},
            "--model none --lexicon mine.tsv --all-matches",
        ),
        ({"focus_model": "pathogens"}, "--focus-model pathogens"),
        ({"focus_model": "structure"}, "--focus-model structure"),
        ({"focus_threshold": 0.9}, "--focus-threshold 0.9"),
        ({"types": "Disease"}, "--types Disease"),
        ({"flat": True}, "--flat"),
        ({"block": "block.txt"}, "--block block.txt"),
        ({"link_type": {"Disease": "none"}}, "--link-type Disease=none"),
        ({"sentences": "lines"}, "--sentences lines"),
        ({"explain": True, "discourse": True}, "--explain --discourse"),
        ({"precision": "f32", "device": "cpu"}, "--precision f32"),
    ],
)
def test_a_setting_does_what_its_option_does(pipeline, settings, options):
    Path("mine.tsv").write_text(TERMS)
    Path("block.txt").write_text("cisplatin\n")
    found = dicts(focalis.Pipeline(**settings).pipe(focalis.read(EXAMPLE)))
    assert found == command("annotate", EXAMPLE, *options.split())
    assert found != dicts(pipeline.pipe(focalis.read(EXAMPLE)))


def test_reasons_come_without_frames():
    document = focalis.Pipeline(**TINY, reasons=True)(KNEE)
    assert document.entities[0].extra["focus_reason"]["sentence"] == KNEE
    assert document.extra == {}


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"model": "absent"}, focalis.Error, "absent: no such model folder"),
        ({"model": Path("none")}, focalis.Error, "none: no such model folder"),
        ({"lexicon": "absent.tsv"}, focalis.Error, "absent.tsv"),
        ({"model": None}, TypeError, "ambiguous"),
        ({"model": 3}, TypeError, "a name or a path"),
        ({"lexicon": []}, ValueError, "lexicon is empty"),
        ({"link_type": "A=B"}, TypeError, "is a dict"),
        ({"focus_threshold": float("nan")}, ValueError, "from 0 to 1"),
        ({"focus_threshold": 0.5, "focus_model": "none"}, ValueError, "needs a ranker"),
        ({"threads": 0}, ValueError, "threads"),
        ({"precision": "f7"}, ValueError, "int8"),
    ],
)
def test_wrong_settings_are_refused(settings, error, message):
    with pytest.raises(error, match=message):
        focalis.Pipeline(**settings)


def test_a_record_is_read_as_the_command_reads_it(pipeline):
    given = [{"pmid": 5, "title": "Aspirin.", "abstract": SENTENCE, "year": 1999}, DELETION]
    assert dicts(map(pipeline, given)) == command("annotate", "-", given=given)


def test_a_document_is_copied_and_its_annotations_replaced(tiny):
    old = focalis.Document(
        id="a", text=KNEE, mentions=[focalis.Mention(type="Old", spans=[(0, 3)])]
    )
    assert tiny(old) == tiny({"id": "a", "text": KNEE})
    assert [mention.type for mention in old.mentions] == ["Old"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (float("nan"), None),
        (pandas.NA, None),
        (pandas.NaT, None),
        (numpy.float32("nan"), None),
        (numpy.int64(3), 3),
        (numpy.array([1.5, numpy.nan]), [1.5, None]),
        (numpy.datetime64("2020-01-02T03:04:05", "ns"), "2020-01-02T03:04:05"),
        (pandas.Timestamp("2020-01-02"), "2020-01-02T00:00:00"),
        ({"on": (datetime.date(2020, 1, 2),)}, {"on": ["2020-01-02"]}),
        (decimal.Decimal("1.10"), "1.10"),
    ],
)
def test_a_frames_values_become_json(tiny, value, expected):
    assert tiny({"text": KNEE, "field": value}).meta == {"field": expected}


def test_a_missing_abstract_leaves_the_title(tiny):
    assert tiny({"title": KNEE, "abstract": float("nan")}).text == KNEE


def holding_itself():
    record = {"text": KNEE}
    record["loop"] = record
    return record


@pytest.mark.parametrize(
    ("item", "error", "message"),
    [
        (None, TypeError, "not None"),
        (float("nan"), TypeError, "not nan"),
        (b"knee", TypeError, "not b'knee'"),
        ("knee \ud800", focalis.Error, "lone surrogate"),
        ("\ud83d\ude00 knee", focalis.Error, "lone surrogate"),
        ({"text": KNEE, "size": float("inf")}, focalis.Error, "'size' cannot be JSON"),
        ({"text": KNEE, "tags": {"a"}}, focalis.Error, "'tags' cannot be JSON"),
        (holding_itself(), focalis.Error, "'loop' holds itself"),
        ({"text": 3}, focalis.Error, "not a string"),
        ({"year": 3}, focalis.Error, "text"),
    ],
    ids=ascii,
)
def test_a_bad_item_is_refused(tiny, item, error, message):
    with pytest.raises(error, match=message):
        tiny(item)


def test_threads_share_a_pipeline(tiny):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tiny, knees(40))) == list(tiny.pipe(knees(40)))


def test_a_pickle_outlives_a_change_of_folder(monkeypatch):
    Path("mine.tsv").write_text(TERMS)
    original = focalis.Pipeline(model="none", lexicon="mine.tsv", link_type={"Ill": "any"})
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    copy = pickle.loads(pickle.dumps(original))
    assert copy(SENTENCE) == original(SENTENCE)
    assert copy(SENTENCE).mentions[0].concept == "MY:1"
    assert repr(copy) == repr(original)


def test_repr_names_what_was_chosen():
    chosen = focalis.Pipeline(model="none", focus_threshold=0)
    assert repr(chosen) == "Pipeline(model='none', focus_threshold=0.0)"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_pipeline_at_work_survives_fork(pipeline):
    at_work = pipeline.pipe(focalis.read([EXAMPLE] * 60))
    expected = next(at_work)
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(pipeline(expected)), daemon=True)
    child.start()
    assert answers.get(timeout=PATIENCE) == expected
    child.join()
    assert len(list(at_work)) == 119


def test_documents_and_errors_come_back_from_a_spawned_pool(tiny):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(tiny, knees(3)) == list(tiny.pipe(knees(3)))
        with pytest.raises(focalis.Error, match="not a string"):
            pool.apply_async(tiny, [{"text": 3}]).get(PATIENCE)

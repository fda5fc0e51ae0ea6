import os
from pathlib import Path

import pytest

import focalis
from support import EXAMPLE, command, dicts

DAMAGED = '{"id": "1", "text": "a"}\n{"id": "2", "text": 3}\n{"id": "3", "text": "c"}\n'


def test_it_reads_what_the_command_does():
    assert dicts(focalis.read([EXAMPLE, str(EXAMPLE)])) == command("convert", EXAMPLE, EXAMPLE)


def test_format_and_columns_overrule_the_guesses():
    Path("table.csv").write_text("id,code,title,note\n1,a,Knees,It hurts\n")
    [document] = focalis.read("table.csv", id_column="code", text_columns="note")
    assert (document.id, document.text) == ("a", "It hurts")
    [whole] = focalis.read("table.csv", format="text")
    assert whole.text.startswith("id,code")


def test_a_wrong_call_fails_before_any_reading():
    with pytest.raises(focalis.Error, match="absent.xml"):
        focalis.read("absent.xml")
    with pytest.raises(ValueError, match="jsonl"):
        focalis.read(EXAMPLE, format="docx")


def test_a_bad_record_stops_the_reading_or_is_skipped():
    Path("damaged.jsonl").write_text(DAMAGED)
    documents = focalis.read("damaged.jsonl")
    assert next(documents).id == "1"
    with pytest.raises(focalis.Error, match=r"damaged.jsonl\D+2"):
        next(documents)
    with pytest.warns(UserWarning, match=r"skipped: damaged.jsonl\D+2"):
        assert [each.id for each in focalis.read("damaged.jsonl", skip_bad=True)] == ["1", "3"]


def test_a_readers_warning_points_at_the_caller():
    Path("old.txt").write_bytes("Sjögren".encode("cp1252"))
    with pytest.warns(UserWarning, match="1252") as caught:
        assert [document.text for document in focalis.read("old.txt")] == ["Sjögren"]
    assert caught[0].filename == __file__


@pytest.mark.parametrize("name", ["out.jsonl", "out.json", "out.jsonl.gz", "out.parquet"])
def test_a_whole_format_keeps_everything(documents, name):
    focalis.write(documents, name)
    assert list(focalis.read(name)) == documents


def test_format_and_table_choose_the_output(pipeline):
    focalis.write(pipeline.pipe(focalis.read(EXAMPLE)), "ours", format="tsv", table="mentions")
    command("annotate", EXAMPLE, "-o", "theirs.tsv", "--table", "mentions")
    assert Path("ours").read_bytes() == Path("theirs.tsv").read_bytes()


def test_what_a_format_loses_is_a_warning(documents):
    with pytest.warns(UserWarning) as caught:
        focalis.write(documents[0], "out.pubtator")
    assert any("discontinuous" in str(warning.message) for warning in caught)


def test_documents_without_an_id_get_one():
    focalis.write([focalis.Document(text="a"), focalis.Document(text="b")], "out.jsonl")
    assert [document.id for document in focalis.read("out.jsonl")] == ["text:1", "text:2"]


def test_a_failure_leaves_the_old_file_and_nothing_else(documents):
    Path("out.jsonl").write_text("old")
    with pytest.raises(TypeError, match="item 2 is dict") as kept_traceback:
        focalis.write([documents[0], {"text": "a"}], "out.jsonl")
    assert kept_traceback.traceback and os.listdir() == ["out.jsonl"]
    assert Path("out.jsonl").read_text() == "old"


def test_a_place_that_cannot_be_written_is_an_os_error(documents):
    Path("file").touch()
    with pytest.raises(OSError, match="out.jsonl"):
        focalis.write(documents, "file/out.jsonl")

import sys

import duckdb
import pandas
import pyarrow.parquet
import pytest

import focalis
from support import KNEE, command, from_row, knees


@pytest.fixture
def parquet(records):
    command("convert", "-", "-o", "ours.parquet", given=records)
    return "ours.parquet"


def test_arrow_has_the_rows_of_the_commands_parquet(records, documents, parquet):
    table = focalis.to_arrow(documents)
    assert from_row(table.to_pylist()) == records
    assert table.equals(pyarrow.parquet.read_table(parquet))


@pytest.mark.parametrize("rows", ["mentions", "entities"])
def test_flat_rows_follow_their_documents_id(tiny, documents, rows):
    documents += tiny.pipe(knees(300))
    table = focalis.to_arrow(documents, rows=rows)
    expected = [(each.id, part) for each in documents for part in each.to_dict().get(rows, [])]
    assert [(row.pop("id"), from_row(row)) for row in table.to_pylist()] == expected
    assert focalis.to_arrow([], rows=rows).schema == table.schema


def test_a_frame_of_entities_filters_by_focus(documents):
    unranked = focalis.Document(text="a", entities=[focalis.Entity(name="a", type="Part")])
    frame = focalis.to_pandas([*documents, unranked], rows="entities")
    expected = [entity.name for document in documents for entity in document.focus]
    assert list(frame[frame.focus].name) == expected


def test_a_wrong_call_says_what_to_do(documents, monkeypatch):
    with pytest.raises(ValueError, match="'entities'"):
        focalis.to_arrow(documents, rows="concepts")
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match=r"the extra \[pandas\]"):
        focalis.to_pandas(documents)


def test_pandas_reads_and_rewrites_our_parquet(records, parquet):
    frame = pandas.read_parquet(parquet)
    assert list(frame.id) == [record["id"] for record in records]
    assert frame.entities[0][0]["name"] == records[0]["entities"][0]["name"]
    frame.to_parquet("theirs.parquet")
    assert command("convert", "theirs.parquet") == records


def test_duckdb_reads_and_rewrites_our_parquet(records, parquet):
    table = duckdb.connect().read_parquet(parquet)
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]
    assert from_row(rows) == records
    table.write_parquet("theirs.parquet")
    assert command("convert", "theirs.parquet") == records


@pytest.mark.parametrize("writer", ["pandas", "duckdb"])
@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip"])
def test_the_command_reads_a_plain_table(writer, compression):
    rows = [
        {"pmid": 1, "title": "Knees", "abstract": KNEE, "year": 1999},
        {"pmid": 2, "title": "Hüften", "abstract": None, "year": 2001},
    ]
    frame = pandas.DataFrame(rows)
    if writer == "pandas":
        frame.to_parquet("plain.parquet", compression=compression)
    else:
        duckdb.connect().from_df(frame).write_parquet("plain.parquet", compression=compression)
    assert command("convert", "plain.parquet") == command("convert", "-", given=rows)


def test_rows_go_back_in(documents):
    for rows in (
        focalis.to_arrow(documents).to_pylist(),
        focalis.to_pandas(documents).to_dict("records"),
    ):
        assert [focalis.Document.from_dict(row) for row in rows] == documents


@pytest.mark.parametrize(
    ("value", "kind"),
    [("3864f55c-1174-458e-8457-6ccd45ec0498", "uuid"), ("120", "decimal(9,0)"), ("120", "double")],
)
def test_an_id_of_any_type_still_joins_to_its_table(value, kind):
    duckdb.sql(f"SELECT '{value}'::{kind} AS id, 'Gout' AS text").write_parquet("typed.parquet")
    assert next(focalis.read("typed.parquet")).id == value


def test_a_partitioned_table_keeps_the_columns_in_its_folders_names():
    metas = [
        {"year": 1999, "journal": "J/Knee=1"},
        {"year": 2001, "journal": "007"},
        {"year": 2002},
    ]
    frame = pandas.DataFrame([{"id": "1", "text": KNEE, **meta} for meta in metas])
    frame.to_parquet("parts", partition_cols=["year", "journal"])
    assert [document.meta for document in focalis.read("parts")] == metas

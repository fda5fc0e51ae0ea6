import pytest

import focalis
from support import DELETION, EXAMPLE, TINY, command


@pytest.fixture(scope="session")
def pipeline():
    return focalis.Pipeline()


@pytest.fixture(scope="session")
def tiny():
    return focalis.Pipeline(**TINY, threads=2)


@pytest.fixture(scope="session")
def records():
    """The command's output, with every kind of field."""
    annotated = {
        "id": "β",
        "text": "𝛼 knee and hip",
        "mentions": [
            {"type": "Part", "spans": [[2, 6]], "id": "T1", "attributes": {"side": "left"}},
            {"type": "Part", "spans": [[2, 14]], "concepts": ["X:1", "X:2"], "score": 0.0},
        ],
        "relations": [{"type": "near", "arguments": [{"concept": "X:1"}, {"concept": "X:2"}]}],
        "indexing": [{"concept": "X:1", "name": "Knee", "major": False}, {"name": "Hip"}],
        "meta": {"authors": ["A", "B"], "pages": None},
    }
    others = [annotated, DELETION, {"id": "empty", "text": ""}]
    return [
        *command("annotate", EXAMPLE, "--explain", "--discourse"),
        *command("convert", "-", given=others),
    ]


@pytest.fixture
def documents(records):
    return [focalis.Document.from_dict(record) for record in records]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

import pickle
from html.parser import HTMLParser

import pytest

import focalis
from support import DELETION, KNEE, TINY, dicts


def test_a_record_comes_back_as_it_was(records, documents):
    assert dicts(documents) == records
    assert pickle.loads(pickle.dumps(documents)) == documents
    assert b"_document" not in pickle.dumps(documents)


def test_a_dict_shares_nothing_with_its_document(records, documents):
    def empty(value):
        if isinstance(value, list | dict):
            for inner in value.values() if isinstance(value, dict) else value:
                empty(inner)
            value.clear()

    empty(dicts(documents))
    assert dicts(documents) == records


def test_focus_and_background_divide_the_entities(documents):
    document = documents[0]
    assert document.focus and document.background
    assert document.focus + document.background == document.entities
    [cisplatin] = [entity for entity in document.focus if entity.concept == "MESH:D002945"]
    assert [m.text for m in document.mentions_of(cisplatin)][:2] == ["cisplatin", "Cisplatin"]


def test_unranked_entities_are_neither():
    document = focalis.Pipeline(**TINY | {"focus_model": "none"})(KNEE)
    assert document.entities and document.focus == document.background == []


def test_from_dict_completes_and_checks_a_record():
    mention = {"type": "Part", "spans": [[10, 14], [0, 9]]}
    document = focalis.Document.from_dict({"text": KNEE, "mentions": [mention], "year": 1})
    assert document.mentions == [focalis.Mention(type="Part", spans=[(0, 14)], text=KNEE[:14])]
    assert document.meta == {"year": 1}
    with pytest.raises(focalis.Error, match="no stretch of a text"):
        focalis.Document.from_dict({"text": "knee", "mentions": [mention]})
    with pytest.raises(TypeError, match="is a dict"):
        focalis.Document.from_dict(KNEE)


def test_it_prints_for_reading(documents):
    first, deletion = documents[0], focalis.Document.from_dict(DELETION)
    assert repr(first).startswith("<Document 'example-1': 'Amifostine protects rats")
    assert len(repr(first)) < 120 and repr(deletion) == "<Document '7': deleted>"
    assert repr(first.sections[0]) == "Section(kind='title', start=0, end=55)"
    assert first.text in str(first) and "\nFocus\n" in str(first) and "\x1b" not in str(first)


def only_frame(markup):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(markup)
    [(tag, attributes)] = tags
    assert (tag, attributes["sandbox"]) == ("iframe", "allow-scripts")
    return attributes


def test_a_notebook_gets_the_viewer_in_a_sandbox(tiny):
    document = tiny(f'{KNEE} "></iframe><b>&amp;')
    focalis.write(document, "report.html")
    with open("report.html", encoding="utf-8", newline="") as report:
        assert only_frame(document._repr_html_())["srcdoc"] == report.read()


def test_show_takes_several_documents(documents):
    frame = only_frame(focalis.show(iter(documents), height=300)._repr_html_())
    assert "example-1" in frame["srcdoc"] and "example-2" in frame["srcdoc"]
    assert "height: 300px" in frame["style"]

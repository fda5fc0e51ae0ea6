import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span

import focalis
from support import FIXTURES, KNEE, SENTENCE, STORED, TINY, start_python


def language(**settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("focalis", config={"settings": settings})
    return nlp


def mentions(doc, name="focalis"):
    return [span._.mention for span in doc.spans[name]]


@pytest.fixture(scope="module")
def nlp():
    return language(**{name: str(path) for name, path in TINY.items()})


def test_spacy_finds_the_component_without_an_import():
    program = "import spacy; print(spacy.blank('en').add_pipe('focalis').name)"
    assert start_python(program).communicate()[0] == "focalis\n"


def test_spans_keep_fragments_concept_and_focus(pipeline):
    doc, document = language()(SENTENCE), pipeline(SENTENCE)
    assert mentions(doc) == document.mentions
    span = doc.spans["focalis"][1]
    assert (span.text, span.label_) == ("renal and hepatic failure", "Disease")
    assert [fragment.text for fragment in span._.fragments] == ["renal", "failure"]
    [entity] = [entity for entity in document.entities if 1 in entity.mentions]
    assert span._.concept == span.kb_id_ == entity.concept == "MESH:D051437"
    assert (span._.entity, span._.focus) == (entity, entity.focus)


def test_filtered_spans_keep_their_values(nlp, tiny):
    doc = nlp(KNEE)
    doc.spans["focalis"] = list(doc.spans["focalis"])[1:]
    assert mentions(doc) == tiny(KNEE).mentions[1:] != []


def test_other_spans_have_no_values(nlp):
    span = nlp(KNEE)[:2]
    assert {span._.get(name) for name in ("fragments", "concept", "focus", "mention")} == {None}


def test_mentions_inside_one_token_stay_apart():
    Path("mine.tsv").write_text("id\tname\nMY:1\tfoo\nMY:2\tbar\n")
    nlp = language(model="none", lexicon="mine.tsv")
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words=["𝛼", "foo/bar", "here"]))
    found = [(span.text, span._.concept, span._.mention.spans) for span in doc.spans["focalis"]]
    assert found == [("foo/bar", "MY:1", [(2, 5)]), ("foo/bar", "MY:2", [(6, 9)])]


def test_two_components_fill_two_groups(tiny):
    Path("mine.tsv").write_text("id\tname\nMY:1\tcramps\n")
    nlp = language(model="none", lexicon="mine.tsv")
    settings = {name: str(path) for name, path in TINY.items()}
    nlp.add_pipe("focalis", name="knees", config={"settings": settings})
    doc = nlp(KNEE)
    assert [span._.concept for span in doc.spans["focalis"]] == ["MY:1"]
    assert mentions(doc, "knees") == tiny(KNEE).mentions


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("processes", [1, 2])
def test_pipe_keeps_texts_and_results_together(nlp, tiny, processes):
    texts = ["no pain. " * (number % 5) + KNEE * (number % 2) for number in range(600)]
    docs = nlp.pipe(texts, n_process=processes, batch_size=100)
    assert [mentions(doc) for doc in docs] == [document.mentions for document in tiny.pipe(texts)]


def test_stored_docs_keep_their_values(nlp, tiny):
    stored = DocBin(docs=[nlp(KNEE)]).to_bytes()
    [doc] = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert mentions(doc) == tiny(KNEE).mentions


def test_it_pickles(nlp):
    expected = mentions(nlp(KNEE))
    assert mentions(pickle.loads(pickle.dumps(nlp))(KNEE)) == expected


def test_a_saved_pipeline_holds_its_models():
    shutil.copytree(STORED / "recogniser", "own/model")
    shutil.copytree(FIXTURES / "terminologies" / "umls", "own/umls")
    nlp = language(model="own/model", lexicon="own/umls/MRCONSO.RRF", flat=True)
    expected = mentions(nlp(KNEE))
    nlp.to_disk("saved")
    shutil.rmtree("own")
    spacy.load("saved").to_disk("saved")
    Path("saved").rename("moved")
    assert mentions(spacy.load("moved")(KNEE)) == expected != []
    assert list(Path("moved").rglob("MRSTY.RRF"))


def test_anothers_extension_is_not_replaced(nlp):
    ours = Span.remove_extension("focus")
    Span.set_extension("focus", default="theirs")
    try:
        with pytest.raises(ValueError, match="already taken"):
            language()
    finally:
        Span.set_extension("focus", getter=ours[2], force=True)


def test_wrong_settings_fail_on_the_first_text():
    with pytest.raises(focalis.Error, match="no such model folder"):
        list(language(model="absent").pipe([KNEE]))

"""Writes the corpora of the built-in recogniser (models/recogniser/README.md)."""

import argparse
import random
import re
from collections.abc import Iterable
from pathlib import Path

import cell_lines
import held_out
import organisms
from coordination import split_mention
from corpus import (
    Json,
    Passage,
    document_of,
    join,
    mention_of,
    read_documents,
    read_lines,
    run,
    write_documents,
)
from invention import flat_names, invented_sentences

# The abstracts of each dev split that stay dev data. The others are trained on.
DEV_KEPT = {"biored": 60, "ncbi-disease": 60, "bc5cdr": 120}
HELPERS = ("craft", "chia")


def listed_parts(folder: Path) -> dict[str, list[str]]:
    """The conjuncts that BC5CDR's annotators gave in the seventh column."""
    names = ("CDR_TrainingSet.PubTator.txt.gz", "CDR_DevelopmentSet.PubTator.txt.gz")
    rows = (line.split("\t") for name in names for line in read_lines(folder / name))
    return {row[3]: row[6].split("|") for row in rows if len(row) == 7 and row[6]}


def with_coordinations_split(document: Json, parts: dict[str, list[str]]) -> Passage:
    mentions = (part for written in document["mentions"] for part in split_mention(written, parts))
    return Passage(document["text"], tuple(mentions))


def without(passage: Passage, forbidden: re.Pattern[str]) -> Passage:
    """The passage less the sentences in which the pattern matches."""
    starts = [start for start, _ in passage.sentence_spans()]
    pieces = map(passage.cut, starts, [*starts[1:], len(passage.text)])
    return join(piece for piece in pieces if not forbidden.search(piece.text))


def lexicon_tagged(focalis: Path, focus: Path) -> list[Json]:
    """The citations that the rankers learn from, with the lexicon's organisms."""
    tag = (focalis, "annotate", "--model", "none", "--focus-model", "none", "--types", "Organism")
    citations = run(*tag, *sorted(focus.glob("medline/*.gz")))
    citations = [d for d in citations if "text" in d and int(d["id"]) % 3]
    return citations + run(*tag, focus / "pathogens" / "train.jsonl.gz")


def ranker_test_ids(focalis: Path, focus: Path) -> set[str]:
    records = run(focalis, "convert", *focus.glob("medline/*.gz"), *focus.glob("pmc/*.xml.gz"))
    general = {d["id"] for d in records if d["id"].isdigit() and int(d["id"]) % 3 == 0}
    return general | {d["id"] for d in read_documents(focus / "pathogens" / "test.jsonl.gz")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("focalis", type=Path, help="the focalis command")
    parser.add_argument("corpora", type=Path, help="holds the folders mentions and focus")
    parser.add_argument("out", type=Path, help="gets the files that the recipes name")
    arguments = parser.parse_args()
    mentions, focus = arguments.corpora / "mentions", arguments.corpora / "focus"
    dice, forbidden = random.Random(1), held_out.pattern()

    def read(corpus: str, split: str) -> list[Json]:
        return read_documents(mentions / corpus / f"{split}.jsonl.gz")

    def write(name: str, passages: Iterable[Passage]) -> None:
        kept = passages if name.endswith("dev") else (without(p, forbidden) for p in passages)
        write_documents(arguments.out / f"{name}.jsonl", (document_of(p) for p in kept if p.text))

    # The corpora share abstracts, across splits.
    barred = ranker_test_ids(arguments.focalis, focus)
    barred |= {d["id"] for corpus in (*DEV_KEPT, *HELPERS) for d in read(corpus, "test")}

    def allowed(documents: Iterable[Json]) -> list[Json]:
        return [document for document in documents if document["id"] not in barred]

    dev = {corpus: allowed(read(corpus, "dev"))[:kept] for corpus, kept in DEV_KEPT.items()}
    barred |= {document["id"] for documents in dev.values() for document in documents}
    train = {c: allowed(read(c, "train") + read(c, "dev")) for c in (*DEV_KEPT, *HELPERS)}
    parts = listed_parts(mentions / "bc5cdr" / "original")
    for corpus in DEV_KEPT:
        print(f"{corpus}: {len(train[corpus])} abstracts to train on")
        for split, documents in (("train", train[corpus]), ("dev", dev[corpus])):
            write(f"{corpus}-{split}", (with_coordinations_split(d, parts) for d in documents))
    labels = {split: read("tac2017-adr", split) for split in ("train", "dev")}
    unchanged = {f"tac-{split}": documents for split, documents in labels.items()}
    for name, documents in (unchanged | {corpus: train[corpus] for corpus in HELPERS}).items():
        write(name, map(as_marked, documents))

    literature = [document for corpus in DEV_KEPT for document in train[corpus]]
    others = flat_names(train["chia"], "Condition") | flat_names(labels["train"], "AdverseReaction")
    carriers = [with_coordinations_split(document, parts) for document in train["bc5cdr"]]
    write("coordinations", invented_sentences(literature, others, train["chia"], carriers, dice))
    citations = allowed(lexicon_tagged(arguments.focalis, focus))
    write("organisms", organisms.sentences(citations, dice))
    write("cell-lines", cell_lines.sentences(citations, dice))
    # The review is fitted on these, with a lexicon that has not seen them.
    write_documents(arguments.out / "dev-abstracts.jsonl", (d for ds in dev.values() for d in ds))


def as_marked(document: Json) -> Passage:
    return Passage(document["text"], tuple(mention_of(m, m["type"]) for m in document["mentions"]))


if __name__ == "__main__":
    main()

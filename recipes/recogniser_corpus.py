"""Writes the training and dev data of the built-in recogniser (models/recogniser/README.md)."""

import argparse
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from coordination import COORDINATOR, Inventor, split_by_parts, split_by_shape
from corpus import (
    Json,
    Mention,
    Passage,
    document_of,
    mention_of,
    read_documents,
    read_lines,
    write_documents,
)

TYPES = ("Disease", "Chemical")
ABSTRACTS = ("bc5cdr", "biored", "ncbi-disease")
BC5CDR_DEV_KEPT = 120
LONGEST_CARRIER = 130
# The docs, examples and tests show these coordinations, so no training sentence may have them.
SHOWN = (
    ("renal", "hepatic"),
    ("breast", "ovarian"),
    ("gastric", "duodenal"),
    ("cardiac", "respiratory"),
    ("hip", "wrist"),
    ("bacterial", "fungal"),
    ("lung", "colon"),
    ("optic", "auditory"),
)
SHOWN_PATTERN = re.compile(
    "|".join(rf"\b{a}\W+(\w+\W+){{0,4}}{b}" for pair in SHOWN for a, b in (pair, pair[::-1])),
    re.IGNORECASE,
)

Parts = dict[str, list[str]]


def listed_parts(folder: Path) -> Parts:
    """The conjuncts that BC5CDR's annotators gave in the seventh column."""
    names = ("CDR_TrainingSet.PubTator.txt.gz", "CDR_DevelopmentSet.PubTator.txt.gz")
    rows = (line.split("\t") for name in names for line in read_lines(folder / name))
    return {row[3]: row[6].split("|") for row in rows if len(row) == 7 and row[6]}


def sentences(document: Json, parts: Parts) -> Iterator[Passage]:
    """Its sentences with coordinations split, less those with one that cannot be."""
    mentions: list[Mention] = []
    unsplit: list[Mention] = []
    for written in (m for m in document["mentions"] if m["type"] in TYPES):
        mention, text = mention_of(written, written["type"]), written["text"]
        split = None
        if COORDINATOR.search(text) and text in parts:
            split = split_by_parts(text, parts[text], mention.kind)
        elif COORDINATOR.search(text):
            split = split_by_shape(text, mention.kind)
        mentions += [part.moved(mention.start) for part in split.mentions] if split else [mention]
        if COORDINATOR.search(text) and not split and "concept" not in written:
            unsplit.append(mention)
    whole = Passage(document["text"], tuple(mentions))
    for start, end in whole.sentence_spans():
        if start < end and not any(start <= mention.start < end for mention in unsplit):
            yield whole.cut(start, end)


def chia_phrases(documents: Iterable[Json], heads: set[str]) -> Iterator[Passage]:
    """Chia's plain coordinations of conditions. Its sentences follow other guidelines."""
    for document in documents:
        conditions = [m for m in document["mentions"] if m["type"] == "Condition"]
        whole = Passage(document["text"], tuple(mention_of(m, "Disease") for m in conditions))
        for start, end in {(m.start, m.end) for m in whole.mentions if len(m.spans) > 1}:
            phrase = whole.cut(start, end)
            words = re.findall(r"[\w-]+", phrase.text)
            covered = " ".join(phrase.text[a:b] for m in phrase.mentions for a, b in m.spans)
            if (
                re.fullmatch(r"[a-zA-Z ,/-]{,90}", phrase.text)
                and COORDINATOR.search(phrase.text)
                and set(words) - set(re.findall(r"[\w-]+", covered)) <= {"and", "or"}
                and any(len(mention.spans) == 1 for mention in phrase.mentions)
                and heads & {words[0].lower(), words[-1].lower()}
            ):
                yield Passage(phrase.text.lower(), phrase.mentions)


def flat_names(documents: Iterable[Json], kind: str) -> set[str]:
    """Names as they stand inside a sentence, where their case is their own."""
    return {
        mention["text"]
        for document in documents
        for mention in document["mentions"]
        if mention["type"] == kind
        and document["text"][: mention["spans"][0][0]].rstrip(" ")[-1:].islower()
    }


def carry(
    phrases: Iterable[Passage | None], carriers: Sequence[Passage], dice: random.Random
) -> Iterator[Passage]:
    """Puts each phrase into a short real sentence, in place of a mention of its type."""
    slots: dict[str, list[tuple[Passage, Mention]]] = {kind: [] for kind in TYPES}
    for carrier in carriers:
        if len(carrier.text) <= LONGEST_CARRIER and all(
            len(m.spans) == 1 for m in carrier.mentions
        ):
            for slot in carrier.mentions:
                if carrier.text[slot.end : slot.end + 2] in (".", " i", " w", " a", " o", " d"):
                    slots[slot.kind].append((carrier, slot))
    for phrase in filter(None, phrases):
        carrier, slot = dice.choice(slots[phrase.mentions[0].kind])
        text = phrase.text[0].upper() + phrase.text[1:] if slot.start == 0 else phrase.text
        yield carrier.spliced(slot.start, slot.end, Passage(text, phrase.mentions))


def invented_phrases(documents: Sequence[Json], dice: random.Random) -> Iterator[Passage | None]:
    diseases, chemicals = (Inventor(flat_names(documents, kind), kind, dice) for kind in TYPES)
    plan: list[tuple[Callable[[], Passage | None], int]] = [
        (diseases.shared_head, 1400),
        (diseases.shared_modifier, 200),
        (diseases.nothing_shared, 450),
        (chemicals.shared_head, 100),
        (chemicals.nothing_shared, 100),
    ]
    return (invent() for invent, count in plan for _ in range(count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds bc5cdr, biored, ncbi-disease and chia")
    parser.add_argument("out", type=Path, help="gets train.jsonl and dev.jsonl")
    arguments = parser.parse_args()
    dice = random.Random(1)

    def read(corpus: str, split: str) -> list[Json]:
        return read_documents(arguments.corpora / corpus / f"{split}.jsonl.gz")

    # The corpora share abstracts, across splits.
    used = {document["id"] for corpus in ABSTRACTS for document in read(corpus, "test")}

    def unused(documents: Iterable[Json]) -> list[Json]:
        fresh = [document for document in documents if document["id"] not in used]
        used.update(document["id"] for document in fresh)
        return fresh

    dev = unused(read("bc5cdr", "dev")[:BC5CDR_DEV_KEPT]) + unused(read("biored", "dev"))
    train = unused(read("bc5cdr", "train") + read("bc5cdr", "dev")) + unused(
        read("biored", "train")
    )
    # NCBI Disease marks no chemicals, so it gives names and no sentences.
    named = train + unused(read("ncbi-disease", "train"))
    heads = {name.split()[-1] for name in flat_names(named, "Disease")}
    parts = listed_parts(arguments.corpora / "bc5cdr/original")

    for split, documents in (("dev", dev), ("train", train)):
        real = [sentence for document in documents for sentence in sentences(document, parts)]
        phrases: list[Passage | None] = [*chia_phrases(read("chia", split), heads)]
        if split == "train":
            phrases += invented_phrases(named, dice)
        passages = real + list(carry(phrases, real, dice))
        if split == "train":
            passages += [p for p in real if any(len(m.spans) > 1 for m in p.mentions)]
            passages = [p for p in passages if not SHOWN_PATTERN.search(p.text)]
        write_documents(arguments.out / f"{split}.jsonl", map(document_of, passages))
        print(f"{split}: {len(documents)} abstracts, {len(real)} sentences, {len(passages)} in all")


if __name__ == "__main__":
    main()

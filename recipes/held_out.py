"""The coordinations that are measured or shown, and so may be in no training sentence."""

import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from corpus import read_documents

MEASURED = Path(__file__).parent.parent / "fixtures" / "coordinations.jsonl"
# Those of the docs, examples and tests.
SHOWN = (
    ("renal", "hepatic"),
    ("gastric", "duodenal"),
    ("cardiac", "respiratory"),
    ("hip", "wrist"),
    ("bacterial", "fungal"),
    ("lung", "colon"),
    ("optic", "auditory"),
)


def measured_pairs() -> Iterator[tuple[str, str]]:
    """For each two conjuncts, the first word that is each one's own."""
    for document in read_documents(MEASURED):
        names = [re.findall(r"\w+", mention["text"]) for mention in document["mentions"]]
        for a, b in combinations(names, 2):
            yield next(w for w in a if w not in b), next(w for w in b if w not in a)


def pattern() -> re.Pattern[str]:
    """Matches either order of each pair, with a coordinator or comma and few words between."""
    between = r"\b\W*(\w+\W*){0,2}(,|\band\b|\bor\b)\W*(\w+\W+){0,2}"
    forms = []
    for pair in (*SHOWN, *measured_pairs()):
        # "1 and 2" is too common to forbid without its noun.
        lead = r"(type|hepatitis) " if len(pair[0]) == 1 else ""
        forms += [rf"\b{lead}{a}{between}{b}\b" for a, b in (pair, pair[::-1])]
    return re.compile("|".join(forms), re.IGNORECASE)

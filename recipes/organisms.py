"""Sentences on microbes and on COVID-19, which the corpora lack, labelled by the lexicon."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from corpus import Json, Mention, Passage, mention_of

# BioRED marks these, and no wider group such as "bacteria" or "mammals".
EVERYDAY = re.compile(
    r"\b(patients?|(wo)?m[ae]n|humans?|mouse|mice|murine|rats?|rabbits?|dogs?|cats?|sheep|bovine"
    r"|cattle|horses?|(guinea[ -])?pigs?|chickens?|zebrafish|yeast)\b",
    re.IGNORECASE,
)
COVID = re.compile(
    r"\b((long|post-)\s?covid(-19)?|covid[- ]?19|coronavirus disease[- ](20)?19|covid)\b",
    re.IGNORECASE,
)
GROUP = re.compile(r"bacteri[au]\b|^(corona|rna |dna )?virus(es)?$|viruses$", re.IGNORECASE)
INFECTION = re.compile(r" infections?\b")
# Signs of a species that the lexicon has missed, in whole or in part.
EPITHET = re.compile(r" (spp?\b|[a-z]{2,}(a|i|ae|us|um|is|ns|es|er|ex|ax)\b)")
UNMATCHED = re.compile(
    r"\b[A-Z]\. [a-z]|vir(us|al)\b|CoV|V\b|[a-z](us|um|ia|ella) [a-z]+(a|i|ae|is)\b"
)
MOST_SENTENCES_A_NAME = 8
MOST_FOR_COVID = 150
LONGEST = 260


def is_specific(name: str) -> bool:
    return not GROUP.search(name) and (not name.islower() or name.endswith("virus"))


def labelled(sentence: Passage) -> Passage | None:
    """The sentence with the corpora's conventions, unless its matches look incomplete."""
    text = sentence.text
    diseases = [Mention("Disease", (match.span(),)) for match in COVID.finditer(text)]

    def is_free(start: int, taken: Iterable[Mention]) -> bool:
        return not any(mention.start <= start < mention.end for mention in taken)

    names = [m for m in sentence.mentions if is_free(m.start, diseases)]
    names = [m for m in names if is_specific(text[m.start : m.end])]
    if any(text[m.start : m.end].isalpha() and EPITHET.match(text, m.end) for m in names) or any(
        is_free(sign.start(), names + diseases) for sign in UNMATCHED.finditer(text)
    ):
        return None
    for name in names:
        if infection := INFECTION.match(text, name.end):
            diseases.append(Mention("Disease", ((name.start, infection.end()),)))
    everyday = (match for match in EVERYDAY.finditer(text) if is_free(match.start(), names))
    names += [Mention("Organism", (match.span(),)) for match in everyday]
    return Passage(text, tuple(names + diseases))


def sentences(tagged: Iterable[Json], dice: random.Random) -> Iterator[Passage]:
    """A few sentences for each name among the organisms that the lexicon has `tagged`."""
    candidates = []
    for document in tagged:
        whole = Passage(
            document["text"], tuple(mention_of(m, "Organism") for m in document["mentions"])
        )
        if not whole.text.islower():
            candidates += [whole.cut(*span) for span in whole.sentence_spans()]
    dice.shuffle(candidates)
    seen: Counter[str] = Counter()
    for sentence in filter(None, (labelled(s) for s in candidates if len(s.text) <= LONGEST)):
        names = {sentence.text[m.start : m.end] for m in sentence.mentions}
        limits = {
            name: MOST_FOR_COVID if "cov" in name.lower() else MOST_SENTENCES_A_NAME
            for name in names
        }
        if any(seen[name] < limit for name, limit in limits.items()):
            seen.update(names)
            yield sentence

"""Coordinated names ("liver and kidney toxicity") as one mention for each conjunct."""

import re
from collections.abc import Sequence
from itertools import combinations

from corpus import Json, Mention, Passage, Span, mention_of

COORDINATOR = re.compile(r" (and|or|and/or) ")
WORD = re.compile(r"\w+|[^\w\s]")
CONJUNCTS = r"(?P<conjuncts>[\w-]+(, [\w-]+)*,? (and|or|and/or) [\w-]+)"
SHARED_ADJECTIVES = (
    "hereditary",
    "familial",
    "inherited",
    "sporadic",
    "multiple",
    "chronic",
    "acute",
    "congenital",
    "progressive",
    "primary",
)
SHARED_HEAD = re.compile(
    rf"(?P<before>(({'|'.join(SHARED_ADJECTIVES)}) )?){CONJUNCTS}"
    r"(?P<after>( (muscular|corneal|nephrotic|hearing|lipid|LCAT))? [\w-]+)"
)
SHARED_MODIFIER = re.compile(
    r"(?P<before>(postoperative|ventricular|gastric|pancreatic|cleft|T-cell|cyclin|filamin) )"
    rf"{CONJUNCTS}(?P<after>)"
)
SHARED_START = re.compile(rf"(?P<before>[\w -]+ (of|in) (the )?){CONJUNCTS}(?P<after>)")


def split_by_parts(text: str, parts: Sequence[str], kind: str) -> Passage | None:
    """Finds each part's words in `text`, with as few gaps as possible."""
    words = list(WORD.finditer(text))
    mentions = []
    for part in parts:
        wanted = WORD.findall(part)
        candidates = [word for word in words if word[0] in wanted]
        ways = [
            _fragments(text, [word.span() for word in chosen])
            for chosen in combinations(candidates, len(wanted))
            if [word[0] for word in chosen] == wanted
        ]
        if not ways:
            return None
        mentions.append(Mention(kind, min(ways, key=len)))
    return Passage(text, tuple(mentions))


def split_by_shape(text: str, kind: str) -> Passage | None:
    """Splits "A, B and C head" and "head of the A and B", where each conjunct is one word."""
    shape = SHARED_HEAD.fullmatch(text) or SHARED_START.fullmatch(text)
    shape = shape or SHARED_MODIFIER.fullmatch(text)
    if shape is None or "head and neck" in text.lower():
        return None
    conjuncts = re.split(r",? (?:and|or|and/or) |, ", shape["conjuncts"])
    parts = [shape["before"] + conjunct + shape["after"] for conjunct in conjuncts]
    return split_by_parts(text, parts, kind)


def split_mention(written: Json, parts: dict[str, list[str]]) -> list[Mention]:
    """A mention's conjuncts, by the `parts` listed for its text or else by its shape; or itself."""
    mention, text = mention_of(written, written["type"]), written["text"]
    if not COORDINATOR.search(text):
        return [mention]
    if text in parts:
        split = split_by_parts(text, parts[text], mention.kind)
    elif mention.kind == "Gene" and "concept" in written:
        # "Phosphatase and tensin homolog" is one name.
        split = None
    else:
        split = split_by_shape(text, mention.kind)
    return [part.moved(mention.start) for part in split.mentions] if split else [mention]


def _fragments(text: str, words: Sequence[Span]) -> tuple[Span, ...]:
    fragments = [words[0]]
    for start, end in words[1:]:
        if text[fragments[-1][1] : start].strip():
            fragments.append((start, end))
        else:
            fragments[-1] = (fragments[-1][0], end)
    return tuple(fragments)

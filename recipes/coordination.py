"""Coordinated names ("liver and kidney toxicity") as one mention for each conjunct."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from corpus import Mention, Passage, Span, join

COORDINATOR = re.compile(r" (and|or|and/or) ")
WORD = re.compile(r"\w+|[^\w\s]")
CONJUNCTS = r"(?P<conjuncts>[\w-]+(, [\w-]+)*,? (and|or|and/or) [\w-]+)"
SHARED_HEAD = re.compile(rf"(?P<before>){CONJUNCTS}(?P<after> [\w-]+)")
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
    if shape is None or "head and neck" in text.lower():
        return None
    conjuncts = re.split(r",? (?:and|or|and/or) |, ", shape["conjuncts"])
    parts = [shape["before"] + conjunct + shape["after"] for conjunct in conjuncts]
    return split_by_parts(text, parts, kind)


def _fragments(text: str, words: Sequence[Span]) -> tuple[Span, ...]:
    fragments = [words[0]]
    for start, end in words[1:]:
        if text[fragments[-1][1] : start].strip():
            fragments.append((start, end))
        else:
            fragments[-1] = (fragments[-1][0], end)
    return tuple(fragments)


class Inventor:
    """Builds coordinations from flat names that share their first or last word."""

    def __init__(self, names: Iterable[str], kind: str, dice: random.Random) -> None:
        self.kind, self.dice = kind, dice
        self.names = sorted(n for n in set(names) if re.fullmatch(r"[\w-]+( [\w-]+){0,2}", n))
        self.single = [name for name in self.names if name.isalpha() and name.islower()]
        whole_names = {name.lower() for name in self.names}
        modifiers, heads = defaultdict(list), defaultdict(list)
        for name in self.names:
            modifier, _, head = name.rpartition(" ")
            # "Fever and liver disease" is two whole names, so a whole name is no modifier.
            is_modifier = modifier and modifier.lower() not in whole_names
            if is_modifier and not re.search(r"\b(of|in|and|or|the|with|to)\b", modifier):
                modifiers[head].append(modifier)
                heads[modifier].append(head)
        self.modifiers = {head: some for head, some in modifiers.items() if len(some) >= 3}
        self.common = [modifier for modifier, some in heads.items() if len(some) >= 3]
        # After "liver damage and", a word that is a whole name must stay one.
        bound = {m: [h for h in heads[m] if h not in whole_names] for m in self.common}
        self.heads = {modifier: some for modifier, some in bound.items() if len(some) >= 2}

    def shared_head(self) -> Passage | None:
        weights = [len(some) ** 0.5 for some in self.modifiers.values()]
        [head] = self.dice.choices(list(self.modifiers), weights)
        own = self.modifiers[head]
        # Many heads have mostly rare modifiers, where real coordinations have everyday ones.
        pool = self.common if self.dice.random() < 0.4 else own
        chosen = self._mostly_words(pool, self._count() - 1) + self._mostly_words(own, 1)
        return self._split(chosen, "", f" {head}")

    def shared_modifier(self) -> Passage | None:
        modifier = self.dice.choice(list(self.heads))
        return self._split(self.dice.sample(self.heads[modifier], 2), f"{modifier} ", "")

    def nothing_shared(self) -> Passage:
        """A list of whole names, which looks the same and must not be split."""
        pools = (self.single, self.names)
        names = [self.dice.choice(self.dice.choice(pools)) for _ in range(self._count())]
        pieces = []
        for name, gap in zip(names, self._gaps(len(names)), strict=True):
            pieces += [Passage(name, (Mention(self.kind, ((0, len(name)),)),)), Passage(gap, ())]
        return join(pieces)

    def _mostly_words(self, modifiers: Sequence[str], count: int) -> list[str]:
        weights = [1 if " " in modifier else 6 for modifier in modifiers]
        return self.dice.choices(modifiers, weights, k=count)

    def _count(self) -> int:
        return self.dice.choices([2, 3, 4], [14, 5, 1])[0]

    def _gaps(self, count: int) -> list[str]:
        last = self.dice.choices([" and ", " or ", " and/or "], [14, 5, 1])[0]
        comma = "," if count > 2 and self.dice.random() < 0.5 else ""
        return [", "] * (count - 2) + [comma + last, ""]

    def _split(self, conjuncts: Sequence[str], before: str, after: str) -> Passage | None:
        words = " ".join([before, *conjuncts, after]).lower().split()
        if len(set(words)) < len(words):
            return None
        gaps = self._gaps(len(conjuncts))
        listed = "".join(conjunct + gap for conjunct, gap in zip(conjuncts, gaps, strict=True))
        parts = [before + conjunct + after for conjunct in conjuncts]
        return split_by_parts(before + listed + after, parts, self.kind)

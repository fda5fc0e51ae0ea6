"""Sentences with coordinations that a script builds, since the corpora have few."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from coordination import COORDINATOR, SHARED_ADJECTIVES, split_by_parts
from corpus import Json, Mention, Passage, join, mention_of

TYPES = ("Disease", "Chemical")
LONGEST_CARRIER = 130
# Other guidelines' names are borrowed only where their last word often ends a disease.
FEWEST_NAMES_A_HEAD = 5


class Inventor:
    """Builds coordinations from flat names that share their first or last word."""

    def __init__(self, names: set[str], kind: str, dice: random.Random) -> None:
        self.kind, self.dice = kind, dice
        self.names = sorted(n for n in names if re.fullmatch(r"[\w-]+( [\w-]+){0,2}", n))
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
        long_heads = defaultdict(list)
        for first, *rest in (name.split() for name in self.names):
            if len(rest) == 2 and first.lower() not in whole_names and rest[0] not in ("of", "and"):
                long_heads[" ".join(rest)].append(first)
        self.long_heads = {
            head: some
            for head, some in long_heads.items()
            if len(some) > 1 and head not in whole_names
        }
        located = (re.fullmatch(r"([a-z]+) of the ([a-z]+)", name) for name in sorted(names))
        self.located = [(match[1], match[2]) for match in located if match]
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

    def shared_words(self) -> Passage | None:
        """A head of two words, or an adjective before the conjuncts as well as a head after."""
        if self.long_heads and self.dice.random() < 0.6:
            before, heads = "", self.long_heads
        else:
            before, heads = f"{self.dice.choice(SHARED_ADJECTIVES)} ", self.modifiers
        head = self.dice.choice(list(heads))
        return self._split(self._mostly_words(heads[head], self._count()), before, f" {head}")

    def shared_before_places(self) -> Passage | None:
        places = [place for _, place in self.dice.sample(self.located, self._count())]
        return self._split(places, f"{self.dice.choice(self.located)[0]} of the ", "")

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


def chia_phrases(documents: Iterable[Json], heads: set[str]) -> Iterator[Passage]:
    """Chia's plain coordinations of conditions. Its sentences follow other guidelines."""
    for document in documents:
        conditions = [m for m in document["mentions"] if m["type"] == "Condition"]
        whole = Passage(document["text"], tuple(mention_of(m, "Disease") for m in conditions))
        for start, end in sorted({(m.start, m.end) for m in whole.mentions if len(m.spans) > 1}):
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


def invented_sentences(
    literature: Sequence[Json],
    other_diseases: set[str],
    chia: Sequence[Json],
    abstracts: Iterable[Passage],
    dice: random.Random,
) -> Iterator[Passage]:
    """Sentences of the `abstracts`, each with a phrase in place of one of its mentions."""
    own = flat_names(literature, "Disease")
    counts = Counter(name.split()[-1] for name in own)
    heads = {head for head, count in counts.items() if count >= FEWEST_NAMES_A_HEAD}
    borrowed = {n for n in other_diseases if n.islower() and " " in n and n.split()[-1] in heads}
    diseases = Inventor(own | borrowed, "Disease", dice)
    chemicals = Inventor(flat_names(literature, "Chemical"), "Chemical", dice)
    plan: list[tuple[Callable[[], Passage | None], int]] = [
        (diseases.shared_head, 3000),
        (diseases.shared_words, 500),
        (diseases.shared_modifier, 600),
        (diseases.shared_before_places, 300),
        (diseases.nothing_shared, 1500),
        (chemicals.shared_head, 100),
        (chemicals.nothing_shared, 200),
    ]
    phrases = [invent() for invent, count in plan for _ in range(count)]
    carriers = [whole.cut(*span) for whole in abstracts for span in whole.sentence_spans()]
    return carry([*phrases, *chia_phrases(chia, heads)], carriers, dice)

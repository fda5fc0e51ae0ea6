"""A control for the pointer: W2NER's word-pair grid (Li et al. 2022) on the same encoder.

It learns one type from JSON Lines with a sentence on each line of text, with the default recipe's
context, masking, rates and weight averaging. It writes the best dev epoch's mentions for the test
documents, which `focalis eval` scores.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WORD = re.compile(r"[^\W\d_]+|\d+|\S")
CONTEXT, BATCH, MASKING, WIDTH, CHANNELS = 160, 512, 0.08, 256, 64
# Above the diagonal a label joins a word to the next; on or below, a last word to its first.
LINKED = 1
MOST_PATHS = 1000

Json = dict[str, Any]
Words = tuple[int, ...]


@dataclass
class Sentence:
    document: int
    spans: list[tuple[int, int]]
    pieces: list[list[int]]
    mentions: set[Words]

    def grid(self) -> Tensor:
        labels = torch.zeros(len(self.spans), len(self.spans), dtype=torch.long)
        for words in self.mentions:
            for row, column in (*zip(words, words[1:], strict=False), (words[-1], words[0])):
                labels[row, column] = LINKED
        return labels


Passage = list[Sentence]


def has_gap(words: Words) -> bool:
    return words[-1] - words[0] >= len(words)


def size(passage: Passage) -> int:
    return sum(len(pieces) for sentence in passage for pieces in sentence.pieces)


def sentences(number: int, document: Json, tokeniser: Any) -> Iterator[Sentence]:
    text = document["text"]
    for line in re.finditer(r"[^\n]*\S[^\n]*", text):
        spans = [word.span() for word in WORD.finditer(text, *line.span())]
        pieces = tokeniser([text[a:b] for a, b in spans], add_special_tokens=False)["input_ids"]
        mentions = {
            tuple(at for at, (a, b) in enumerate(spans) if any(s <= a < e for s, e in m["spans"]))
            for m in document["mentions"]
        }
        known = [own or [tokeniser.unk_token_id] for own in pieces]
        yield Sentence(number, spans, known, mentions - {()})


def packed(items: list[Passage], limit: int) -> Iterator[list[Passage]]:
    group: list[Passage] = []
    for item in items:
        if group and sum(map(size, [*group, item])) > limit:
            yield group
            group = []
        group.append(item)
    yield from filter(None, [group])


def passages(documents: list[Json], tokeniser: Any) -> list[Passage]:
    by_document = ([[s] for s in sentences(n, d, tokeniser)] for n, d in enumerate(documents))
    return [[s for (s,) in group] for own in by_document for group in packed(own, CONTEXT)]


class Grid(nn.Module):  # type: ignore[misc]
    def __init__(self, tokeniser: Any) -> None:
        super().__init__()
        self.tokeniser = tokeniser
        self.encoder = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False).train()
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.lstm = nn.LSTM(self.encoder.config.hidden_size, WIDTH // 2, bidirectional=True)
        self.gain, self.shift = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.distances = nn.Embedding(20, 20)
        self.narrow = nn.Linear(WIDTH + 20, CHANNELS)
        self.convolutions = nn.ModuleList(
            nn.Conv2d(CHANNELS, CHANNELS, 3, padding=d, dilation=d, groups=CHANNELS)
            for d in (1, 2, 3)
        )
        self.classify = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(3 * CHANNELS, CHANNELS), nn.GELU(), nn.Linear(CHANNELS, 2)
        )
        self.sides = nn.Sequential(nn.Dropout(0.2), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU())
        self.biaffine = nn.Parameter(torch.zeros(2, WIDTH, WIDTH))
        self.dropout = nn.Dropout(0.2)

    def forward(self, passage: Passage) -> Iterator[Tensor]:
        ids, firsts = [self.tokeniser.cls_token_id], []
        for pieces in (pieces for sentence in passage for pieces in sentence.pieces):
            firsts.append(len(ids))
            is_masked = self.training and random.random() < MASKING
            ids += [self.tokeniser.mask_token_id] * len(pieces) if is_masked else pieces
        lasts = [first - 1 for first in [*firsts[1:], len(ids)]]
        states = self.encoder(torch.tensor([[*ids, self.tokeniser.sep_token_id]]))[0][0]
        words = self.lstm(self.dropout(torch.maximum(states[firsts], states[lasts])))[0]
        return map(self.score_pairs, words.split([len(sentence.spans) for sentence in passage]))

    def score_pairs(self, words: Tensor) -> Tensor:
        normal = nn.functional.layer_norm(words, (WIDTH,))
        pairs = normal[None] * (1 + self.gain(words))[:, None] + self.shift(words)[:, None]
        apart = torch.arange(len(words))[None] - torch.arange(len(words))[:, None]
        buckets = (2 * apart.abs() + 1).log2().long().clamp(max=9) + 10 * (apart < 0)
        cells = self.narrow(self.dropout(torch.cat([pairs, self.distances(buckets)], -1)))
        layers = [nn.functional.gelu(cells).permute(2, 0, 1)]
        for convolution in self.convolutions:
            layers.append(nn.functional.gelu(convolution(layers[-1])))
        rows, columns = self.sides(words).chunk(2, -1)
        affinities = torch.einsum("ia,kab,jb->ijk", rows, self.biaffine, columns)
        return self.classify(torch.cat(layers[1:]).permute(1, 2, 0)) + affinities


def decode(linked: list[list[bool]]) -> Iterator[Words]:
    """Each path of next-word links whose last word links back to its first."""
    for first in range(len(linked)):
        paths: list[Words] = [(first,)]
        for path in paths:
            last = path[-1]
            if linked[last][first]:
                yield path
            if len(paths) < MOST_PATHS:
                paths += ((*path, at) for at in range(last + 1, len(linked)) if linked[last][at])


def predict(model: Grid, data: list[Passage]) -> Iterator[tuple[Sentence, set[Words]]]:
    model.eval()
    with torch.no_grad():
        for passage in data:
            for sentence, scores in zip(passage, model(passage), strict=True):
                yield sentence, set(decode((scores.argmax(-1) == LINKED).tolist()))


def f1(found: list[tuple[Sentence, set[Words]]], only_gaps: bool) -> float:
    def kept(paths: set[Words]) -> set[Words]:
        return {path for path in paths if not only_gaps or has_gap(path)}

    pairs = [(kept(sentence.mentions), kept(paths)) for sentence, paths in found]
    return 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def fit(model: Grid, train: list[Passage], epochs: int) -> Iterator[Grid]:
    """Yields the averaged model after each epoch."""
    train = train + [[s] for passage in train for s in passage if any(map(has_gap, s.mentions))]
    orders = [list(packed(random.sample(train, len(train)), BATCH)) for _ in range(epochs)]
    steps = sum(map(len, orders))
    head = [p for name, p in model.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": model.encoder.parameters(), "lr": 1.5e-4}, {"params": head, "lr": 1e-3}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.06 * steps), (steps - step) / (0.94 * steps))
    )
    average = torch.optim.swa_utils.AveragedModel(
        model, avg_fn=lambda old, new, count: old.lerp_(new, 3 / (3 + count))
    )
    for batches in orders:
        for batch in batches:
            for passage in batch:
                scores = torch.cat([cells.flatten(0, 1) for cells in model(passage)])
                labels = torch.cat([sentence.grid().flatten() for sentence in passage])
                (nn.functional.cross_entropy(scores, labels, reduction="sum") / BATCH).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            average.update_parameters(model)
        yield average.module


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "dev", "test", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--epochs", type=int, default=6)
    arguments = parser.parse_args()
    random.seed(1)
    torch.manual_seed(1)
    tokeniser = AutoTokenizer.from_pretrained(ENCODER)
    files = (arguments.train, arguments.dev, arguments.test)
    documents = [[json.loads(line) for line in file.open(encoding="utf-8")] for file in files]
    (kind,) = {mention["type"] for document in documents[0] for mention in document["mentions"]}
    train, dev, test = (passages(split, tokeniser) for split in documents)

    best = -1.0
    for epoch, model in enumerate(fit(Grid(tokeniser), train, arguments.epochs), 1):
        found = list(predict(model, dev))
        score = f1(found, only_gaps=False)
        print(f"epoch {epoch}: dev f1 {score:.2f}, discontinuous {f1(found, True):.2f}", flush=True)
        if score >= best:
            best = score
            marked = [{"id": d["id"], "text": d["text"], "mentions": []} for d in documents[2]]
            for sentence, paths in predict(model, test):
                spans = ([sentence.spans[word] for word in path] for path in paths)
                marked[sentence.document]["mentions"] += ({"type": kind, "spans": s} for s in spans)
            arguments.out.write_text("".join(json.dumps(document) + "\n" for document in marked))


if __name__ == "__main__":
    main()

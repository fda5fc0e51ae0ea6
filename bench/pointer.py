"""Training and recognising against the same pointer network in PyTorch."""

import re
import sys
from pathlib import Path

from timing import focalis, output_of, print_ratio, timed

# The peer's own settings. It shows each sentence once an epoch.
# The same work as the peer's.
RECIPE = """epochs = 1
width = 300
batch_size = 448
context = 0
swapping = 0
discontinuous_repeats = 1
average_weights = false
"""
LINES_A_SENTENCE = 3


def thin_out(source: Path, target: Path, step: int) -> int:
    """Copies every `step`th sentence of an inline file, and returns their words."""
    lines = source.read_text().split("\n")
    kept = [lines[at : at + 2] for at in range(0, len(lines) - 1, LINES_A_SENTENCE * step)]
    target.write_text("".join(f"{words}\n{marks}\n\n" for words, marks in kept))
    return sum(len(words.split()) for words, _ in kept)


def figure(pattern: str, log: str) -> float:
    match = re.search(pattern, log)
    if not match:
        raise SystemExit(f"no {pattern!r} in:\n{log}")
    return float(match[1])


def compare(peer: Path, corpus: Path, step: int, rounds: int, folder: Path) -> None:
    train, dev, test = (folder / f"{split}.txt" for split in ("train", "dev", "test"))
    train_words, _, words = (thin_out(corpus / f.name, f, step) for f in (train, dev, test))
    print(f"pointer network: {train_words} words to train on, {words} to recognise", flush=True)
    recipe, model, found = folder / "recipe.toml", folder / "model", folder / "found.jsonl"
    recipe.write_text(RECIPE)
    stages = "--model", model, "--lexicon", "none", "--focus-model", "none"
    recognise = timed(lambda: focalis("annotate", test, *stages, "-o", found))

    our_epochs, our_passes, their_epochs, their_passes = [], [], [], []
    for _ in range(rounds):
        log = focalis("train", "--train", train, "--dev", dev, "--recipe", recipe, "-o", model)
        our_epochs.append(figure(r"epoch 1 in ([\d.]+) s", log))
        our_passes.append(recognise())
        log = output_of(sys.executable, peer, folder, "--epochs", 1)
        their_epochs.append(figure(r"epoch 1 (\d+)s", log))
        their_passes.append(words / figure(r"test .*'words_per_s': (\d+)", log))
    print_ratio("recognising against PyTorch", our_passes, their_passes)
    print_ratio("a training epoch against PyTorch", our_epochs, their_epochs)

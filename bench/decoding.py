"""How fast trained recognisers annotate one file, each as a ratio to the first."""

import argparse
import statistics
import tempfile
from functools import partial
from pathlib import Path

from timing import focalis, in_turn, print_ratio, read_texts, timed, write_texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="any input that Focalis reads")
    parser.add_argument("models", type=Path, nargs="+", help="model folders")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    texts = read_texts(arguments.documents)
    words = sum(len(text.split()) for text in texts)
    with tempfile.TemporaryDirectory() as folder:
        file = write_texts(Path(folder) / "texts.jsonl", texts)
        command = ["annotate", file, "--lexicon", "none", "--focus-model", "none", "--model"]
        runs = {str(model): timed(partial(focalis, *command, model)) for model in arguments.models}
        times = in_turn(runs, arguments.rounds)
    for name, own in times.items():
        rate = words / statistics.median(own)
        print_ratio(f"{name}, {rate:.0f} words a second", own, next(iter(times.values())))


if __name__ == "__main__":
    main()

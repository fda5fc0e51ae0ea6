"""What ranking adds to `annotate`, and how it compares with the paper's `bert` on full texts."""

import argparse
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from timing import focalis, in_turn, print_ratio, timed


def compare(work: str, commands: Mapping[str, Sequence[object]], rounds: int) -> None:
    """Prints how many times as long the second command takes as the first."""
    runs = {name: timed(partial(focalis, *command)) for name, command in commands.items()}
    (first, quick), (second, slow) = in_turn(runs, rounds).items()
    print_ratio(f"{work}, {first} against {second}", quick, slow)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path, help="any input that Focalis reads")
    parser.add_argument("full_texts", type=Path, help="articles with their mentions")
    parser.add_argument("bert", type=Path, help="a ranker of the method bert")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for work, file in (("abstracts", arguments.abstracts), ("full texts", arguments.full_texts)):
        annotate = ["annotate", file, "--focus-model"]
        commands = {"no ranking": [*annotate, "none"], "ranking": [*annotate, "default"]}
        compare(f"annotating {work}", commands, arguments.rounds)
    rank = ["focus", "rank", arguments.full_texts, "--focus-model"]
    commands = {"default": [*rank, "default"], "bert": [*rank, arguments.bert]}
    compare("ranking full texts", commands, arguments.rounds)


if __name__ == "__main__":
    main()

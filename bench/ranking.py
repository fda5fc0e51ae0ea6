"""What ranking adds to `annotate`, and how it compares with the paper's `bert` on full texts."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from timing import focalis, in_turn, print_ratio, timed


def compare(work: str, command: Sequence[object], rankers: Sequence[object], rounds: int) -> None:
    """Prints how many times as long each ranker's run takes as the first one's."""
    runs = {str(r): timed(partial(focalis, *command, "--focus-model", r)) for r in rankers}
    (first, quick), *others = in_turn(runs, rounds).items()
    for name, slow in others:
        print_ratio(f"{work}, {first} against {name}", quick, slow)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path, help="any input that Focalis reads")
    parser.add_argument("full_texts", type=Path, help="articles with their mentions")
    parser.add_argument("bert", type=Path, help="a ranker of the method bert")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    articles, bert, rounds = arguments.full_texts, arguments.bert, arguments.rounds
    compare("annotating abstracts", ["annotate", arguments.abstracts], ["none", "default"], rounds)
    compare("annotating full texts", ["annotate", articles], ["none", "default", bert], rounds)
    compare("ranking full texts apart", ["focus", "rank", articles], ["default", bert], rounds)


if __name__ == "__main__":
    main()

"""Prints how often mentions are right, by their score (docs/accuracy.md)."""

import argparse
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path

from corpus import read_documents

EDGES = (0.0, 0.5, 0.7, 0.85, 0.95)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="GOLD FOUND, for each corpus")
    files = parser.parse_args().files
    bands: dict[float, list[tuple[float, bool]]] = defaultdict(list)
    for gold_file, found_file in zip(files[::2], files[1::2], strict=True):
        gold = {
            (document["id"], mention["type"], str(mention["spans"]))
            for document in read_documents(gold_file)
            for mention in document["mentions"]
        }
        marked = {kind for _, kind, _ in gold}
        for document in read_documents(found_file):
            for mention in (m for m in document["mentions"] if m["type"] in marked):
                is_right = (document["id"], mention["type"], str(mention["spans"])) in gold
                band = EDGES[bisect_right(EDGES, mention["score"]) - 1]
                bands[band].append((mention["score"], is_right))
    for edge, outcomes in sorted(bands.items()):
        score, right = (sum(column) / len(outcomes) for column in zip(*outcomes, strict=True))
        print(
            f"from {edge:.2f}: {len(outcomes)} mentions, mean score {score:.2f}, right {right:.2f}"
        )


if __name__ == "__main__":
    main()

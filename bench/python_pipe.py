"""Times Python's `pipe` against `focalis annotate`. Run it where the wheel is installed."""

import argparse
import filecmp
import itertools
import sys
import tempfile
from pathlib import Path

import focalis
from timing import BUILT, in_turn, output_of, print_ratio, timed

# Each side is a fresh process that loads the models, and reads, annotates and writes.
PROGRAM = """
import sys, focalis
source, target, threads = sys.argv[1:]
focalis.write(focalis.Pipeline(threads=int(threads)).pipe(focalis.read(source)), target)
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("abstracts", type=Path, help="a file of real abstracts, such as PubMed XML")
    add("--count", type=int, default=1000, help="the records that a round reads")
    add("--threads", type=int, default=2)
    add("--rounds", type=int, default=5)
    add("--command", type=Path, default=BUILT / "focalis", help="the binary to compare with")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        sample, ours, theirs = (Path(folder, f"{name}.jsonl") for name in ("in", "pipe", "command"))
        focalis.write(itertools.islice(focalis.read(options.abstracts), options.count), sample)
        pipe = (sys.executable, "-c", PROGRAM, sample, ours, options.threads)
        command = (options.command, "annotate", sample, "-o", theirs, "--threads", options.threads)
        contestants = {
            "pipe": timed(lambda: output_of(*pipe)),
            "command": timed(lambda: output_of(*command)),
        }
        times = in_turn(contestants, options.rounds)
        if not filecmp.cmp(ours, theirs, shallow=False):
            raise SystemExit("the outputs differ")
    print_ratio("pipe against the command, with the same output", times["pipe"], times["command"])


if __name__ == "__main__":
    main()

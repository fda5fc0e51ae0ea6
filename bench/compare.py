"""Times Focalis and its peers in turn, on the same sentences and threads."""

import argparse
import os
import tempfile
from pathlib import Path

import pointer
import scaling
from timing import read_texts

PARTS = ("encoders", "threads", "pointer", "growth")
THREAD_VARIABLES = ("RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    add = parser.add_argument
    add("abstracts", type=Path, help="a file of real abstracts, such as PubMed XML")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--threads", type=int, default=2)
    add("--rounds", type=int, default=5)
    add("--count", type=int, default=200, help="the abstracts that a round reads")
    add("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    add("--pointer", nargs=2, type=Path, metavar=("PEER", "CORPUS"), help="see docs/performance.md")
    add("--every", type=int, default=8, metavar="N", help="use each Nth sentence of CORPUS")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    parts, threads, rounds = options.parts, options.threads, options.rounds
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(threads)), CANDLE_NUM_THREADS="1")
    texts = read_texts(options.abstracts)
    sample = texts[: options.count]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "encoders" in parts:
            # Imported late: NumPy and PyTorch read their thread counts on loading.
            import encoders

            encoders.compare(options.encoder, sample, threads, rounds, folder)
        if "threads" in parts:
            scaling.print_start(rounds)
            scaling.compare_threads(sample, threads, rounds, folder)
        if "pointer" in parts and options.pointer:
            peer, corpus = options.pointer
            pointer.compare(peer, corpus, options.every, rounds, folder)
        elif "pointer" in parts:
            print("the pointer network is left out: it needs --pointer")
        if "growth" in parts:
            scaling.print_growth(texts, folder)


if __name__ == "__main__":
    main()

"""How `annotate` starts, and how it grows with threads, records and a document's length."""

import itertools
import statistics
import subprocess
import sys
from pathlib import Path

from timing import BUILT, Contestant, focalis, in_turn, output_of, print_ratio, timed, write_texts

SENTENCE = "Patients developed renal and hepatic failure after cisplatin."
RECORDS = (2_000, 20_000)
WORDS = (10_000, 100_000, 1_000_000)


def print_start(rounds: int) -> None:
    start = timed(lambda: focalis("annotate", "--text", SENTENCE))
    seconds = statistics.median(start() for _ in range(3 * rounds))
    print(f"one sentence, from the start of the process: {seconds:.2f} s", flush=True)


def compare_threads(texts: list[str], threads: int, rounds: int, folder: Path) -> None:
    file = write_texts(folder / "texts.jsonl", texts)
    outputs = set()

    def annotate(count: int) -> Contestant:
        return timed(lambda: outputs.add(focalis("annotate", file, "--threads", count)))

    times = in_turn({"one": annotate(1), "all": annotate(threads)}, rounds)
    print_ratio(f"{threads} threads against one", times["all"], times["one"])
    print(f"different outputs among those runs: {len(outputs)}", flush=True)


def cost_of(*arguments: object) -> str:
    """The time and peak memory of one run of Focalis."""
    # Through a fresh interpreter: a child's peak memory starts from that of its parent.
    return output_of(sys.executable, __file__, BUILT / "focalis", *arguments).strip()


def print_cost(work: str, texts: list[str], folder: Path) -> None:
    file = write_texts(folder / "texts.jsonl", texts)
    print(f"{work}: {cost_of('annotate', file)}", flush=True)


def print_growth(texts: list[str], folder: Path) -> None:
    """Repeats the texts as needed. Focalis remembers nothing of what it has read."""
    for count in RECORDS:
        records = list(itertools.islice(itertools.cycle(texts), count))
        print_cost(f"{count} abstracts", records, folder)
    words = itertools.cycle(" ".join(texts).split())
    for count in WORDS:
        document = " ".join(itertools.islice(words, count))
        print_cost(f"one document of {count} words", [document], folder)


if __name__ == "__main__":
    import resource

    seconds = timed(lambda: subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True))()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(
        f"{seconds:.1f} s, at most {peak * (1 if sys.platform == 'darwin' else 1024) / 1e6:.0f} MB"
    )

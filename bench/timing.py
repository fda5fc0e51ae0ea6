"""Running Focalis, and timing rivals in turn."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path

BUILT = Path(__file__).resolve().parent.parent / "target" / "release"

# Does its work once, and returns the seconds that count.
Contestant = Callable[[], float]


def timed(action: Callable[[], object]) -> Contestant:
    def contestant() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return contestant


def output_of(*command: object, given: str = "", env: Mapping[str, str] | None = None) -> str:
    """Standard output, or standard error if there is none."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=given, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout or done.stderr


def focalis(*arguments: object) -> str:
    return output_of(BUILT / "focalis", *arguments)


def read_texts(file: Path) -> list[str]:
    records = map(json.loads, focalis("convert", file).rstrip("\n").split("\n"))
    return [record["text"] for record in records if "text" in record]


def write_texts(file: Path, texts: list[str]) -> Path:
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return file


def in_turn(contestants: Mapping[str, Contestant], rounds: int) -> dict[str, list[float]]:
    """Each contestant's times. Taking turns spreads the machine's moods over all of them."""
    times: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, contestant in contestants.items():
            times[name].append(contestant())
    return times


def print_ratio(work: str, ours: list[float], theirs: list[float]) -> None:
    """Prints the median of the rounds' ratios, with their range."""
    ratios = [peer / own for own, peer in zip(ours, theirs, strict=True)]
    print(
        f"{work}: {statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f}),"
        f" {statistics.median(ours):.2f} s against {statistics.median(theirs):.2f} s",
        flush=True,
    )

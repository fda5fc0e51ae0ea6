"""Reading gzipped PubMed XML on one thread: Focalis against pubmed_parser, and Focalis's memory.

Needs pubmed_parser. Focalis also writes JSON Lines, while the peer only parses.
"""

import argparse
import gzip
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

RUNS = 5
SCALE = 10


def fastest(action: Callable[[], object]) -> float:
    def timed() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return min(timed() for _ in range(RUNS))


def convert(focalis: Path, file: Path) -> int:
    """Returns the peak resident memory, as the system counts it."""
    command = [str(focalis), "convert", "--threads", "1", str(file)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return usage.ru_maxrss


def parse_with_peer(file: Path) -> int:
    # Imported late: a child's peak memory starts from that of this process.
    import pubmed_parser

    return sum(1 for _ in pubmed_parser.parse_medline_xml(str(file)))


def enlarge(file: Path, larger: Path) -> None:
    """Writes one set that has the records of `file` several times over."""
    with gzip.open(larger, "wb", compresslevel=1) as output:
        output.write(b"<PubmedArticleSet>\n")
        for _ in range(SCALE):
            with gzip.open(file, "rb") as lines:
                skipped = (b"<?xml", b"<!DOCTYPE", b"<PubmedArticleSet", b"</PubmedArticleSet")
                output.writelines(line for line in lines if not line.lstrip().startswith(skipped))
        output.write(b"</PubmedArticleSet>\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("focalis", type=Path, help="the focalis command")
    parser.add_argument("file", type=Path, help="a PubMed .xml.gz file")
    arguments = parser.parse_args()
    focalis, file = arguments.focalis, arguments.file

    with tempfile.TemporaryDirectory() as folder:
        larger = Path(folder) / "larger.xml.gz"
        enlarge(file, larger)
        small, large = convert(focalis, file), convert(focalis, larger)
    print(f"peak memory: {small} KiB, and {large} KiB on {SCALE} times the records")

    records = parse_with_peer(file)
    ours, theirs = fastest(lambda: convert(focalis, file)), fastest(lambda: parse_with_peer(file))
    print(f"{records} records: focalis {ours:.3f} s, pubmed_parser {theirs:.3f} s")
    print(f"focalis is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()

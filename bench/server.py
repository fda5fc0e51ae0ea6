"""Loads `focalis serve` on loopback, and compares it with `focalis annotate`. Linux only."""

import argparse
import itertools
import json
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from timing import BUILT, focalis, print_ratio, read_texts, timed, write_texts

# Memory is sampled, and health asked for, this many seconds apart.
INTERVAL = 0.25


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("abstracts", type=Path, help="a file of real abstracts, such as PubMed XML")
    add("--clients", type=int, default=32)
    add("--seconds", type=float, default=60)
    add("--rounds", type=int, default=3)
    return parser.parse_args()


def ask(connection: HTTPConnection, route: str, body: str | None = None) -> None:
    connection.request("POST" if body else "GET", route, body)
    answer = connection.getresponse()
    content = answer.read()
    if answer.status != 200:
        raise SystemExit(f"{route} answered {answer.status}: {content!r}")


def megabytes_of(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 // 10**6


def load(address: str, process: int, texts: list[str], options: argparse.Namespace) -> list[str]:
    """Each client posts one text after another. Gives the texts that were annotated."""
    supply, end = itertools.cycle(texts), time.monotonic() + options.seconds
    sent, memory, waits = [], [], []

    def client() -> None:
        with closing(HTTPConnection(address)) as connection:
            while time.monotonic() < end:
                sent.append(text := next(supply))
                ask(connection, "/annotate", json.dumps({"text": text}))

    with ThreadPoolExecutor(options.clients) as pool, closing(HTTPConnection(address)) as watcher:
        clients = [pool.submit(client) for _ in range(options.clients)]
        while time.monotonic() < end:
            waits.append(timed(lambda: ask(watcher, "/health"))())
            memory.append(megabytes_of(process))
            time.sleep(INTERVAL)
        for each in clients:
            each.result()
    quarters = [max(memory[len(memory) * n // 4 : len(memory) * (n + 1) // 4]) for n in range(4)]
    print(
        f"{len(sent)} requests without error; peak MB in each quarter {quarters};"
        f" slowest health {1000 * max(waits):.0f} ms",
        flush=True,
    )
    return sent


def time_command(texts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        sample = write_texts(Path(folder, "in.jsonl"), texts)
        return timed(lambda: focalis("annotate", sample, "-o", Path(folder, "out.jsonl")))()


def main() -> None:
    options = parse_arguments()
    texts, ours, theirs = read_texts(options.abstracts), [], []
    words = [str(BUILT / "focalis"), "serve", "--port", "0"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(iter(server.stderr or ())).split("//")[1].strip()
            for _ in range(options.rounds):
                start = time.perf_counter()
                sent = load(address, server.pid, texts, options)
                ours.append(time.perf_counter() - start)
                theirs.append(time_command(sent))
        finally:
            server.kill()
    print_ratio("the server against the command, on the same texts", ours, theirs)


if __name__ == "__main__":
    main()

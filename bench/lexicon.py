"""A large lexicon's memory and opening time, and dictionary tagging against spaCy's."""

import argparse
import csv
import json
import random
import resource
import statistics
import tempfile
from functools import partial
from pathlib import Path

import spacy
from spacy.matcher import PhraseMatcher

from timing import focalis, in_turn, print_ratio, read_texts, timed, write_texts


def read_names(term_list: Path) -> list[str]:
    with term_list.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [name for row in rows for name in (row["name"], *row["synonyms"].split("|")) if name]


def write_large_list(file: Path, names: list[str], count: int) -> None:
    """Random phrases of the names' words, three to a concept, in a tree."""
    words = sorted({word for name in names for word in name.split() if word.isalpha()})
    draw = random.Random(1)
    with file.open("w", encoding="utf-8") as rows:
        rows.write("id\tname\tsynonyms\tparents\n")
        for number in range(count // 3):
            name, *others = (" ".join(draw.choices(words, k=draw.randint(2, 4))) for _ in range(3))
            rows.write(f"X:{number}\t{name}\t{'|'.join(others)}\tX:{number // 10}\n")


def measure_large(folder: Path, names: list[str], count: int) -> None:
    source, compiled = folder / "large.tsv", folder / "large.lexicon"
    write_large_list(source, names, count)
    seconds = timed(lambda: print(focalis("lexicon", "build", source, "-o", compiled), end=""))()
    # This is the first child process, so the peak is its own.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    print(f"built in {seconds:.0f} s and {peak} MB; the file is {compiled.stat().st_size >> 20} MB")
    look_up = timed(lambda: focalis("lexicon", "lookup", "fever", "--lexicon", compiled))
    median = statistics.median(look_up() for _ in range(11))
    print(f"starting, opening it and looking a name up: {1000 * median:.0f} ms")


def compare_tagging(folder: Path, term_list: Path, names: list[str], texts: list[str]) -> None:
    compiled, file = folder / "terms.lexicon", write_texts(folder / "texts.jsonl", texts)
    focalis("lexicon", "build", term_list, "-o", compiled)
    nlp = spacy.blank("en")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add("name", list(nlp.tokenizer.pipe(names)))

    def peer() -> None:
        with file.open(encoding="utf-8") as lines:
            for document in nlp.tokenizer.pipe(json.loads(line)["text"] for line in lines):
                matcher(document)

    command = ["annotate", file, "--model", "none", "--lexicon", compiled, "-o", folder / "o.jsonl"]
    ours = {f"{n} thread(s)": timed(partial(focalis, *command, "--threads", n)) for n in (1, 2)}
    words = sum(len(text.split()) for text in texts)
    times = in_turn({"spaCy": timed(peer), **ours}, rounds=5)
    print(f"{len(texts)} texts, {words} words, {len(names)} names")
    for name in ours:
        print_ratio(f"tagging and ranking on {name}", times[name], times["spaCy"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("terms", type=Path, help="a TSV file with id, name and synonyms")
    parser.add_argument("abstracts", type=Path, help="any input that Focalis reads")
    parser.add_argument("--names", type=int, default=3_000_000, help="in the large lexicon")
    arguments = parser.parse_args()
    names = read_names(arguments.terms)
    with tempfile.TemporaryDirectory() as folder:
        measure_large(Path(folder), names, arguments.names)
        compare_tagging(Path(folder), arguments.terms, names, read_texts(arguments.abstracts))


if __name__ == "__main__":
    main()

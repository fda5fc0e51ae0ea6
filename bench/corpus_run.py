"""What a corpus run costs, on copies of some PubMed files. Focalis remembers nothing it read."""

import argparse
import math
import shutil
import tempfile
from pathlib import Path

from scaling import cost_of
from timing import read_texts


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", type=Path, nargs="+", help="PubMed XML files")
    add("--annotated", type=int, default=20_000, help="the fewest records for the default models")
    add("--matched", type=int, default=1_000_000, help="the fewest for the lexicon alone")
    return parser.parse_args()


def copy_into(folder: Path, files: list[Path], copies: int) -> Path:
    folder.mkdir()
    for copy in range(copies):
        for file in files:
            shutil.copyfile(file, folder / f"{copy:04}-{file.name}")
    return folder


def print_run(work: str, target: Path, *arguments: object) -> None:
    cost = cost_of(*arguments, "--to", "parquet", "-o", f"{target}/")
    size = sum(file.stat().st_size for file in target.glob("*.parquet"))
    print(f"{work}: {cost}, {size / 1e6:.0f} MB of Parquet", flush=True)


def main() -> None:
    options = parse_arguments()
    texts = [text for file in options.files for text in read_texts(file)]
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts)} records of {words / len(texts):.0f} words on average", flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        copies = math.ceil(options.matched / len(texts))
        many, matched = copy_into(folder / "many", options.files, copies), folder / "matched"
        for work in (f"{copies * len(texts)} records, lexicon alone", "again, with nothing to do"):
            print_run(work, matched, "annotate", many, "--model", "none")
        print_run("their latest versions", folder / "latest", "convert", matched, "--latest")

        copies = math.ceil(options.annotated / len(texts))
        few = copy_into(folder / "few", options.files, copies)
        print_run(f"{copies * len(texts)} records, default models", folder / "all", "annotate", few)


if __name__ == "__main__":
    main()

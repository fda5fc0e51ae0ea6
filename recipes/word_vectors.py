"""Train fastText vectors on the texts of JSON Lines files, split into words as Focalis does.

Needs the `fasttext` package. Give it no test split.
"""

import argparse
import random
import re
import tempfile
from pathlib import Path

import fasttext

from corpus import read_documents

WORD = re.compile(r"[^\W\d_]+|\d+|\S")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="the .bin file to write")
    parser.add_argument("--width", type=int, default=100)
    arguments = parser.parse_args()

    texts = [document["text"] for path in arguments.corpora for document in read_documents(path)]
    lines = [" ".join(WORD.findall(line)) for text in texts for line in text.lower().splitlines()]
    random.Random(1).shuffle(lines)
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "corpus.txt"
        corpus.write_text("\n".join(lines) + "\n", encoding="utf-8")
        # One thread, since several give another result on each run.
        model = fasttext.train_unsupervised(
            str(corpus), dim=arguments.width, minCount=3, bucket=200_000, thread=1, verbose=0
        )
    model.save_model(str(arguments.out))


if __name__ == "__main__":
    main()

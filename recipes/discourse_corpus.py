"""Writes the sentences of structured abstracts, with the roles that their headings allow.

They add abstracts to the discourse tagger's training data (models/discourse/README.md).
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from corpus import SENTENCE_GAP, Json, read_documents

OPENING = "fact|goal|problem"
# By the beginning of a word in the heading.
ROLES = {
    "background": OPENING,
    "introduction": OPENING,
    "purpose": OPENING,
    "objective": "goal",
    "aim": "goal",
    "method": "method",
    "materials": "method",
    "design": "method",
    "result": "result",
    "finding": "result",
    "conclusion": "implication",
    "interpretation": "implication",
}


def roles_of(heading: str) -> str | None:
    fitting = {
        roles
        for word in heading.lower().split()
        for start, roles in ROLES.items()
        if word.startswith(start)
    }
    return fitting.pop() if len(fitting) == 1 else None


def labelled_lines(document: Json) -> Iterator[str]:
    parts = [section for section in document.get("sections", []) if section["kind"] == "abstract"]
    roles = [roles_of(part.get("heading", "")) for part in parts]
    if len(parts) < 3 or None in roles:
        return
    for part, allowed in zip(parts, roles, strict=True):
        text = document["text"][part["start"] : part["end"]]
        for sentence in SENTENCE_GAP.split(text.removeprefix(part["heading"]).lstrip(": \n")):
            if sentence.strip():
                yield f"{' '.join(sentence.split())}\t{allowed}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citations", type=Path, help="PubMed records as JSON Lines")
    parser.add_argument("out", type=Path, help="gets a sentence and its roles on each line")
    arguments = parser.parse_args()
    # A PMID that divides by 3 is one of the rankers' test records.
    documents = {d["id"]: d for d in read_documents(arguments.citations) if int(d["id"]) % 3}
    abstracts = [text for d in documents.values() if (text := "".join(labelled_lines(d)))]
    arguments.out.write_text("\n".join(abstracts), encoding="utf-8")
    print(f"{len(abstracts)} abstracts")


if __name__ == "__main__":
    main()

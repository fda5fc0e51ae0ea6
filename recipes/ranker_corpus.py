"""Writes the training, dev and test data of the rankers (models/ranker/README.md)."""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

from corpus import Json, read_documents, read_lines, run, write_documents

# Indexers add this to every clinical paper, whatever it is about.
HUMANS = "NCBITaxon:9606"
SHIPPABLE = ("cc-by", "public-domain")
TYPES = ("--types", "Disease,Chemical,Organism")


def split_of(document: Json) -> str:
    pmid = int(document["id"])
    return "test" if pmid % 3 == 0 else "dev" if pmid % 15 in (1, 8) else "train"


def general(focalis: Path, corpora: Path, index: list[dict[str, str]]) -> dict[str, list[Json]]:
    """Diseases, chemicals and organisms, labelled by whole MeSH lists."""
    dataset = (focalis, "focus", "dataset", "-o", "-", *TYPES)
    citations = run(*dataset, "--skip-automated", *sorted(corpora.glob("medline/*.gz")))
    headings = ("--indexing", corpora / "pmc" / "mesh.jsonl.gz")
    articles = run(*dataset, *headings, *sorted(corpora.glob("pmc/*.xml.gz")))
    restricted = {row["pmid"] for row in index if row["licence"] not in SHIPPABLE}
    sets: dict[str, list[Json]] = defaultdict(list)
    for name, documents in (("medline", citations), ("pmc", articles)):
        for document in documents:
            if (split := split_of(document)) == "test":
                sets[f"{name}-test"].append(document)
            elif document["id"] not in restricted:
                sets[split].append(document)
    for split in ("train", "dev"):
        # Every other document gets the recogniser's mentions in place of the dictionary's.
        found = run(focalis, "annotate", "--focus-model", "none", "-", documents=sets[split][::2])
        sets[split] = sets[split][1::2] + run(*dataset, "-", documents=found)
        for entity in (entity for document in sets[split] for entity in document["entities"]):
            if entity.get("concept") == HUMANS:
                del entity["focus"]
    return sets


def full_texts(focalis: Path, corpora: Path, index: list[dict[str, str]]) -> dict[str, list[Json]]:
    """The paper's own task: the pathogens of the articles whose indexing is known."""
    headings = {
        row["pmid"]: [{"concept": f"NCBITaxon:{taxon}"} for taxon in taxa]
        for row in index
        if row["labels"] == "pmid-list" and (taxa := row["mesh_taxids"].replace("|", " ").split())
    }
    articles = run(focalis, "convert", *sorted(corpora.glob("pmc/*.xml.gz")))
    articles = [article | {"indexing": headings.get(article["id"], [])} for article in articles]
    lexicon = ("--lexicon", corpora / "pathogens" / "lexicon.tsv.gz")
    dataset = (focalis, "focus", "dataset", "-o", "-", *lexicon, "-")
    sets: dict[str, list[Json]] = defaultdict(list)
    for article in run(*dataset, "--indexing", corpora / "pmc/mesh.jsonl.gz", documents=articles):
        sets[f"full-texts-{split_of(article)}"].append(article)
    return sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("focalis", type=Path, help="the focalis command")
    parser.add_argument("corpora", type=Path, help="holds pathogens, medline and pmc")
    parser.add_argument("out", type=Path, help="gets the JSON Lines files")
    arguments = parser.parse_args()
    focalis, corpora = arguments.focalis, arguments.corpora
    index = list(csv.DictReader(read_lines(corpora / "pmc" / "index.tsv"), delimiter="\t"))
    sets = general(focalis, corpora, index) | full_texts(focalis, corpora, index)
    # The samples for the transformers that read a text once for each entity.
    train, dev = (read_documents(corpora / "pathogens" / f"{n}.jsonl.gz") for n in ("train", "dev"))
    sets["sample-train"] = [d for n, d in enumerate(train, 1) if n % 15 in (0, 4, 8, 11)]
    sets["sample-dev"] = dev[::6]
    for name, documents in sets.items():
        write_documents(arguments.out / f"{name}.jsonl", documents)
        print(f"{name}: {len(documents)} documents")


if __name__ == "__main__":
    main()

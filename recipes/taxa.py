"""Finding the NCBI taxon that a MeSH organism heading stands for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import taxoniq

from entries import Entry

# MeSH files these under a genus or a common name, where papers mean one species.
SPECIES = {
    "Mice": 10090,
    "Rats": 10116,
    "Cattle": 9913,
    "Swine": 9823,
    "Rabbits": 9986,
    "Cats": 9685,
    "Dogs": 9615,
    "Sheep": 9940,
    "Chickens": 9031,
    "Horses": 9796,
    "Goats": 9925,
    "Humans": 9606,
}
# For each branch of MeSH, the taxon that all its members descend from.
ANCESTORS = {"B01.050": 33208, "B01.650": 33090, "B01": 2759, "B02": 2157, "B03": 2, "B04": 10239}


def lineage(taxon: taxoniq.Taxon) -> Iterator[taxoniq.Taxon]:
    while taxon is not None and taxon.tax_id != 1:
        yield taxon
        taxon = taxon.parent


def names_of(taxon: taxoniq.Taxon) -> set[str]:
    names = {taxon.scientific_name}
    with suppress(taxoniq.NoValue):
        names.add(taxon.common_name)
    return {name.lower() for name in names}


def known(tax_ids: Sequence[int]) -> Iterator[taxoniq.Taxon]:
    for tax_id in tax_ids:
        with suppress(KeyError):
            yield taxoniq.Taxon(tax_id)


def taxon_of(names: Sequence[str], trees: Sequence[str], listed: Sequence[int]) -> int | None:
    """`listed` is only a hint: the table often gives a descendant in place of the taxon."""
    if names[0] in SPECIES:
        return SPECIES[names[0]]
    hints = list(known(listed))
    candidates = [ancestor for hint in hints for ancestor in lineage(hint)]
    with suppress(KeyError):
        candidates.append(taxoniq.Taxon(scientific_name=names[0]))
    # Some genus names exist in two kingdoms.
    root = next(
        (root for branch, root in ANCESTORS.items() if any(t.startswith(branch) for t in trees)),
        None,
    )
    candidates = [c for c in candidates if any(a.tax_id == root for a in lineage(c))]
    for name in names:
        for candidate in candidates:
            if name.lower() in names_of(candidate):
                return int(candidate.tax_id)
    # A species that has moved to another genus keeps its epithet.
    epithet = names[0].split()[1:]
    if len(hints) == len(epithet) == 1 and hints[0].scientific_name.split()[1:] == epithet:
        return int(hints[0].tax_id) if epithet[0].lower() != "virus" else None
    return None


def taxon_with(concept: str) -> list[taxoniq.Taxon]:
    prefix, _, number = concept.partition(":")
    return list(known([int(number)])) if prefix == "NCBITaxon" else []


def ancestors_of(concept: str) -> list[str]:
    """The nearest first; none for a concept that is no taxon."""
    return [f"NCBITaxon:{a.tax_id}" for taxon in taxon_with(concept) for a in lineage(taxon)][1:]


def named_taxa(names: Iterable[str]) -> Iterator[str]:
    for name in filter(None, map(str.strip, names)):
        with suppress(KeyError):
            yield f"NCBITaxon:{taxoniq.Taxon(scientific_name=name).tax_id}"


def taxon_entries(concepts: Iterable[str]) -> Iterator[Entry]:
    for concept in concepts:
        for taxon in taxon_with(concept):
            common = names_of(taxon) - {taxon.scientific_name.lower()}
            yield Entry(concept, taxon.scientific_name, "Organism", link_only=list(common))

"""Sentences with cell lines, of which BioRED has only a hundred mentions."""

import random
import re
from collections.abc import Iterable, Iterator

from corpus import Json, Mention, Passage

LISTED = """
    HeLa HEK293 HEK293T HEK-293 293T Vero Caco-2 HT-29 HCT116 SW480 SW620 LoVo DLD-1 RKO T84 MCF-7
    MCF7 MCF10A MDA-MB-231 MDA-MB-468 T47D SK-BR-3 BT-474 4T1 A549 H1299 H460 NCI-H292 Calu-3 PC-9
    BEAS-2B 16HBE MRC-5 WI-38 IMR-90 HepG2 Hep3B Huh7 Huh-7 SMMC-7721 HEp-2 Hep-2 Jurkat K562 HL-60
    THP-1 U937 MOLT-4 Raji Daudi Ramos KG-1 NB4 RAW264.7 J774 J774A.1 BV-2 BV2 PC12 SH-SY5Y Neuro-2a
    SK-N-SH U251 U87 U-87MG LN229 C6/36 PC-3 DU145 LNCaP 22Rv1 SKOV3 OVCAR-3 A2780 SiHa CaSki PANC-1
    BxPC-3 AsPC-1 SGC-7901 MKN45 BGC-823 A375 B16 B16F10 SK-MEL-28 A431 HaCaT U2OS Saos-2 MG-63
    HT1080 MC3T3-E1 NIH3T3 3T3-L1 C2C12 H9c2 L929 CHO-K1 COS-1 COS-7 BHK-21 MDCK MDBK LLC-PK1 PK-15
    Sf9 HK-2 ARPE-19 INS-1 MIN6 IEC-6 IPEC-J2 CT26 MC38 786-O T24 FaDu CAL27 Ishikawa BeWo JEG-3
"""
NAMES = LISTED.split()
NAME = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, sorted(NAMES, reverse=True)))})(?![\w-])")
LONGEST = 260
COPIES = 3


def sentences(documents: Iterable[Json], dice: random.Random) -> Iterator[Passage]:
    """Each sentence on cells that has a listed name, and copies with other names in its place."""
    for document in documents:
        whole = Passage(document["text"], ())
        for start, end in whole.sentence_spans():
            text = whole.text[start:end]
            if "cell" in text and len(text) <= LONGEST and NAME.search(text):
                copies = (NAME.sub(lambda _: dice.choice(NAMES), text) for _ in range(COPIES))
                for copy in (text, *copies):
                    names = (Mention("CellLine", (name.span(),)) for name in NAME.finditer(copy))
                    yield Passage(copy, tuple(names))

//! MEDLINE and RIS.

use serde_json::json;

use crate::{assert_refused, documents, sections};

#[test]
fn medline_joins_wrapped_lines_and_reads_headings() {
    let file = "\nPMC - PMC9\nPMID- 1\nDP  - 2002 Sep\nTI  - On\n      gout.\nAB  - AIMS: Why. HIV came.\n      METHODS AND RESULTS: How\n      \
        TI  - not a tag.\nMH  - Gout/drug therapy/*genetics\nMH  - Receptors, Serine/Threonine\nRN  - 0 (Gout)\nRN  - 0 (zorb (x))\n\
        JT  - Tests\nAID - 10.1/x [doi]\n\nPMC - PMC8\nPMID- 2\nBTI - A book\nPMID- 3\n";
    let found = documents("saved.txt", file);
    assert_eq!(found.iter().map(|d| &*d.id).collect::<Vec<_>>(), ["1", "2", "3"]);
    assert_eq!(
        sections(&found[0]),
        [
            "Title/: On gout.",
            "Abstract/AIMS: AIMS: Why. HIV came.",
            "Abstract/METHODS AND RESULTS: METHODS AND RESULTS: How TI  - not a tag."
        ]
    );
    assert_eq!(
        json!(found[0].indexing),
        json!([{"name": "Gout", "major": true}, {"name": "Receptors, Serine/Threonine", "major": false}, {"name": "zorb (x)"}])
    );
    assert_eq!(
        json!(found[0].meta),
        json!({"year": 2002, "journal": "Tests", "doi": "10.1/x", "pmcid": "PMC9"})
    );
    assert_eq!((&*found[1].text, &found[1].meta["pmcid"]), ("A book", &json!("PMC8")));
}

#[test]
fn ris_keeps_every_field() {
    let record = "TY  - JOUR\nT1  - On gout\nAU  - A\nAU  - B\nN2  - It\nhurts.\nY1  - 1999/01//\nN1  - mine\nN1  - too\nDO  - 10.1/x\n";
    let found = documents(
        "saved.txt",
        format!("Provider: a database\n\n1.\n{record}ER  -\n\n2.\n{record}ER  - "),
    );
    assert_eq!((found.len(), &*found[1].id, &*found[1].text), (2, "10.1/x", "On gout\nIt hurts."));
    assert_eq!(
        json!(found[1].meta),
        json!({"year": 1999, "doi": "10.1/x", "authors": "A; B", "TY": "JOUR", "N1": "mine; too"})
    );
    let retyped = format!("{record}ER  -").replace("T1  -", "T1\u{a0}\u{a0}–");
    assert_eq!(documents("a", retyped)[0], found[0]);
    assert_refused("a.ris", record, "line 1: the file is cut off");
}

#[test]
fn ris_tags_are_told_from_text() {
    for gap in [" ", "  "] {
        let file = "TY_- JOUR\nTI_- Gout\nAB_- Those\nHIV - positive.\nER_- \nUR_- stray\n"
            .replace('_', gap);
        let [document] = &documents("a", file)[..] else { panic!() };
        assert_eq!(document.text, "Gout\nThose HIV - positive.");
    }
}

#[test]
fn a_translation_stays_out_of_the_text() {
    let document = &documents("a", "PMID- 1\nTI  - Gout.\nOAB - La goutte.\nOABL- fre\n")[0];
    assert_eq!(
        (&*document.text, json!(document.meta)),
        ("Gout.", json!({"abstract_fre": "La goutte."}))
    );
}

use focalis_lexicon::{Linker, Step};

use crate::{document, lexicon, linker_of, shown};

const ROWS: &[&str] = &[
    "D:1;Renal Failure;Disease",
    "D:2;pulmonary hypertension;Disease",
    "D:3;spinocerebellar ataxia type 2;Disease",
    "D:4;thrombocytopenia;Disease;gout",
    "D:5;multiple sclerosis;Disease;MS",
    "D:6;mitral stenosis;Disease",
    "D:7;hepatitis;Disease",
    "D:8;drug-induced hepatitis;Disease",
    "D:9;ischemia;Disease;cancer of the liver",
    "C:1;Alcohols;Chemical",
    "C:2;ethanol;Chemical;;alcohol",
    "C:3;2-chloro-4-nitrophenol;Chemical",
    "C:4;tobacco;Chemical;non-steroidal drug",
    "O:1;tobacco;Organism",
    "O:2;Staphylococcus aureus;Organism",
];

fn link(linker: &Linker, text: &str, mentions: &[(&str, &str)]) -> String {
    let mut document = document(text, mentions);
    linker.link(&mut document);
    shown(&document)
}

#[test]
fn each_step_matches_what_the_one_before_cannot() {
    let linker = linker_of(lexicon(ROWS));
    for (name, id, step) in [
        ("Renal Failure", "D:1", Step::Exact),
        ("renal-failures", "D:1", Step::Folded),
        ("nonsteroidal drugs", "C:4", Step::Folded),
        ("GOUT", "D:4", Step::Folded),
        ("alcohols", "C:1", Step::Folded),
        ("Alcohol", "C:2", Step::Folded),
        ("failure, renal", "D:1", Step::WordOrder),
        ("liver cancer", "D:9", Step::WordOrder),
        ("thrombocytopenic", "D:4", Step::Approximate),
        ("hypertention, pulmonary", "D:2", Step::Approximate),
    ] {
        let found = linker.lookup(name).first().map(|found| (found.concept.id, found.step));
        assert_eq!(found, Some((Some(id), step)), "{name}");
    }
}

#[test]
fn a_near_name_with_another_meaning_stays_unlinked() {
    let linker = linker_of(lexicon(ROWS));
    for name in [
        "pulmonary hypotension",
        "spinocerebellar ataxia type 3",
        "no pulmonary hypertension",
        "4-chloro-2-nitrophenol",
        "methanol",
        "failure",
        "ms",
        "",
    ] {
        assert_eq!(linker.lookup(name), [], "{name}");
    }
}

#[test]
fn a_mention_links_by_its_joined_text_and_its_type() {
    let mut linker = linker_of(lexicon(ROWS));
    let text = "renal and hepatic failure, tobacco";
    for (mention, expected) in [
        (("Disease", "renal…failure"), "renal failure=D:1"),
        (("AdverseReaction", "renal…failure"), "renal failure=D:1"),
        (("Species", "tobacco"), "tobacco=O:1"),
        (("Disease", "tobacco"), "tobacco=Disease"),
        (("Crop", "tobacco"), "tobacco=Crop"),
    ] {
        assert_eq!(link(&linker, text, &[mention]), expected);
    }
    let pair = |from: &str, to: &str| (from.to_owned(), to.to_owned());
    linker.map_types(vec![pair("Crop", "Organism"), pair("Disease", "none")]).unwrap();
    let mentions = [("Disease", "renal…failure"), ("Crop", "tobacco")];
    assert_eq!(link(&linker, text, &mentions), "renal failure=Disease | tobacco=O:1");
    assert!(linker.map_types(vec![pair("Crop", "Plant")]).unwrap_err().contains("\"Plant\""));
}

#[test]
fn the_document_says_what_a_mention_means() {
    let linker = linker_of(lexicon(ROWS));
    let (disease, chemical) = (|text| ("Disease", text), |text| ("Chemical", text));
    for (text, mentions, last) in [
        ("mitral stenosis (MS)", &[disease("MS")][..], "MS=D:6"),
        ("metabolic syndrome (MS)", &[disease("MS")], "MS=Disease"),
        ("drug-induced hepatitis (DIH)", &[disease("hepatitis"), disease("DIH")], "DIH=D:8"),
        ("MS", &[disease("MS")], "MS=D:5"),
        ("renal failure, so RF", &[disease("renal failure"), disease("RF")], "RF=D:1"),
        ("high tension (HT), pulmonary HT", &[disease("pulmonary HT")], "pulmonary HT=Disease"),
        ("hypertension (HT), pulmonary HT", &[disease("pulmonary HT")], "pulmonary HT=D:2"),
        ("ethanol (spirit)", &[chemical("ethanol"), chemical("spirit")], "spirit=C:2"),
        ("ischemic", &[disease("ischemic")], "ischemic=Disease"),
        ("ischemia, ischemic", &[disease("ischemia"), disease("ischemic")], "ischemic=D:9"),
        (
            "ethanol-induced hepatitis",
            &[chemical("ethanol"), disease("hepatitis")],
            "hepatitis=D:8",
        ),
        ("virus-induced hepatitis", &[disease("hepatitis")], "hepatitis=D:7"),
        ("Staphylococcus, S. aureus", &[("Organism", "S. aureus")], "S. aureus=O:2"),
    ] {
        assert_eq!(link(&linker, text, mentions).rsplit(" | ").next(), Some(last), "{text}");
    }
}

#[test]
fn an_unknown_name_links_as_its_plainer_form() {
    let linker =
        linker_of(lexicon(&["D:1;gout;Disease;;", "D:2;acute gout;Disease;;", "G:1;FHIT;Gene;;"]));
    for (kind, name, expected) in [
        ("Disease", "severe chronic gout", Some("D:1")),
        ("Disease", "acute gout", Some("D:2")),
        ("Disease", "pseudo gout", None),
        ("Gene", "Fhit protein", Some("G:1")),
        ("Gene", "severe FHIT", None),
    ] {
        let mut document = document(name, &[(kind, name)]);
        linker.link(&mut document);
        assert_eq!(document.mentions[0].concept.as_deref(), expected, "{name}");
    }
}

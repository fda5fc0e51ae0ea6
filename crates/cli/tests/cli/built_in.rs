//! What the built-in models make of ordinary text.

use serde_json::{Value, json};

use crate::{Desk, column};

fn annotated(text: &str, options: &[&str]) -> Value {
    let words = ["annotate", "--text", text].into_iter().chain(options.iter().copied());
    Desk::new().run_words(words.map(String::from), "").lines().remove(0)
}

fn typed(text: &str, options: &[&str]) -> Vec<String> {
    let document = annotated(text, options);
    let pairs = column(&document, "mentions", "type")
        .into_iter()
        .zip(column(&document, "mentions", "text"));
    pairs.map(|(kind, text)| format!("{kind} {text}")).collect()
}

#[test]
fn the_default_marks_its_six_types() {
    let text =
        "Vemurafenib slowed melanoma with the V600E mutation of BRAF in mice and in A375 cells.";
    let expected = [
        "Chemical Vemurafenib",
        "Disease melanoma",
        "Variant V600E",
        "Gene BRAF",
        "Organism mice",
        "CellLine A375",
    ];
    assert_eq!(typed(text, &[]), expected);
}

#[test]
fn new_diseases_and_whole_species_are_marked() {
    for (text, expected) in [
        ("SARS-CoV-2 causes COVID-19.", &["Organism SARS-CoV-2", "Disease COVID-19"][..]),
        ("Cheese carried Listeria monocytogenes.", &["Organism Listeria monocytogenes"]),
        (
            "Oil was pressed from Sanguisorba officinalis roots.",
            &["Organism Sanguisorba officinalis"],
        ),
        ("Overall survival (OS) and the odds ratio (OR) were computed.", &[]),
    ] {
        assert_eq!(typed(text, &[]), expected);
    }
}

#[test]
fn drug_labels_have_their_own_types() {
    let text = "The most common adverse reactions were severe headache and nausea.";
    let expected = ["Severity severe", "AdverseReaction headache", "AdverseReaction nausea"];
    assert_eq!(typed(text, &["--model", "adverse-reactions"]), expected);
    assert_eq!(typed(text, &[]), ["Disease headache", "Disease nausea"]);
}

#[test]
fn flat_covers_a_coordination_and_keeps_its_concepts() {
    let document = annotated("Carriers risk breast and ovarian cancer.", &["--flat"]);
    let [mention] = &document["mentions"].as_array().unwrap()[..] else { panic!("{document}") };
    assert_eq!(mention["spans"], json!([[14, 39]]));
    assert_eq!(mention["concepts"], json!(["MESH:D001943", "MESH:D010051"]));
    assert_eq!(column(&document, "entities", "concept").len(), 2);
}

#[test]
fn most_held_out_coordinations_come_apart() {
    let desk = Desk::new();
    desk.run("annotate @fixtures/coordinations.jsonl -o found.jsonl").succeeded();
    let scores = desk.run("eval @fixtures/coordinations.jsonl found.jsonl --types Disease --json");
    let scores: Value = serde_json::from_str(&scores.succeeded().out).unwrap();
    assert!(scores["discontinuous"].as_f64().unwrap() >= 70.0, "{scores}");
}

#[test]
fn each_listed_model_can_be_chosen_and_has_a_card() {
    let desk = Desk::new();
    let list = desk.run("models").succeeded().out;
    assert!(list.contains("CellLine, Chemical, Disease, Gene, Organism, Variant"), "{list}");
    let mut option = "";
    for line in list.lines().take_while(|line| !line.is_empty()) {
        if let Some((kind, own)) = line.strip_suffix(')').and_then(|line| line.split_once(" (")) {
            option = own;
            assert!(
                desk.run(&format!("models {kind}")).succeeded().out.starts_with("# The built-in")
            );
        } else if option != "--discourse" {
            let name = line.split_whitespace().next().unwrap();
            desk.run(&format!("annotate --text gout {option} {name}")).succeeded();
        }
    }
}

#[test]
fn all_weights_stay_under_40_mb() {
    let folders =
        ["recogniser", "ranker/default", "ranker/pathogens", "ranker/structure", "discourse"];
    let files = folders
        .iter()
        .flat_map(|name| std::fs::read_dir(format!("{}/models/{name}", crate::ROOT)).unwrap());
    let size: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(size < 40_000_000, "{size}");
}

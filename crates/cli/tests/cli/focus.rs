use serde_json::{Value, json};

use crate::{Desk, column};

const EXAMPLE: &str = "@examples/abstracts.xml";

/// A desk with `gold.jsonl`, whose labels are the opposite of the default ranker's.
fn contrary() -> Desk {
    let desk = Desk::new();
    let ranked = desk.run(&format!("annotate {EXAMPLE}")).succeeded().out;
    desk.write(
        "gold.jsonl",
        ranked.replace(":true", ":was").replace(":false", ":true").replace(":was", ":false"),
    );
    desk
}

#[test]
fn a_ranker_learns_from_corrected_output() {
    let desk = contrary();
    for options in ["--method structure", "--method joint"] {
        desk.run(&format!(
            "focus train --train gold.jsonl --dev gold.jsonl -o ranker --epochs 60 {options}"
        ))
        .succeeded();
        desk.run("focus rank gold.jsonl --focus-model ranker -o found.jsonl").succeeded();
        let scores = &desk.run("eval gold.jsonl found.jsonl --json").lines()[0];
        assert_eq!([&scores["focus"], &scores["background"]], [100.0, 100.0]);
        assert_eq!(scores["baselines"]["all-focus"]["focus"]["recall"], 100.0);
    }
    let table = desk.run("eval gold.jsonl found.jsonl").out;
    assert!(
        table.contains("tf baseline: background") && table.contains("calibration error"),
        "{table}"
    );
}

#[test]
fn the_built_in_recipes_train_alike_on_any_number_of_threads() {
    let desk = contrary();
    for recipe in ["default", "pathogens", "structure"] {
        let stored = |threads| {
            let data = "--train gold.jsonl --dev gold.jsonl --model @fixtures/stored-1/recogniser";
            desk.run(&format!(
                "focus train {data} --recipe @recipes/focus/{recipe}.toml -o m --threads {threads}"
            ))
            .succeeded();
            desk.read("m/model.toml")
        };
        assert_eq!(stored(1), stored(3));
    }
}

#[test]
fn a_ranker_keeps_the_recogniser_that_it_reads() {
    let desk = contrary();
    let model = "--model @fixtures/stored-1/recogniser";
    desk.run(&format!("focus train --train gold.jsonl --dev gold.jsonl -o ranker {model}"))
        .succeeded();
    let shared =
        desk.run(&format!("annotate {EXAMPLE} {model} --focus-model ranker")).succeeded().out;
    assert_eq!(desk.run_with("focus rank - --focus-model ranker", &shared).out, shared);
    std::fs::remove_dir_all(desk.path().join("ranker/recogniser")).unwrap();
    desk.run("focus rank gold.jsonl --focus-model ranker")
        .failed(1, "recogniser: no such model folder");
}

#[test]
fn a_recipe_takes_only_its_methods_keys() {
    let (desk, train) =
        (contrary(), "focus train --train gold.jsonl --dev gold.jsonl -o m --recipe r.toml");
    for (recipe, message) in [
        ("method = 'svm'\nwidth = 3", "r.toml: width: the method \"svm\" has no such key"),
        ("method = 'svn'", "r.toml: method: unknown variant `svn`"),
        ("epochs = 'many'", "r.toml: epochs: invalid type"),
        ("threshold = 2", "threshold is 2"),
    ] {
        desk.write("r.toml", recipe).run(train).failed(1, message);
    }
    let log =
        desk.write("r.toml", "method = 'tf'").run(&format!("{train} --seed 3")).succeeded().err;
    assert!(log.contains("has no use for seed"), "{log}");
}

#[test]
fn the_threshold_moves_the_label_and_not_the_score() {
    let desk = Desk::new();
    let entities = |options: &str| {
        desk.run(&format!("annotate {EXAMPLE}{options}")).lines()[0]["entities"].clone()
    };
    let mut expected = entities("");
    let second = expected[1]["score"].as_f64().unwrap();
    for entity in expected.as_array_mut().unwrap() {
        entity["focus"] = (entity["score"].as_f64().unwrap() >= second).into();
    }
    assert_eq!(entities(&format!(" --focus-threshold {second}")), expected);
    desk.run("annotate --text x --focus-threshold 1.5").failed(2, "from 0 to 1");
    desk.run("annotate --text x --focus-threshold 0.5 --focus-model none")
        .failed(2, "needs a ranker");
}

#[test]
fn reasons_and_roles_come_on_request() {
    let desk = Desk::new();
    let plain = desk.run(&format!("annotate {EXAMPLE}")).succeeded().out;
    assert!(!plain.contains("focus_reason") && !plain.contains("discourse"));
    let explained = desk.run_with("focus rank - --explain --discourse", &plain).succeeded().out;
    assert_eq!(desk.run_with("convert -", &explained).out, explained);
    let document: Value = serde_json::from_str(explained.lines().next().unwrap()).unwrap();
    let roles = column(&document, "discourse", "label");
    assert_eq!((roles.len(), roles[1]), (5, "method"), "{roles:?}");
    let entities = document["entities"].as_array().unwrap();
    let reason =
        |name| &entities.iter().find(|entity| entity["name"] == name).unwrap()["focus_reason"];
    assert_eq!(reason("Cisplatin")["sections"], json!({"title": 1, "abstract": 3}));
    let sentence = reason("Isoflurane")["sentence"].as_str().unwrap();
    assert!(sentence.starts_with("Rats received") && sentence.ends_with("amifostine."));
    for options in ["--to csv", "--to tsv --model none", "--explain --to view"] {
        assert!(
            desk.run(&format!("annotate {EXAMPLE} {options}")).out.matches(sentence).count()
                > usize::from(options.contains("view"))
        );
    }
}

#[test]
fn a_lone_entity_named_in_passing_is_background() {
    let (title, body) = (
        "Waiting times in rural clinics fall with online booking.",
        "We compared waiting times in twelve rural clinics before and after online booking began. \
         Visits were timed from arrival to consultation over two years. {} \
         The median wait fell from 41 to 26 minutes, and fewer appointments were missed. \
         Online booking is a cheap way to shorten waits in rural practice.",
    );
    let asides = [
        "One clinic closed for a week during an outbreak of measles.",
        "Staff who only dispensed aspirin were not counted.",
        "The clinics also send samples away to be tested for Staphylococcus aureus.",
    ];
    for text in asides.map(|aside| body.replace("{}", aside)) {
        let inputs =
            [json!({"title": title, "abstract": text}), json!({"text": format!("{title} {text}")})];
        for (input, options) in
            inputs.iter().flat_map(|input| ["", " --model none"].map(|options| (input, options)))
        {
            let document = &Desk::new()
                .run_with(&format!("annotate -{options}"), &input.to_string())
                .lines()[0];
            let labels: Vec<_> = document["entities"]
                .as_array()
                .unwrap()
                .iter()
                .map(|entity| &entity["focus"])
                .collect();
            assert_eq!(labels, [false], "{options}: {document}");
        }
    }
}

#[test]
fn the_pathogens_ranker_reads_the_recogniser_with_or_without_it() {
    let desk = Desk::new();
    let ranked = desk.run(&format!("annotate {EXAMPLE} --focus-model pathogens")).succeeded().out;
    assert_eq!(desk.run_with("focus rank - --focus-model pathogens", &ranked).out, ranked);
    assert_ne!(desk.run_with("focus rank -", &ranked).out, ranked);
}

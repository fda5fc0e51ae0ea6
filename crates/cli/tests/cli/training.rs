use crate::{Desk, column};

const TRAIN: &str = "train --train @fixtures/knee.jsonl --dev @fixtures/knee.jsonl \
    --recipe @fixtures/knee.toml --encoder @fixtures/tiny-bert";

#[test]
fn a_tiny_model_learns_the_malformed_knee() {
    let desk = Desk::new();
    let log = desk.run(&format!("{TRAIN} --out knee")).succeeded().err;
    assert!(log.contains("dev f1 100.00"), "{log}");
    let document =
        &desk.run("annotate @fixtures/knee.jsonl --model knee --lexicon none").lines()[0];
    let expected = ["malformed knee", "knee", "knee inflammation", "knee cramps"];
    assert_eq!(column(document, "mentions", "text"), expected);
    assert_eq!(
        column(document, "mentions", "type"),
        ["Disorder", "Anatomy", "Disorder", "Disorder"]
    );
    desk.run(&format!("{TRAIN} --out knee --resume")).failed(1, "nothing to resume");
}

#[test]
fn the_seed_decides_the_model_and_the_threads_do_not() {
    let desk = Desk::new();
    let weights = |options| {
        desk.run(&format!("{TRAIN} --out model --epochs 2 {options}")).succeeded();
        std::fs::read(desk.path().join("model/weights.safetensors")).unwrap()
    };
    let first = weights("--threads 1");
    assert!(first == weights("--threads 3"));
    assert!(first != weights("--seed 2"));
}

#[test]
fn bad_settings_are_refused_before_any_work() {
    let desk = Desk::new();
    desk.run(&format!("{TRAIN} --out m --types Gene")).failed(1, "no mention of type \"Gene\"");
    desk.run(&format!("{TRAIN} --out m --epochs 0")).failed(1, "epochs is 0");
    desk.write("typo.toml", "epoch = 3");
    let typo = TRAIN.replace("@fixtures/knee.toml", "typo.toml");
    desk.run(&format!("{typo} --out m")).failed(1, "unknown field `epoch`");
    assert!(!desk.path().join("m").exists());
}

#[test]
fn a_ranker_learns_from_corrected_output() {
    let desk = Desk::new();
    let ranked = desk.run("annotate @examples/abstracts.xml --model none").succeeded().out;
    let contrary =
        ranked.replace(":true", ":was").replace(":false", ":true").replace(":was", ":false");
    desk.write("gold.jsonl", contrary);
    desk.run("focus train --train gold.jsonl --dev gold.jsonl --out ranker --epochs 60")
        .succeeded();
    desk.run("focus rank gold.jsonl --focus-model ranker -o found.jsonl").succeeded();
    let scores = &desk.run("eval gold.jsonl found.jsonl --json").lines()[0];
    assert_eq!([&scores["focus"], &scores["background"]], [100.0, 100.0]);
}

use std::process::{Command, Stdio};

use serde_json::json;

use crate::{Desk, ROOT, column};

const TRAIN: &str = "train --train @fixtures/knee.jsonl --dev @fixtures/knee.jsonl \
    --recipe @fixtures/knee.toml --encoder @fixtures/tiny-bert";

#[test]
fn a_tiny_model_learns_the_malformed_knee() {
    let desk = Desk::new();
    let log = desk.run(&format!("{TRAIN} --out knee")).succeeded().err;
    assert!(log.contains("dev f1 100.00"), "{log}");
    assert!(log.contains("warning: 3 of 3 dev documents"), "{log}");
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

/// Trains into the folder `killed` until `is_due`.
fn kill_training(desk: &Desk, is_due: impl Fn() -> bool) {
    let line = format!("{TRAIN} --out killed");
    let mut child = Command::new(env!("CARGO_BIN_EXE_focalis"))
        .args(line.split_whitespace().map(|word| word.replace('@', &format!("{ROOT}/"))))
        .current_dir(desk.path())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !is_due() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_run_resumes_to_the_same_model() {
    let desk = Desk::new();
    desk.run(&format!("{TRAIN} --out whole")).succeeded();
    kill_training(&desk, || desk.path().join("killed/model.toml").exists());
    desk.write("killed/.focalis-abandoned", "");
    desk.run(&format!("{TRAIN} --out killed --resume")).succeeded();
    assert_eq!(desk.read("killed/model.toml"), desk.read("whole/model.toml"));
    assert_eq!(desk.path().join("killed").read_dir().unwrap().count(), 4);
}

#[test]
fn a_resumed_runs_page_keeps_the_earlier_epochs() {
    let desk = Desk::new();
    let count = |epoch: usize| {
        let page = std::fs::read_to_string(desk.path().join("killed/training.html"));
        page.unwrap_or_default().matches(&format!("{{\"epoch\":{epoch},")).count()
    };
    kill_training(&desk, || count(2) > 0);
    desk.run(&format!("{TRAIN} --out killed --resume")).succeeded();
    assert_eq!([1, 2, 30].map(count), [1; 3]);
}

#[test]
fn a_folder_of_brat_files_needs_no_dev_data() {
    let desk = Desk::new();
    let train = "train --train corpus --encoder @fixtures/tiny-bert --epochs 1 --out model";
    for number in 0..30 {
        desk.write(&format!("corpus/{number}.txt"), format!("pain {number}"));
        desk.write(&format!("corpus/{number}.ann"), "T1\tSign 0 4\tpain\n");
        if number == 0 {
            desk.run(train).failed(1, "pass --dev");
        }
    }
    let log = desk.run(train).succeeded().err;
    assert!(log.contains("holding out 3 of 30") && log.contains("on 27 sentences"), "{log}");
    assert_eq!(desk.run("convert corpus --ids model/dev-ids.txt").lines().len(), 3);
}

#[test]
fn a_model_carries_on_with_a_new_type() {
    let desk = Desk::new();
    desk.run(&format!("{TRAIN} --out knee")).succeeded();
    let mentions =
        json!([{"type": "Disorder", "spans": [[0, 4]]}, {"type": "Cause", "spans": [[5, 8]]}]);
    desk.write("new.jsonl", json!({"text": "pain car", "mentions": mentions}).to_string());
    let types_found = |settings: &str, input: &str| {
        desk.write("recipe.toml", settings);
        let train =
            "train --train new.jsonl --dev new.jsonl --start-from knee --recipe recipe.toml";
        assert!(desk.run(&format!("{train} --out new")).succeeded().err.contains("Anatomy"));
        let document =
            &desk.run(&format!("annotate {input} --model new --lexicon none")).lines()[0];
        column(document, "mentions", "type").join(" ")
    };
    let untouched = "epochs = 1\nencoder_rate = 0\ndecoder_rate = 0";
    assert!(types_found(untouched, "@fixtures/knee.jsonl").starts_with("Disorder"));
    assert_eq!(types_found("decoder_rate = 1e-2", "new.jsonl"), "Disorder Cause");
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

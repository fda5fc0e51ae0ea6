//! Training on corpora that differ in their types or their guidelines.

use serde_json::{Value, json};

use crate::{Desk, Outcome, ROOT, column};

const TEXT: &str = "malformed knee with severe cramps";
const TINY: &str = "--encoder @fixtures/tiny-bert --recipe recipe.toml --out model";

fn desk(corpora: &[(&str, &[(&str, &str)])]) -> Desk {
    let desk = Desk::new();
    for (name, mentions) in corpora {
        let mention = |&(kind, words): &(&str, &str)| {
            let start = TEXT.find(words).unwrap();
            json!({"type": kind, "spans": [[start, start + words.len()]]})
        };
        let mentions: Vec<Value> = mentions.iter().map(mention).collect();
        desk.write(name, json!({"text": TEXT, "mentions": mentions}).to_string());
    }
    desk
}

fn train(desk: &Desk, settings: &str, options: &str) -> Outcome {
    let base = std::fs::read_to_string(format!("{ROOT}/fixtures/knee.toml")).unwrap();
    desk.write("recipe.toml", base + settings).run(&format!("train {TINY}{options}"))
}

fn found(desk: &Desk, options: &str) -> Vec<String> {
    let document = &desk.run(&format!("annotate a --lexicon none {options}")).lines()[0];
    let pairs =
        column(document, "mentions", "type").into_iter().zip(column(document, "mentions", "text"));
    pairs.map(|(kind, text)| format!("{kind} {text}")).collect()
}

#[test]
fn a_corpus_does_not_teach_the_absence_of_a_type_that_it_lacks() {
    let desk = desk(&[("a", &[("Sign", "severe cramps")]), ("b", &[("Part", "malformed knee")])]);
    let tables =
        "[[corpora]]\ntrain = 'a'\ndev = 'a'\nshare = 6\n[[corpora]]\ntrain = 'b'\ndev = 'b'\n";
    let log = train(&desk, tables, "").succeeded().err;
    assert!(log.contains("a: it does not teach where there is no Part"), "{log}");
    assert_eq!(found(&desk, "--model model"), ["Part malformed knee", "Sign severe cramps"]);

    let claimed = tables.replace("share = 6", "share = 6\nmarks = ['Part', 'Sign']");
    train(&desk, &claimed, "").succeeded();
    assert_eq!(found(&desk, "--model model"), ["Sign severe cramps"]);

    let inputs = " --train a b --dev a b";
    assert!(train(&desk, "", inputs).succeeded().err.contains("pass --separate-corpora"));
    train(&desk, "", &format!("{inputs} --separate-corpora")).succeeded();
    assert_eq!(found(&desk, "--model model"), ["Part malformed knee", "Sign severe cramps"]);
}

#[test]
fn each_guideline_keeps_its_own_conventions() {
    let desk = desk(&[
        ("a", &[("Sign", "severe cramps")]),
        ("b", &[("Degree", "severe"), ("Symptom", "cramps")]),
        ("c", &[("Sign", "knee")]),
    ]);
    let tables = "[[corpora]]\ntrain = 'b'\ndev = 'b'\nguideline = 'narrow'\nrename = {Symptom = 'Sign'}\n\
        [[corpora]]\ntrain = 'c'\nguideline = 'helper'\n";
    train(&desk, tables, " --train a --dev a").succeeded();
    let narrow = ["Degree severe", "Sign cramps"];
    assert_eq!(found(&desk, "--model model"), ["Sign severe cramps"]);
    assert_eq!(found(&desk, "--model model --guideline narrow"), narrow);
    desk.run("annotate a --model model --guideline helper")
        .failed(2, "only [\"default\", \"narrow\"]");
    desk.run("annotate a --model model --types Degree").failed(2, "finds \"Degree\"");

    let untouched = "epochs = 1\nencoder_rate = 0\ndecoder_rate = 0\n";
    let again = "train --train a --dev a --start-from model --recipe again.toml --out again";
    desk.write("again.toml", untouched).run(again).succeeded();
    assert_eq!(found(&desk, "--model again"), ["Sign severe cramps"]);
    desk.write("again.toml", format!("{untouched}{tables}")).run(again).succeeded();
    assert_eq!(found(&desk, "--model again --guideline narrow"), narrow);
}

#[test]
fn a_text_that_one_corpus_holds_out_trains_no_other() {
    let desk = Desk::new();
    for (name, kind, numbers) in [("a", "Sign", 0..30), ("b", "Part", 7..37)] {
        let line = |n| json!({"text": format!("pain {n}"), "mentions": [{"type": kind, "spans": [[0, 4]]}]});
        desk.write(
            &format!("private/{name}"),
            numbers.map(|n| format!("{}\n", line(n))).collect::<String>(),
        );
    }
    let log = train(&desk, "", " --epochs 1 --train private/a private/b --separate-corpora")
        .succeeded()
        .err;
    assert!(log.contains("which another corpus holds out") && !log.contains("warning"), "{log}");
    assert!(!desk.read("model/model.toml").contains("private"));
}

#[test]
fn corpora_that_cannot_be_learned_are_refused() {
    let desk = desk(&[("a", &[("Sign", "cramps")]), ("b", &[("Part", "knee")])]);
    let (a, b) = ("[[corpora]]\ntrain = 'a'\ndev = 'a'\n", "[[corpora]]\ntrain = 'b'\n");
    for (settings, message) in [
        (format!("{a}{b}share = 0.001"), "b has too little text"),
        (format!("{a}marks = ['Gene']"), "no mention of type \"Gene\""),
        (format!("{a}{b}marks = []"), "no corpus of its guideline marks"),
        (format!("{a}guideline = 'other'\n{b}"), "default guideline needs a corpus with dev"),
        (format!("{a}share = 0"), "corpora.share"),
        (format!("decoder = 'bio'\n{a}{b}"), "only the pointer"),
    ] {
        train(&desk, &settings, "").failed(1, message);
    }
    train(&desk, "", "").failed(2, "--train is needed");
    train(&desk, "", " --train a b --dev a --separate-corpora").failed(2, "one --dev for each");
}

//! Building lexicons, linking with them, and asking for concepts.

use serde_json::json;

use crate::{Desk, column};

const PAPERS: &str = r#"{"id": "about", "text": "Lunella rubra K9 in sheep.\nL. rubra spreads, and L. rubra kills."}
{"id": "other", "text": "Moon fever in sheep."}
{"id": "9", "deleted": true}
"#;

#[test]
fn a_rolled_up_lexicon_picks_the_papers_on_its_concepts() {
    let desk = Desk::new();
    desk.write("list", "Lunella rubra\nNo such germ\n").write("papers.jsonl", PAPERS);
    let build = "lexicon build @fixtures/terminologies/taxdump --roll-up list -o germs";
    let log = desk.run(build).succeeded().err;
    assert!(
        log.contains("warning: list: 1 of 2") && log.contains("wrote 1 concepts with 3"),
        "{log}"
    );

    let find = "annotate papers.jsonl --model none --lexicon default --lexicon germs";
    desk.run(&format!("{find} -o found.jsonl")).succeeded();
    let pick = "convert found.jsonl --lexicon default --lexicon germs";
    desk.run(pick).failed(2, "--concept");
    for choice in ["NCBITaxon:10", "moon-germ", "list --focus-only"] {
        let outcome = desk.run(&format!("{find} --concept {choice}"));
        assert!(
            outcome.err.contains("read 3, written 1, deleted 1, skipped 0, without the concepts 1"),
            "{}",
            outcome.err
        );
        let documents = outcome.lines();
        assert_eq!(desk.run(&format!("{pick} --concept {choice}")).lines(), documents);
        assert_eq!(column(&documents[0], "mentions", "concept"), ["NCBITaxon:12"; 3]);
        assert_eq!(documents[0]["entities"][0]["mentions"], json!([0, 1, 2]));
    }
    desk.run(&format!("{find} --concept lost.txt")).failed(1, "lost.txt: it is no file");
    desk.run(&format!("{find} --focus-only --focus-model none")).failed(2, "needs a --focus-model");
    desk.run("lexicon build germs -o again").failed(1, "germs: it is a compiled lexicon");
}

#[test]
fn focus_only_drops_the_background_and_changes_no_score() {
    let desk = Desk::new();
    let all = desk.run("annotate @examples/abstracts.xml").lines().remove(0);
    let kept = desk.run("annotate @examples/abstracts.xml --focus-only").lines().remove(0);
    let scores = |document: &serde_json::Value, only_focus: bool| -> Vec<_> {
        let entities = document["entities"].as_array().unwrap().iter();
        entities.filter(|e| !only_focus || e["focus"] == true).map(|e| e["score"].clone()).collect()
    };
    assert_eq!(scores(&kept, false), scores(&all, true));
    assert!(scores(&kept, false).len() < scores(&all, false).len());
}

#[test]
fn link_replaces_concepts_and_adds_no_mention() {
    let desk = Desk::new();
    let mentions = json!([
        {"type": "ADR", "spans": [[0, 13]], "concept": "X:1"},
        {"type": "ADR", "spans": [[15, 17]], "concepts": ["X:1", "X:2"]},
        {"type": "Toxin", "spans": [[25, 34]], "concept": "X:3"},
    ]);
    let text = "Renal failure (RF) after cisplatin in mice";
    desk.write("in.jsonl", json!({"text": text, "mentions": mentions}).to_string());
    let outcome = desk.run("link in.jsonl");
    assert!(outcome.err.contains("no lexicon has concepts for the types [\"Toxin\"]"));
    let document = &outcome.lines()[0];
    assert_eq!(column(document, "mentions", "concept"), ["MESH:D051437", "MESH:D051437", ""]);
    assert_eq!(column(document, "mentions", "long_form"), ["", "Renal failure", ""]);

    desk.write("block", "MESH:D051437");
    let document = &desk.run("link in.jsonl --link-type Toxin=Chemical --block block").lines()[0];
    assert_eq!(column(document, "mentions", "concept"), ["", "", "MESH:D002945"]);
    desk.run("link in.jsonl --link-type Toxin=Poison").failed(2, "no lexicon has the type");
}

#[test]
fn the_built_in_lexicon_says_how_a_name_matched() {
    let desk = Desk::new();
    for (name, expected) in [
        ("BRCA1", "NCBIGene:672\tBRCA1\tGene\texact\n"),
        ("CISPLATIN", "MESH:D002945\tCisplatin\tChemical\tfolded\n"),
        ("coli-Escherichia", "NCBITaxon:562\tEscherichia coli\tOrganism\tword order\n"),
        ("agranulocitosis", "MESH:D000380\tAgranulocytosis\tDisease\tapproximate 0.80\n"),
        ("was", ""),
    ] {
        assert_eq!(desk.run(&format!("lexicon lookup {name}")).succeeded().out, expected);
    }
    let old = desk.run("lexicon lookup gemcitabine --lexicon default --lexicon corpora").out;
    assert!(old.starts_with("MESH:C056507\t") && old.contains("\nMESH:D000093542\t"), "{old}");
    let text = "All of it was lead by the impact of cancer in E. coli";
    let words = ["annotate", "--model", "none", "--concept", "MESH:D001419", "--text", text];
    let document = &desk.run_words(words.map(String::from), "").lines()[0];
    assert_eq!(column(document, "mentions", "text"), ["E. coli"]);
    let words = ["annotate", "--model", "none", "--text", text];
    let document = &desk.run_words(words.map(String::from), "").lines()[0];
    assert_eq!(column(document, "mentions", "text"), ["cancer", "E. coli"]);
}

use serde_json::{Value, json};

use crate::{Desk, column};

fn entity<'a>(document: &'a Value, concept: &str) -> &'a Value {
    let mut entities = document["entities"].as_array().unwrap().iter();
    entities.find(|entity| entity["concept"] == concept).unwrap_or_else(|| panic!("no {concept}"))
}

#[test]
fn the_example_gets_mentions_concepts_and_focus() {
    let outcome = Desk::new().run("annotate @examples/abstracts.xml");
    assert_eq!(outcome.err, "read 2, written 2, deleted 0, skipped 0\n");
    let documents = outcome.lines();
    let (cisplatin, ovarian_cancer) = ("MESH:D002945", "MESH:D010051");
    assert_eq!(entity(&documents[0], cisplatin)["focus"], true);
    assert_eq!(entity(&documents[0], ovarian_cancer)["focus"], false);
    assert_eq!(entity(&documents[1], "NCBITaxon:210")["focus"], true);
    assert_eq!(entity(&documents[1], "MESH:D001249")["focus"], false);
    for document in &documents {
        let text: Vec<char> = document["text"].as_str().unwrap().chars().collect();
        for mention in document["mentions"].as_array().unwrap() {
            let spans: Vec<[usize; 2]> = serde_json::from_value(mention["spans"].clone()).unwrap();
            let fragments: Vec<String> =
                spans.iter().map(|&[a, b]| text[a..b].iter().collect()).collect();
            assert_eq!(mention["text"], fragments.join(" "));
        }
    }
}

/// `recipes/held_out.py` keeps each of these pairs out of training, but for breast and ovarian.
#[test]
fn coordinations_come_apart() {
    for (text, expected) in [
        (
            "Patients developed renal and hepatic failure after cisplatin.",
            &["Patients", "renal failure", "hepatic failure", "cisplatin"][..],
        ),
        (
            "Carriers are at risk of breast and ovarian cancer.",
            &["breast cancer", "ovarian cancer"],
        ),
        (
            "Aspirin causes gastric or duodenal ulcers.",
            &["Aspirin", "gastric ulcers", "duodenal ulcers"],
        ),
        ("We counted hip and wrist fractures.", &["hip fractures", "wrist fractures"]),
    ] {
        let words = ["annotate", "--text", text].map(String::from);
        let document = &Desk::new().run_words(words, "").lines()[0];
        assert_eq!(column(document, "mentions", "text"), expected);
        assert!(column(document, "mentions", "concept").iter().all(|id| !id.is_empty()));
    }
}

#[test]
fn a_result_depends_on_neither_threads_nor_company() {
    let desk = Desk::new();
    let text = |number: usize| {
        format!("Gout in {number} mice on aspirin{}.", ", or on rats".repeat(number % 4))
    };
    let line = |number| json!({"id": number, "text": text(number)});
    desk.write(
        "many.jsonl",
        (0..500).map(|number| format!("{}\n", line(number))).collect::<String>(),
    );
    let outputs = ["", " --precision f32"].map(|precision| {
        let one = desk.run(&format!("annotate many.jsonl --threads 1{precision}")).succeeded().out;
        assert!(one == desk.run(&format!("annotate many.jsonl --threads 3{precision}")).out);
        let alone = desk.run_with(&format!("annotate -{precision}"), &line(77).to_string()).out;
        assert_eq!(one.lines().nth(77), Some(alone.trim_end()));
        one
    });
    assert!(outputs[0] != outputs[1], "int8 is the default, and its scores differ a little");
}

#[test]
fn a_device_that_the_build_lacks_is_explained() {
    let desk = Desk::new();
    let train = "train --train @fixtures/knee.jsonl --dev @fixtures/knee.jsonl -o m";
    for (device, is_built) in [("cuda", cfg!(feature = "cuda")), ("metal", cfg!(feature = "metal"))]
    {
        for verb in ["annotate --text x", train].into_iter().filter(|_| !is_built) {
            desk.run(&format!("{verb} --device {device}"))
                .failed(1, &format!("--features {device}`"));
        }
    }
    desk.run("annotate --text x --device cuda --precision int8").failed(1, "int8 is for the CPU");
    desk.run("annotate --text x --device tpu").failed(2, "use cpu, cuda or metal");
    desk.run("annotate --text x --precision f16").failed(2, "use int8 or f32");
}

#[test]
fn annotations_are_replaced_and_all_else_is_kept() {
    let input = json!({"id": 7, "text": "𝛂 rats", "batch": "b", "indexing": [{"name": "Mice"}],
        "mentions": [{"type": "Old", "spans": [[0, 1]]}], "entities": [{"name": "old"}]});
    let expected = json!({"id": "7", "text": "𝛂 rats",
        "mentions": [{"type": "Organism", "spans": [[2, 6]], "text": "rats", "concept": "NCBITaxon:10116"}],
        "entities": [{"concept": "NCBITaxon:10116", "name": "Rats", "type": "Organism", "mentions": [0]}],
        "indexing": [{"name": "Mice"}], "meta": {"batch": "b"}});
    let outcome =
        Desk::new().run_with("annotate - --model none --focus-model none", &input.to_string());
    assert_eq!(outcome.lines(), [expected]);
}

#[test]
fn lexicons_replace_combine_and_compile() {
    let desk = Desk::new();
    desk.write("note.txt", "Cisplatin and zorbamab in mice.");
    desk.write("mine.csv", "id,name,type\nMY:1,cisplatin,Chemical\nMY:2,zorbamab,Chemical\n");
    desk.run("lexicon build mine.csv -o mine.lexicon").succeeded();
    for (options, expected) in [
        ("--model none", &["MESH:D002945", "NCBITaxon:10090"][..]),
        ("--lexicon mine.csv", &["MY:1", "MY:2", ""]),
        ("--lexicon default --lexicon mine.lexicon", &["MY:1", "MY:2", "NCBITaxon:10090"]),
        ("--model none --lexicon none", &[]),
    ] {
        let document = &desk.run(&format!("annotate note.txt {options}")).lines()[0];
        assert_eq!(column(document, "mentions", "concept"), expected, "{options}");
    }
    let found = desk.run("lexicon lookup CISPLATIN --lexicon default --lexicon mine.csv").out;
    assert_eq!(
        found,
        "MY:1\tcisplatin\tChemical\tfolded\nMESH:D002945\tCisplatin\tChemical\tfolded\n"
    );
    desk.run("lexicon build mine.csv -o ./mine.csv").failed(2, "would replace an input");
}

#[test]
fn types_filter_without_changing_scores() {
    let desk = Desk::new();
    let all = &desk.run("annotate @examples/abstracts.xml").lines()[0];
    let some = &desk.run("annotate @examples/abstracts.xml --types Organism").lines()[0];
    assert_eq!(column(some, "mentions", "text"), ["rats", "Rats", "rats", "rats"]);
    assert_eq!(some["entities"][0]["mentions"], json!([0, 1, 2, 3]));
    assert_eq!(some["entities"][0]["score"], entity(all, "NCBITaxon:10116")["score"]);
    desk.run("annotate --text x --types Planet").failed(2, "finds \"Planet\"");
}

#[test]
fn ranking_apart_gives_what_annotate_gives() {
    let desk = Desk::new();
    let mut ranked = desk.run("annotate @examples/abstracts.xml").lines().remove(0);
    let mut bare = ranked.clone();
    bare["entities"] = json!([]);
    bare["indexing"] = json!([{"concept": "MESH:D007530", "major": true}]);
    ranked["indexing"] = bare["indexing"].clone();
    assert_eq!(desk.run_with("focus rank -", &bare.to_string()).lines(), [ranked]);
}

#[test]
fn the_view_shows_gaps_and_puts_focus_first() {
    let view = Desk::new().run("annotate @examples/abstracts.xml --to view").succeeded().out;
    let places =
        ["renal … failure", "\nFocus\n", "  Cisplatin ", "\nBackground\n", "  Ovarian Neoplasms "];
    assert!(places.map(|part| view.find(part).expect(part)).is_sorted(), "{view}");
}

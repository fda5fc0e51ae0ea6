use serde_json::{Value, json};

use crate::Desk;

const TEXT: &str = "Neoplasms and aspirin in mice with BRCA1 and Helicobacter pylori.";

fn record(id: usize, indexing: Value) -> String {
    format!("{}\n", json!({"id": id, "text": TEXT, "indexing": indexing}))
}

/// Each document's entities, as `+name` for focus and `-name` for background.
fn labels(desk: &Desk, options: &str) -> Vec<String> {
    let documents = desk.run(&format!("focus dataset -o - {options}")).lines();
    let label = |entity: &Value| {
        let sign =
            entity["focus"].as_bool().map_or('?', |is_focus| if is_focus { '+' } else { '-' });
        format!("{sign}{}", entity["name"].as_str().unwrap())
    };
    let of_document = |document: &Value| {
        document["entities"].as_array().unwrap().iter().map(label).collect::<Vec<_>>().join(" ")
    };
    documents.iter().map(of_document).collect()
}

#[test]
fn headings_count_by_id_by_name_and_from_below() {
    let desk = Desk::new();
    let by_id = json!([{"concept": "MESH:D001943", "major": true}, {"concept": "MESH:D016480", "major": false}]);
    let by_name = json!([{"name": "Aspirin"}, {"name": "Bacteria"}, {"name": "Adult"}]);
    desk.write("in.jsonl", record(1, by_id) + &record(2, by_name) + &record(3, json!([])));
    assert_eq!(
        labels(&desk, "in.jsonl"),
        [
            "+Neoplasms -Aspirin -Mice +Helicobacter pylori",
            "-Neoplasms +Aspirin -Mice -Helicobacter pylori"
        ]
    );
    assert_eq!(
        labels(&desk, "in.jsonl --major-only"),
        ["+Neoplasms -Aspirin -Mice -Helicobacter pylori"]
    );
    let log = desk.run("focus dataset in.jsonl -o out.jsonl").succeeded().err;
    assert!(
        log.contains("1 documents that have no indexing") && log.contains("\"BRCA1\""),
        "{log}"
    );

    desk.write(
        "mine.tsv",
        "id\tname\nMY:1\tneoplasms\nNCBITaxon:210\tHelicobacter pylori\nMY:2\twith BRCA1\n",
    );
    assert_eq!(
        labels(&desk, "in.jsonl --lexicon mine.tsv"),
        ["+neoplasms +Helicobacter pylori", "-neoplasms -Helicobacter pylori"]
    );
}

#[test]
fn a_heading_by_name_is_not_matched_loosely() {
    let (desk, text) =
        (Desk::new(), "Turkeys, Saccharomyces cerevisiae, asthma, aspirin and zorb.");
    let indexing = json!([{"name": "Turkey"}, {"name": "Yeasts"}, {"concept": "D001249"}, {"name": "*aspirin/toxicity"}, {"name": "Zorb"}]);
    desk.write("in.jsonl", json!({"text": text, "indexing": indexing}).to_string());
    assert_eq!(labels(&desk, "in.jsonl"), ["-Turkeys -Saccharomyces cerevisiae +Asthma +Aspirin"]);
    desk.write("bare.txt", "turkeys\nasthma\nzorb\n");
    assert_eq!(labels(&desk, "in.jsonl --lexicon bare.txt"), ["-Turkeys +asthma +zorb"]);
}

#[test]
fn a_later_record_replaces_or_deletes_an_earlier_one() {
    let (desk, of) = (Desk::new(), |id, name| record(id, json!([{"name": name}])));
    let deletion = "{\"id\": \"2\", \"deleted\": true}\n".to_owned();
    desk.write("in.jsonl", [of(1, "Mice"), of(2, "Mice"), deletion, of(1, "Aspirin")].concat());
    assert_eq!(labels(&desk, "in.jsonl --types Chemical"), ["+Aspirin"]);
}

#[test]
fn headings_join_by_pmid_and_a_machines_can_be_left_out() {
    let desk = Desk::new();
    desk.write("in.jsonl", record(1, json!([])) + &record(2, json!([])));
    desk.run("focus dataset in.jsonl -o out.jsonl").failed(1, "no document has \"indexing\"");
    desk.write("mesh.jsonl", r#"{"pmid": 1, "mesh": [{"name": "Aspirin", "ui": null}]}"#);
    desk.write(
        "pubmed.xml",
        "<PubmedArticleSet><PubmedArticle><MedlineCitation IndexingMethod='Automated'><PMID>2</PMID>\
         <Article><ArticleTitle>T</ArticleTitle></Article><MeshHeadingList><MeshHeading>\
         <DescriptorName UI='D001943'>Breast Neoplasms</DescriptorName></MeshHeading></MeshHeadingList>\
         </MedlineCitation></PubmedArticle></PubmedArticleSet>",
    );
    let options = "in.jsonl --indexing mesh.jsonl --indexing pubmed.xml --types Disease,Chemical";
    assert_eq!(labels(&desk, options), ["-Neoplasms +Aspirin", "+Neoplasms -Aspirin"]);
    assert_eq!(labels(&desk, &format!("{options} --skip-automated")), ["-Neoplasms +Aspirin"]);
    desk.run("focus dataset in.jsonl --indexing mesh.jsonl --major-only -o out.jsonl")
        .failed(1, "marks its major topics");
    desk.write("mesh.jsonl", r#"{"pmid": 9, "mesh": ["Aspirin"]}"#);
    desk.run("focus dataset in.jsonl --indexing mesh.jsonl -o out.jsonl")
        .failed(1, "mesh.jsonl: it has no indexing for any");
    assert!(!desk.path().join("out.jsonl").exists());
}

#[test]
fn a_curators_table_overrules_the_headings() {
    let desk = Desk::new();
    desk.write("in.jsonl", record(1, json!([{"name": "Aspirin"}])) + &record(2, json!([])));
    desk.write("fixed.csv", "Checked, twice\nid;note;concept;name;focus\r\n1;\"two\nlines\";MESH:D001241;;FALSE\r\n2;;;neoplasms;yes\r\n2;;MESH:D001241;;\r\n");
    let options = "in.jsonl --labels fixed.csv --types Disease,Chemical";
    assert_eq!(labels(&desk, options), ["-Neoplasms -Aspirin", "+Neoplasms ?Aspirin"]);
    for (table, message) in [
        ("id,concept,focus\n1,MESH:D001241,maybe", "fixed.csv, line 2: focus is \"maybe\""),
        ("id,concept,focus\n1,MESH:D001241", "line 2: the row has 2 cells"),
        ("id,concept\n1,X", "fixed.csv: no row has a label; an entity table has the columns"),
        ("id,concept,focus\n7,X:1,true", "line 2: no input has a document \"7\""),
    ] {
        desk.write("fixed.csv", table)
            .run(&format!("focus dataset -o out.jsonl {options}"))
            .failed(1, message);
    }

    desk.run("annotate in.jsonl -o found.jsonl").succeeded();
    desk.run("convert found.jsonl -o table.csv").succeeded();
    let in_focus = desk.read("found.jsonl").matches("\"focus\":true").count();
    assert_eq!(
        labels(&desk, "found.jsonl --labels table.csv").concat().matches('+').count(),
        in_focus
    );
}

#[test]
fn the_seed_splits_by_document_and_the_tables_count() {
    let desk = Desk::new();
    desk.write(
        "in.jsonl",
        (0..15).map(|id| record(id, json!([{"name": "Aspirin"}]))).collect::<String>(),
    );
    let run = |seed| {
        let line = format!(
            "focus dataset in.jsonl -o train.jsonl --dev dev.jsonl --test test.jsonl --masked rows.jsonl --seed {seed}"
        );
        let tables = desk.run(&line).succeeded().out;
        (["train", "dev", "test"].map(|split| desk.read(&format!("{split}.jsonl"))), tables)
    };
    let (splits, tables) = run(1);
    assert_eq!(splits.each_ref().map(|split| split.lines().count()), [8, 2, 5]);
    assert!(splits != run(2).0 && splits == run(1).0);
    let tables = tables.split_whitespace().collect::<Vec<_>>().join(" ");
    for row in [
        "documents 8 2 5",
        "background entities 24 6 15",
        "focus entities a document 1.0000",
        "all 24 8",
        "title 0 0",
    ] {
        assert!(tables.contains(row), "{tables}");
    }
    let rows = desk.read("rows.jsonl");
    let second: Value = serde_json::from_str(rows.lines().nth(1).unwrap()).unwrap();
    assert_eq!((rows.lines().count(), &second["focus"]), (60, &json!(true)));
    assert_eq!(second["text"], TEXT.replace("aspirin", "@PATHOGEN$"));
    desk.run("focus dataset in.jsonl -o a.jsonl --test ./a.jsonl").failed(2, "two outputs");
    desk.write("mine.txt", "aspirin")
        .run("focus dataset in.jsonl -o a.jsonl --lexicon mine.txt --masked mine.txt")
        .failed(2, "would replace an input");
}

//! `convert` and `inspect`.

use serde_json::json;

use crate::{Desk, column};

const CORPUS: &str = "1|t|Gout hurts\n1\t0\t4\tgout\tSpecificDisease\tD006073\n\n\
    2|t|Flu\n2\t0\t9\tFlu\tDiseaseClass\n\n3|t|Antigout\n3\t4\t8\tgout\tDiseaseClass\n3\t0\t8\tAntigout\tDrug\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("corpus.txt", CORPUS);
    desk
}

#[test]
fn skipping_reports_counts_and_goes_on() {
    let desk = desk();
    desk.run("convert corpus.txt").failed(1, "error: corpus.txt, line 5: the offsets");
    let outcome = desk.write("cut.xml", "<article>").run("convert cut.xml corpus.txt --skip-bad");
    for part in [
        "skipped the rest of a file: cut.xml, line 1",
        "warning: corpus.txt, line 2: an annotation of \"1\" quotes \"gout\"",
        "skipped a record: corpus.txt, line 5",
        "read 4, written 2, deleted 0, skipped 2, warnings 1\n",
    ] {
        assert!(outcome.err.contains(part), "{}", outcome.err);
    }
    assert_eq!(outcome.lines().len(), 2);
}

#[test]
fn ids_pick_and_types_are_renamed() {
    let desk = desk();
    desk.write("test.id", "\u{feff}3.txt\r\n\r\n4\r\n");
    let outcome = desk.run("convert corpus.txt --skip-bad --ids test.id --map-type DiseaseClass=Disease --types Disease");
    assert!(outcome.err.contains("1 of the ids are in no input, such as \"4\""), "{}", outcome.err);
    let [document] = &outcome.lines()[..] else { panic!() };
    assert_eq!(column(document, "mentions", "type"), ["Disease"]);
    desk.run("convert corpus.txt --map-type Disease").failed(2, "A=B");
}

#[test]
fn the_ending_chooses_the_format() {
    let desk = desk();
    for (name, start) in [
        ("a.json", "[\n{\"id\""),
        ("a.bioc.json", "{\"source\""),
        ("a.xml", "<?xml"),
        ("a.pubtator", "1|t|"),
        ("a.conll", "# doc_id = 1"),
        ("a.tsv", "id\ttitle"),
    ] {
        desk.run(&format!("convert corpus.txt --skip-bad -o {name}")).succeeded();
        assert!(desk.read(name).starts_with(start), "{name}");
    }
    desk.run("convert a.xml -o b.jsonl.gz").succeeded();
    desk.run("convert b.jsonl.gz --to brat -o brat").succeeded();
    assert_eq!(
        desk.run("convert brat").lines()[0]["mentions"],
        desk.run("convert a.json").lines()[0]["mentions"]
    );
    assert!(desk.run("convert a.json --table concepts").out.starts_with("concept,name"));
    assert!(
        desk.run("convert a.json --to conll")
            .err
            .contains("mentions flattened into a longer one in this format: 1")
    );
    desk.run("convert a.tsv -o ./a.tsv").failed(2, "would replace an input");
    desk.run("convert a.json --to brat").failed(2, "name it with -o");
    desk.run("convert a.json --table mentions -o c.jsonl").failed(2, "--table goes with");
}

#[test]
fn inspect_counts_shapes_and_lists_doubts() {
    let desk = desk();
    let twice = json!({"type": "Drug", "spans": [[0, 2], [6, 10]]});
    desk.write(
        "more.jsonl",
        json!({"id": "1", "text": "No go. Yes", "mentions": [twice, twice]}).to_string(),
    );
    let report = &desk.run("inspect corpus.txt more.jsonl --skip-bad --json").lines()[0];
    assert_eq!(
        report["all"],
        json!({"mentions": 5, "flat": 1, "nested": 2, "discontinuous": 2, "linked": 1})
    );
    assert_eq!(
        [&report["documents"], &report["skipped"], &report["types"]["Drug"]["mentions"]],
        [3, 1, 3]
    );
    let mut causes = column(report, "doubts", "cause");
    causes.sort_unstable();
    causes.dedup();
    assert_eq!(causes.len(), 5, "{causes:?}");
    let text = desk.run("inspect corpus.txt --skip-bad").succeeded().out;
    assert!(text.ends_with(
        "doubtful: 2\n  corpus.txt, line 2: an annotation of \"1\" quotes \"gout\", but its offsets give \"Gout\"\n  \
         \"3\", DiseaseClass [[4,8]] \"gout\": it begins or ends inside a word\n"
    ), "{text}");
}

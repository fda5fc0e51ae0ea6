use std::io::Write;

use serde_json::json;

use crate::{Desk, ROOT};

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let example = std::fs::read(format!("{ROOT}/examples/abstracts.xml")).unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&example).unwrap();
    let desk = Desk::new();
    desk.write("empty.xml", "").write("cut.xml", &example[..300]);
    desk.write("cut.xml.gz", &gzip.finish().unwrap()[..300]).write("paper.pdf", "%PDF-1.7");
    desk.write("page.xml", "<html></html>").write("cut.jsonl", "{\"text\": \"\"}\n{\"text\": \"go");
    for (file, cause) in [
        ("missing.xml", ": no such file"),
        ("empty.xml", ": it is empty"),
        ("cut.xml", ", line 9: the file is cut off"),
        ("cut.xml.gz", ": the file is cut off"),
        ("cut.jsonl", ", line 2: the JSON ends early"),
        ("paper.pdf", ": unknown format: it is a PDF file"),
        ("page.xml", ": unknown format: it is markup with the root <html>"),
    ] {
        desk.run(&format!("annotate {file}")).failed(1, &format!("error: {file}{cause}"));
    }
}

#[test]
fn a_bad_stage_is_named() {
    let desk = Desk::new();
    desk.run("annotate --text x --model nowhere").failed(1, "nowhere: no such model folder");
    desk.run("annotate --text x --lexicon nowhere.tsv").failed(1, "nowhere.tsv: ");
    desk.run("annotate --text x --model @models/ranker/default")
        .failed(1, "a focus ranker, not a recogniser");
}

#[test]
fn a_wrong_call_exits_with_2() {
    let desk = Desk::new();
    desk.run("annotate").failed(2, "INPUT");
    desk.run("annotate file --text x").failed(2, "cannot be used with");
    desk.run("annotate --text x --to word").failed(2, "jsonl");
    desk.run("annotate --text x -o out.docx").failed(2, "out.docx");
}

#[test]
fn an_empty_document_comes_out_as_a_document() {
    let input =
        "{\"id\": \"a\", \"text\": \"\"}\n{\"text\": \" \"}\n{\"id\": 3, \"deleted\": true}";
    let outcome = Desk::new().run_with("annotate -", input);
    assert_eq!(outcome.err, "read 3, written 2, deleted 1, skipped 0\n");
    let empty = |id, text| json!({"id": id, "text": text, "mentions": [], "entities": []});
    let deletion = json!({"id": "3", "deleted": true});
    assert_eq!(outcome.lines(), [empty("a", ""), empty("stdin:2", " "), deletion]);
}

#[test]
fn a_failure_leaves_the_old_output() {
    let desk = Desk::new();
    desk.write("out.jsonl", "precious").write("in.jsonl", "{\"text\": \"fine\"}\n{oops}\n");
    desk.run("convert in.jsonl -o out.jsonl").failed(1, "in.jsonl, line 2");
    assert_eq!(desk.read("out.jsonl"), "precious");
    assert_eq!(desk.path().read_dir().unwrap().count(), 2);
}

#[test]
fn text_cannot_command_the_terminal() {
    let input = json!({"id": "\u{1b}[2J", "text": "a\u{1b}]0;title\u{7}b"}).to_string();
    let view = Desk::new().run_with("convert - --to view", &input).succeeded().out;
    assert!(view.contains("a\\u{1b}]0;title\\u{7}b") && !view.contains('\u{1b}'), "{view}");
}

#[test]
fn all_before_a_late_fault_comes_out_in_order() {
    let desk = Desk::new();
    let records: String =
        (0..9000).map(|id| format!("{{\"id\": {id}, \"text\": \"a\"}}\n")).collect();
    desk.write("late.jsonl", format!("{records}{{\"text\": 1}}\n{records}"));
    for threads in [1, 4] {
        let outcome = desk.run(&format!("convert late.jsonl --threads {threads}"));
        outcome.failed(1, "late.jsonl, line 9001");
        let ids = outcome
            .out
            .lines()
            .map(|line| line.split('"').nth(3).unwrap().parse::<usize>().unwrap());
        assert!(ids.eq(0..9000));
    }
}

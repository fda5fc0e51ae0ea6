//! Runs into a folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::Desk;

const FOCALIS: &str = env!("CARGO_BIN_EXE_focalis");
const QUICK: &str = "annotate in --model none";

impl Desk {
    fn with_corpus(files: usize, records: usize) -> Self {
        let desk = Self::new();
        for file in 0..files {
            let line = |n| format!("{{\"id\":\"{file}-{n}\",\"text\":\"Gout in {n} mice.\"}}\n");
            desk.write(
                &format!("in/{}/{file}.jsonl", file % 2),
                String::from_iter((0..records).map(line)),
            );
        }
        desk
    }

    /// Every file, the hidden ones too.
    fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path().join(folder);
        let files =
            walkdir::WalkDir::new(&root).into_iter().flatten().map(|entry| entry.into_path());
        let named = |path: PathBuf| {
            Some((path.strip_prefix(&root).ok()?.into(), std::fs::read(path).ok()?))
        };
        files.filter_map(named).collect()
    }

    fn outputs(&self, folder: &str) -> Vec<String> {
        let names = self.files(folder).into_keys().map(|name| name.display().to_string());
        names.filter(|name| !name.starts_with('.') && !name.contains("/.")).collect()
    }

    #[track_caller]
    fn says(&self, line: &str, expected: &str) {
        let said = self.run(line).succeeded().err;
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn each_input_gets_an_output_with_what_one_stream_would_have() {
    let desk = Desk::with_corpus(2, 3);
    desk.write("in/a.txt", "Gout.")
        .write("in/a.ann", "T1\tD 0 4\tGout\n")
        .write("in/empty.txt", "");
    desk.write("in/b.v2.txt", "Mice.")
        .write("in/b.v2.csv", "id,text\n7,Rats.\n")
        .write("in/x.md5", "0");
    desk.says(&format!("{QUICK} -o in/out/"), "x.md5: passed over");
    let names =
        ["0/0", "1/1", "a", "b.v2.csv", "b.v2.txt", "empty"].map(|name| format!("{name}.jsonl"));
    assert_eq!(desk.outputs("in/out"), names);
    desk.says(&format!("{QUICK} -o in/out"), "files: 6, up to date 6, stale 0, new 0");
    desk.write("in/a.txt", "Gout!");
    desk.says(&format!("{QUICK} -o in/out"), "up to date 5, stale 1");
    let apart = desk.run("convert in/out").lines();
    std::fs::remove_dir_all(desk.path().join("in/out")).unwrap();
    assert_eq!(apart, desk.run(QUICK).lines());
}

#[test]
fn only_what_changed_is_redone() {
    let desk = Desk::with_corpus(3, 2);
    desk.write("terms.txt", "gout\n");
    let line = format!("{QUICK} --lexicon terms.txt -o out/");
    desk.says(&line, "up to date 0, stale 0, new 3");
    desk.says(&format!("{line} --threads 1"), "up to date 3, stale 0, new 0\nread 0,");
    desk.write("in/1/1.jsonl", "{\"text\":\"Gout.\"}\n").write("out/0/2.jsonl", "cut");
    desk.says(&line, "up to date 1, stale 1, new 1\nread 3,");
    desk.write("terms.txt", "mice\n");
    desk.says(&line, "stale 3");
    desk.says(&format!("{line} --focus-threshold 0.9"), "stale 3");
    std::fs::remove_file(desk.path().join("in/0/0.jsonl")).unwrap();
    desk.says(&line, "left as they are: 1, such as out/0/0.jsonl");

    let receipt: Value = serde_json::from_str(&desk.read("out/.focalis/0/2.jsonl.json")).unwrap();
    assert_eq!(receipt["run"]["focalis"], env!("CARGO_PKG_VERSION"));
    assert_eq!(receipt["run"]["built_in"]["ranker"].as_str().unwrap().len(), 64);
    // That of `printf 'mice\n' | sha256sum`.
    assert_eq!(
        receipt["run"]["options"]["lexicon"][0]["sha256"],
        "193caab727f2a189ead9e844f1378ca48ad716b3a414f99fdacfe4e9c7dd4f2a"
    );
    assert_eq!(receipt["records"]["written"], 2);
}

#[test]
fn a_change_in_a_terminologys_other_file_is_noticed() {
    let desk = Desk::with_corpus(1, 1);
    desk.write("names.dmp", "10090\t|\tmice\t|\t\t|\tscientific name\t|\n");
    for (parent, expected) in [(1, "new 1"), (1, "up to date 1"), (2, "stale 1")] {
        desk.write("nodes.dmp", format!("10090\t|\t{parent}\t|\tspecies\t|\n"));
        desk.says(&format!("{QUICK} --lexicon names.dmp -o out/"), expected);
    }
}

#[test]
fn a_namesake_that_comes_or_goes_leaves_no_duplicate() {
    let desk = Desk::new();
    desk.write("in/a.csv", "id,text\n1,Gout.\n").run("convert in -o out/").succeeded();
    desk.write("in/a.txt", "Mice.").run("convert in -o out/").succeeded();
    assert_eq!(desk.outputs("out"), ["a.csv.jsonl", "a.txt.jsonl"]);
    std::fs::remove_file(desk.path().join("in/a.txt")).unwrap();
    desk.run("convert in -o out/").succeeded();
    assert_eq!(desk.outputs("out"), ["a.jsonl", "a.txt.jsonl"]);
}

#[test]
fn an_output_without_records_can_be_read() {
    let desk = Desk::new();
    desk.write("in/n1.xml", pubmed(&[(1, 1, "a")], &[1]));
    desk.run("convert in --latest -o out/").succeeded();
    desk.says("convert out/n1.jsonl", "read 0,");
}

#[test]
fn a_changed_model_makes_every_output_stale() {
    let desk = Desk::with_corpus(2, 1);
    for (model, expected) in
        [("recogniser", "new 2"), ("recogniser", "date 2"), ("tagger", "stale 2")]
    {
        for (name, bytes) in desk.files(&format!("{}/fixtures/stored-1/{model}", crate::ROOT)) {
            desk.write(&format!("model/{}", name.display()), bytes);
        }
        desk.says("annotate in --model model -o out/", expected);
    }
}

#[test]
fn a_bad_file_stops_the_run_and_keeps_what_is_done() {
    let desk = Desk::with_corpus(2, 2);
    desk.write("in/1/1.jsonl", "{\"text\":\"Gout.\"}\n{\"text\":\n");
    desk.run("convert in -o out/").failed(1, "in/1/1.jsonl, line 2");
    assert_eq!(desk.outputs("out"), ["0/0.jsonl"]);
    desk.says("convert in -o out/ --skip-bad", "written 3, deleted 0, skipped 1");
    desk.says("convert in -o out/ --skip-bad", "skipped in the files that are up to date: 1");
}

#[test]
fn calls_that_would_lose_data_are_refused() {
    let desk = Desk::with_corpus(1, 1);
    desk.write("more/0.jsonl", "{\"text\":\"Gout.\"}\n");
    desk.run("convert in -o in/").failed(2, "would replace an input");
    desk.run("convert in/0/0.jsonl -o in/0/").failed(2, "would replace an input");
    desk.run("convert in/0 more -o out/").failed(2, "would both be written to 0.jsonl");
    desk.run("convert - -o out/").failed(2, "needs files to read");
    desk.run("convert in -o out/").succeeded();
    let lock = std::fs::File::open(desk.path().join("out/.focalis/lock")).unwrap();
    lock.lock().unwrap();
    desk.run("convert in -o out/").failed(1, "another run is writing to this folder");
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_same_bytes() {
    let desk = Desk::with_corpus(24, 150);
    let began = Instant::now();
    desk.run(&format!("{QUICK} --to parquet -o whole/")).succeeded();
    let (whole, duration) = (desk.files("whole"), began.elapsed());
    let (mut seed, mut caught_midway) = (1_u64, 0);
    for round in 0..200 {
        let out = format!("out{}/", caught_midway / 3);
        let mut command = Command::new(FOCALIS);
        command.args(QUICK.split(' ')).args(["--to", "parquet", "-o", &out]);
        let mut run = command.current_dir(desk.path()).stderr(Stdio::null()).spawn().unwrap();
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        std::thread::sleep(duration.mul_f64((seed >> 54) as f64 / 1024.0));
        run.kill().unwrap();
        run.wait().unwrap();
        let visible = desk.outputs(&out);
        let files = desk.files(&out);
        assert!(visible.iter().map(PathBuf::from).all(|name| files[&name] == whole[&name]));
        match visible.len() {
            0 => {}
            24 => std::fs::remove_dir_all(desk.path().join(&out)).unwrap(),
            _ => caught_midway += 1,
        }
        if caught_midway == 9 {
            break;
        }
        assert!(round < 199, "too few runs were caught midway");
    }
    for out in ["out0/", "out1/", "out2/"] {
        desk.run(&format!("{QUICK} --to parquet -o {out}")).succeeded();
        assert!(desk.files(out) == whole);
    }
}

/// A limit on the size of files fails a write as a full disk does, and needs no privilege.
#[cfg(unix)]
#[test]
fn a_write_that_fails_is_an_error_and_damages_nothing() {
    let desk = Desk::with_corpus(2, 1);
    desk.run("convert in -o out/").succeeded();
    let before = desk.files("out");
    desk.write("in/1/1.jsonl", "{\"text\":\"Gout.\"}\n".repeat(10_000));
    let limited = "trap '' XFSZ; ulimit -f 64; exec \"$0\" convert in -o out/";
    let failed =
        Command::new("sh").args(["-c", limited, FOCALIS]).current_dir(desk.path()).output();
    let failed = failed.unwrap();
    assert_eq!(failed.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&failed.stderr).contains("out/1/1.jsonl: cannot write"));
    assert!(desk.files("out") == before);
    desk.says("convert in -o out/", "up to date 1, stale 1");
}

fn pubmed(articles: &[(u32, u32, &str)], deleted: &[u32]) -> String {
    let article = |(id, version, title): &(u32, u32, &str)| {
        format!(
            "<PubmedArticle><MedlineCitation><PMID Version=\"{version}\">{id}</PMID><Article>\
             <ArticleTitle>{title}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
        )
    };
    let articles: String = articles.iter().map(article).collect();
    let deleted: String = deleted.iter().map(|id| format!("<PMID>{id}</PMID>")).collect();
    format!(
        "<PubmedArticleSet>{articles}<DeleteCitation>{deleted}</DeleteCitation></PubmedArticleSet>"
    )
}

#[test]
fn updates_leave_the_newest_version_and_nothing_deleted() {
    let desk = Desk::new();
    desk.write("in/n1.xml", pubmed(&[(1, 1, "a"), (2, 1, "b"), (3, 2, "c2"), (4, 1, "d")], &[]));
    desk.write("in/n2.xml", pubmed(&[(5, 1, "e")], &[]));
    desk.write("in/n3.xml", pubmed(&[(1, 1, "a'"), (3, 1, "c1")], &[2, 4, 9]));
    desk.write("in/n4.xml", pubmed(&[(4, 1, "d'")], &[]));
    let texts =
        |line: &str| Vec::from_iter(desk.run(line).lines().iter().map(|d| d["text"].clone()));
    assert_eq!(texts("convert in --latest"), ["c2", "e", "a'", "d'"]);
    desk.says("convert in --latest", "read 11, written 4, deleted 3, skipped 0, superseded 4");

    let annotate = format!("{QUICK} --to parquet -o found/");
    desk.run(&annotate).succeeded();
    desk.run("convert found --latest -o now/").succeeded();
    desk.write("in/n5.xml", pubmed(&[(6, 1, "f")], &[5]));
    desk.says(&annotate, "up to date 4, stale 0, new 1");
    desk.says("convert found --latest -o now/", "up to date 3, stale 1, new 1");
    assert_eq!(texts("convert now"), ["c2", "a'", "d'", "f"]);
    desk.run("convert - --latest").failed(2, "takes no pipe");
}

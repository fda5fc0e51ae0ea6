//! The command, run as a user runs it.

mod annotate;
mod bad_input;
mod built_in;
mod convert;
mod corpora;
mod corpus_runs;
mod dataset;
mod eval;
mod focus;
mod lexicon;
mod recipes;
mod serve;
mod stored;
mod training;

use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A scratch folder, which is the command's working directory.
struct Desk(TempDir);

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Runs the words of `line`, in which a leading `@` stands for the repository.
    fn run(&self, line: &str) -> Outcome {
        self.run_with(line, "")
    }

    fn run_with(&self, line: &str, input: &str) -> Outcome {
        let expand = |word: &str| {
            word.strip_prefix('@').map_or(word.into(), |path| format!("{ROOT}/{path}"))
        };
        self.run_words(line.split(' ').map(expand), input)
    }

    fn run_words(&self, words: impl IntoIterator<Item = String>, input: &str) -> Outcome {
        let mut command = cargo_bin_cmd!("focalis");
        command.current_dir(self.path()).env_remove("CLICOLOR_FORCE").env("HF_HUB_OFFLINE", "1");
        let output = command.args(words).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Outcome {
    #[track_caller]
    fn succeeded(self) -> Self {
        assert_eq!(self.code, 0, "{}", self.err);
        self
    }

    #[track_caller]
    fn failed(&self, code: i32, message: &str) {
        assert!(self.code == code && self.err.contains(message), "{}: {}", self.code, self.err);
    }

    #[track_caller]
    fn lines(self) -> Vec<Value> {
        self.succeeded().out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// One text field of each item of a document's list; empty where an item lacks it.
fn column<'a>(document: &'a Value, list: &str, field: &str) -> Vec<&'a str> {
    let items = document[list].as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap_or_default()).collect()
}

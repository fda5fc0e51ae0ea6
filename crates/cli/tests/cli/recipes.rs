//! Each encoder and decoder that a recipe can choose, from training to use.

use serde_json::json;

use crate::{Desk, ROOT, column};

const DATA: &str = "--train @fixtures/knee.jsonl --dev @fixtures/knee.jsonl";
const BERT: &str = "encoder = '@/tiny-bert'\n";
const WORDS: &str = "[words]\nvectors = '@/vectors/tiny.bin'\nwidth = 32\nlayers = 1\n";
const FIND: &str = "annotate @fixtures/knee.jsonl --model model --lexicon none";
const ALL: [&str; 4] = ["malformed knee", "knee", "knee inflammation", "knee cramps"];

impl Desk {
    fn train_with(&self, settings: &str) -> crate::Outcome {
        let base = std::fs::read_to_string(format!("{ROOT}/fixtures/knee.toml")).unwrap();
        self.write("recipe.toml", base + &settings.replace('@', &format!("{ROOT}/fixtures")));
        self.run(&format!("train {DATA} --recipe recipe.toml --out model"))
    }

    fn found(&self, options: &str) -> Vec<String> {
        let document = &self.run(&format!("{FIND}{options}")).lines()[0];
        column(document, "mentions", "text").into_iter().map(String::from).collect()
    }
}

#[test]
fn each_pointer_learns_the_malformed_knee() {
    let paper = "pointer = {feed_input = true, scorer = 'biaffine', teacher_forcing = [0.85, 0]}\n";
    for settings in [
        format!("{paper}{WORDS}"),
        format!("{paper}{WORDS}layer = 'bilstm'"),
        format!("{BERT}pointer = {{memory = false, history = false}}"),
        format!("{BERT}freeze_encoder = true"),
        "encoder = '@/layouts/roberta'".into(),
    ] {
        let desk = Desk::new();
        desk.train_with(&settings).succeeded();
        assert_eq!(desk.found(""), ALL, "{settings}");
    }
}

#[test]
fn a_tagger_finds_what_its_labels_can_hold() {
    let desk = Desk::new();
    let log = desk.train_with(&format!("{BERT}decoder = 'biohd'")).succeeded().err;
    assert!(log.contains("one label a word cannot represent 2 of the mentions"), "{log}");
    assert_eq!(desk.found(""), [ALL[0], ALL[2], ALL[3]]);
    desk.run(&format!("{FIND} --explain --focus-model none"))
        .failed(2, "a recogniser that has frames");

    desk.train_with(&format!("{BERT}decoder = 'bio'")).succeeded();
    assert_eq!(desk.found(""), ["malformed knee with inflammation and cramps"]);
}

#[test]
fn contextual_vectors_are_needed_wherever_their_model_runs() {
    let desk = Desk::new();
    let (mut index, mut data) = (json!({}), Vec::new());
    for document in desk.run("convert @fixtures/knee.jsonl").lines() {
        let (id, length) =
            (document["id"].as_str().unwrap(), document["text"].as_str().unwrap().len());
        let vectors = (0..2 * length).flat_map(|at| (at as f32).sin().to_le_bytes()).collect();
        let spans =
            (0..length as i32).flat_map(|at| [at, at + 1]).flat_map(i32::to_le_bytes).collect();
        let tensors: [(_, _, Vec<u8>); 2] =
            [(id.into(), "F32", vectors), (format!("{id}.spans"), "I32", spans)];
        for (name, dtype, bytes) in tensors {
            let offsets = [data.len(), data.len() + bytes.len()];
            index[name] = json!({"dtype": dtype, "shape": [length, 2], "data_offsets": offsets});
            data.extend(bytes);
        }
    }
    let index = index.to_string().into_bytes();
    desk.write(
        "elmo.safetensors",
        [(index.len() as u64).to_le_bytes().into(), index, data].concat(),
    );
    desk.train_with(&format!("{WORDS}contextual_vectors = 'elmo.safetensors'")).succeeded();
    assert_eq!(desk.found(" --vectors elmo.safetensors"), ALL);
    desk.run(FIND).failed(1, "it needs contextual vectors");
    desk.run("annotate --text x --vectors elmo.safetensors")
        .failed(1, "takes no contextual vectors");
}

#[test]
fn settings_that_would_do_nothing_are_refused() {
    let desk = Desk::new();
    desk.train_with("pointer.memroy = false").failed(1, "unknown field `memroy`");
    desk.train_with("words.layer = 'gru'").failed(1, "unknown variant `gru`");
    desk.train_with("words.layers = 2").failed(1, "needs words.vectors");
    desk.train_with(&format!("{BERT}{WORDS}")).failed(1, "only one of");
    desk.train_with("decoder = 'bio'\npointer.memory = false").failed(1, "another decoder");
}

#[test]
fn every_recipe_of_the_project_is_read() {
    let list = |folder| std::fs::read_dir(format!("{ROOT}/recipes/{folder}")).unwrap();
    let files = ["", "paper", "cadec", "recogniser"]
        .into_iter()
        .flat_map(list)
        .map(|file| file.unwrap().path());
    let recipes = files.filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
    for path in recipes {
        focalis::training::read_recipe::<focalis::training::RecogniserRecipe>(&path).unwrap();
    }
}

#[test]
fn frames_show_each_move_and_change_no_mention() {
    let desk = Desk::new();
    desk.train_with(BERT).succeeded();
    desk.run(&format!("{FIND} --explain --focus-model none -o frames.jsonl")).succeeded();
    let mut document = desk.run("convert frames.jsonl").lines().remove(0);
    let frames = document.as_object_mut().unwrap().shift_remove("frames").unwrap();
    assert_eq!(document, desk.run(&format!("{FIND} --focus-model none")).lines()[0]);
    let frames = frames.as_array().unwrap();
    let ends = frames.iter().filter(|frame| frame["targets"][0]["to"] == "end");
    assert!(ends.map(|frame| &frame["text"]).eq(ALL));
    for frame in frames {
        let targets = frame["targets"].as_array().unwrap().iter();
        let total: f64 = targets.map(|target| target["probability"].as_f64().unwrap()).sum();
        assert!((total - 1.0).abs() < 2e-3, "{frame}");
    }
    assert!(
        desk.run("convert frames.jsonl --to view").out.contains("knee cramps →  <end Disorder>")
    );
    assert!(desk.run("convert frames.jsonl --to pubtator").err.contains("frames lost"));
}

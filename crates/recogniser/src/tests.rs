//! The network on a tiny encoder: gradients, and the agreement of its forms.

use focalis_doc::Document;
use focalis_nn::training::Run;
use focalis_nn::{
    Backend, Calibration, ModelBuilder, ModelFiles, Noise, Parameters, Pretrained, Tokeniser,
};
use serde_json::json;

use crate::examples::{Example, prepare};
use crate::network::{Architecture, Network};
use crate::trace::{Move, trace};
use crate::train::train_on;
use crate::{Recipe, Recogniser};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");

struct Tiny {
    network: Network,
    parameters: Parameters,
    architecture: Architecture,
    tokeniser: Tokeniser,
}

fn tiny(backend: Backend) -> Tiny {
    let Pretrained { config, weights, tokeniser } =
        Pretrained::load(&format!("{FIXTURES}/tiny-bert")).unwrap();
    let types = vec!["Anatomy".into(), "Disease".into()];
    let architecture =
        Architecture { types, width: 24, calibration: Calibration::default(), encoder: config };
    let mut builder = ModelBuilder::for_training(weights, backend, 7);
    let network = Network::new(&mut builder, &architecture).unwrap();
    Tiny { network, parameters: builder.finish(), architecture, tokeniser }
}

impl Tiny {
    fn for_inference(&self) -> Network {
        let mut builder = ModelBuilder::for_inference(self.parameters.weights(), Backend::Fused);
        Network::new(&mut builder, &self.architecture).unwrap()
    }

    fn examples(&self) -> Vec<Example> {
        let document: Document = serde_json::from_value(json!({
            "text": "Malformed knee with inflammation and cramps. No pain. Renal and hepatic failure.",
            "mentions": [
                {"type": "Disease", "spans": [[0, 14]]},
                {"type": "Anatomy", "spans": [[10, 14]]},
                {"type": "Disease", "spans": [[10, 14], [20, 32]]},
                {"type": "Disease", "spans": [[10, 14], [37, 43]]},
                {"type": "Disease", "spans": [[54, 59], [72, 79]]},
                {"type": "Disease", "spans": [[64, 79]]}]}))
        .unwrap();
        prepare(&document, &self.architecture.types, &self.tokeniser).unwrap().examples
    }

    /// The loss with dropout on, and each parameter's gradient.
    fn gradients(&self) -> (f32, Vec<(String, Vec<f32>)>) {
        let examples = self.examples();
        let examples: Vec<_> = examples.iter().collect();
        let loss = self.network.loss(&examples, 0.1, &mut Noise::seeded(1, 0)).unwrap();
        let store = loss.backward().unwrap();
        let gradients = self.parameters.trained().iter().map(|(name, variable)| {
            let gradient = store.get(variable).unwrap_or_else(|| panic!("{name} has no gradient"));
            (name.clone(), gradient.flatten_all().unwrap().to_vec1().unwrap())
        });
        (loss.to_scalar().unwrap(), gradients.collect())
    }
}

#[test]
fn every_parameter_gets_the_same_gradient_from_both_backends() {
    let (fused_loss, fused) = tiny(Backend::Fused).gradients();
    let (composed_loss, composed) = tiny(Backend::Composed).gradients();
    assert!((fused_loss - composed_loss).abs() < 1e-3);
    assert_eq!(fused.len(), 47);
    for ((name, fused), (_, composed)) in fused.iter().zip(&composed) {
        let largest = fused.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
        assert!(largest > 0.0, "{name} has a zero gradient");
        let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-3 * largest + 1e-6;
        assert!(fused.iter().zip(composed).all(is_close), "{name} differs");
    }
}

#[test]
fn decoding_gives_gold_moves_the_probability_that_training_does() {
    let model = tiny(Backend::Fused);
    let examples = model.examples();
    let all: Vec<_> = examples.iter().collect();
    let loss: f32 = model.network.loss(&all, 0.0, &mut Noise::off()).unwrap().to_scalar().unwrap();

    let sentences: Vec<_> = examples.iter().map(|example| &example.sentence).collect();
    for network in [&model.for_inference(), &model.network] {
        let mut traces: Vec<_> =
            examples.iter().map(|e| trace(e.sentence.word_count(), &e.gold).into_iter()).collect();
        let mut surprise = 0.0;
        let follow_gold = |sentence: usize, options: &[(Move, f32)]| {
            let gold = traces[sentence].next().unwrap();
            let chosen = *options.iter().find(|option| option.0 == gold).unwrap();
            surprise -= chosen.1.ln();
            chosen
        };
        let found = network.decode_with(&sentences, follow_gold).unwrap();
        assert!((surprise - loss).abs() < 1e-3, "{surprise} against {loss}");
        for (found, example) in found.iter().zip(&examples) {
            assert!(found.iter().map(|(mention, _)| mention).eq(&example.gold));
        }
    }
}

/// A GPU differs from this only in where candle keeps the tensors.
#[test]
fn the_path_of_a_gpu_trains_and_recognises() {
    let lines = std::fs::read_to_string(format!("{FIXTURES}/knee.jsonl")).unwrap();
    let documents: Vec<Document> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut recipe: Recipe =
        focalis_nn::read_recipe(format!("{FIXTURES}/knee.toml").as_ref()).unwrap();
    recipe.encoder = format!("{FIXTURES}/tiny-bert");
    let folder = tempfile::tempdir().unwrap();
    let run = Run { folder: folder.path().to_owned(), ..Run::default() };
    train_on(&documents, &documents, &recipe, &run, Backend::Composed.into(), &mut |_| {}).unwrap();

    let files = ModelFiles::read(folder.path()).unwrap();
    let [composed, fused] = [Backend::Composed, Backend::Fused].map(|backend| {
        let recogniser = Recogniser::load(&files, backend.into()).unwrap();
        recogniser.recognise(&documents.iter().collect::<Vec<_>>()).unwrap().concat()
    });
    let gold: Vec<_> = documents.iter().flat_map(|document| &document.mentions).collect();
    assert_eq!((composed.len(), fused.len()), (gold.len(), gold.len()));
    for ((composed, fused), gold) in composed.iter().zip(&fused).zip(gold) {
        assert_eq!([&composed.spans, &fused.spans], [&gold.spans; 2]);
        assert!((composed.score.unwrap() - fused.score.unwrap()).abs() < 1e-3);
    }
}

#[test]
fn a_model_that_never_moves_on_still_reads_to_the_end() {
    let model = tiny(Backend::Fused);
    let document = Document::new("", "pain ".repeat(100));
    let examples = prepare(&document, &[], &model.tokeniser).unwrap().examples;
    let mut frames = 0;
    let avoid_next = |_, options: &[(Move, f32)]| {
        frames += 1;
        options[1.min(options.len() - 1)]
    };
    let found = model.for_inference().decode_with(&[&examples[0].sentence], avoid_next).unwrap();
    assert!(frames <= 256 + 16 * 100, "{frames}");
    assert_eq!(found[0].last().unwrap().0.words, [99]);
}

#[test]
fn gold_mentions_stay_whole_or_are_counted() {
    let model = tiny(Backend::Fused);
    let document: Document = serde_json::from_value(json!({
        "text": "Had Chr. Pain today. Knee swelling.",
        "mentions": [
            {"type": "Disease", "spans": [[4, 13]]},
            {"type": "Disease", "spans": [[9, 13], [21, 25]]},
            {"type": "Disease", "spans": [[26, 31]]}]}))
    .unwrap();
    let prepared = prepare(&document, &model.architecture.types, &model.tokeniser).unwrap();
    assert_eq!(
        (prepared.examples.len(), prepared.inside_words, prepared.across_sentences),
        (2, 1, 1)
    );
    assert_eq!(prepared.examples[0].gold[0].words, [1, 2, 3]);
}

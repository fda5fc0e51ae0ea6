//! The network on tiny encoders: gradients, and the agreement of its forms.

use focalis_doc::Document;
use focalis_nn::training::Run;
use focalis_nn::{Backend, ModelBuilder, ModelFiles, Noise, Parameters};
use serde_json::json;

use crate::architecture::Architecture;
use crate::encoder::Reader;
use crate::marking::Coverage;
use crate::mention::WordMention;
use crate::network::{Head, Network, Pass};
use crate::passage::{Passage, Sentence, Token, passages};
use crate::pointer::Move;
use crate::train::examples::{Example, Prepared, prepare};
use crate::train::start::Start;
use crate::train::swaps::Swaps;
use crate::{Corpus, CorpusRecipe, Recipe, Recogniser, train};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");
const WORDS: &str = "[words]\nvectors = '@/vectors/tiny.bin'\nwidth = 16\nlayers = 2\n";
const BERT: &str = "encoder = '@/tiny-bert'\n";

/// Recipes that between them use every layer.
fn designs() -> Vec<String> {
    vec![
        format!("{BERT}context = 20"),
        format!("{BERT}freeze_encoder = true\npointer = {{memory = false, history = false}}"),
        format!("{BERT}pointer = {{feed_input = true, scorer = 'biaffine-tanh'}}"),
        format!("{BERT}decoder = 'biohd'"),
        format!("pointer = {{feed_input = true, scorer = 'biaffine'}}\n{WORDS}"),
        format!("decoder = 'bio'\n{WORDS}layer = 'bilstm'\npositions = 0\ncharacters = 0"),
    ]
}

fn document() -> Document {
    let document = json!({
        "text": "Malformed knee with inflammation and cramps. No pain. Renal and hepatic failure.",
        "mentions": [
            {"type": "Disease", "spans": [[0, 14]]},
            {"type": "Anatomy", "spans": [[10, 14]]},
            {"type": "Disease", "spans": [[10, 14], [20, 32]]},
            {"type": "Disease", "spans": [[10, 14], [37, 43]]},
            {"type": "Disease", "spans": [[54, 59], [72, 79]]},
            {"type": "Disease", "spans": [[64, 79]]}]});
    serde_json::from_value(document).unwrap()
}

struct Tiny {
    network: Network,
    parameters: Parameters,
    architecture: Architecture,
    reader: Reader,
}

fn tiny(design: &str, backend: Backend) -> Tiny {
    let recipe = toml::from_str(&format!("width = 24\n{}", design.replace('@', FIXTURES))).unwrap();
    let types = vec!["Anatomy".into(), "Disease".into()];
    let Start { architecture, weights, reader } =
        Start::new(&recipe, None, (types, Vec::new()), &[&document().text], &mut |_| {}).unwrap();
    let mut builder = ModelBuilder::for_training(weights, backend, 7);
    let network = Network::new(&mut builder, &architecture, &reader.inventory).unwrap();
    Tiny { network, parameters: builder.finish(), architecture, reader }
}

impl Tiny {
    fn for_inference(&self) -> Network {
        let mut builder = ModelBuilder::for_inference(self.parameters.weights(), Backend::Fused);
        Network::new(&mut builder, &self.architecture, &self.reader.inventory).unwrap()
    }

    fn prepare(&self, document: &Document) -> Prepared {
        prepare(document, &self.architecture, &self.reader).unwrap()
    }

    fn passages<'a>(&self, example: &'a Example) -> Vec<Passage<'a>> {
        let ranges = passages(&example.sentences, self.architecture.context);
        ranges.into_iter().map(|range| &example.sentences[range]).collect()
    }

    fn loss(&self, teacher_forcing: f64, noise: &mut Noise) -> candle_core::Tensor {
        let example = self.prepare(&document()).whole;
        let mentions: Vec<_> = example.mentions.iter().map(Vec::as_slice).collect();
        let pass = Pass { dropout: 0.1, teacher_forcing, coverage: Coverage::Whole };
        self.network.loss(&self.passages(&example), &mentions, pass, noise).unwrap()
    }

    /// The loss with dropout on, and each parameter's gradient.
    fn gradients(&self) -> (f32, Vec<(String, Vec<f32>)>) {
        let loss = self.loss(1.0, &mut Noise::seeded(1, 0));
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
    for design in designs() {
        let (fused_loss, fused) = tiny(&design, Backend::Fused).gradients();
        let (composed_loss, composed) = tiny(&design, Backend::Composed).gradients();
        assert!((fused_loss - composed_loss).abs() < 1e-3, "{design}");
        let trains_encoder = fused.iter().any(|(name, _)| name.starts_with("encoder."));
        assert_eq!(trains_encoder, !design.contains("freeze"));
        for ((name, fused), (_, composed)) in fused.iter().zip(&composed) {
            let largest = fused.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
            assert!(largest > 0.0, "{name} has a zero gradient in {design}");
            let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-3 * largest + 1e-6;
            assert!(fused.iter().zip(composed).all(is_close), "{name} differs in {design}");
        }
    }
}

/// With noise off, any teacher forcing below 1 follows the model's own moves.
#[test]
fn decoding_gives_the_right_moves_the_probability_that_training_does() {
    for design in designs().iter().filter(|design| !design.contains("decoder")) {
        let model = tiny(design, Backend::Fused);
        let example = model.prepare(&document()).whole;
        let lengths: Vec<_> = example.gold().map(|sentence| sentence.length).collect();
        for (network, follows_gold) in [(&model.for_inference(), true), (&model.network, false)] {
            let Head::Pointer(pointer) = &network.head else { panic!("{design}") };
            let encoded =
                network.encoder.forward(&model.passages(&example), 0.0, &mut Noise::off());
            let mut surprise = 0.0;
            let found =
                pointer.decode_with(&encoded.unwrap(), &lengths, |sentence, cursor, options| {
                    let right = cursor.right_move(&example.mentions[sentence]);
                    let right = *options.iter().find(|option| option.0 == right).unwrap();
                    surprise -= right.1.ln();
                    let best = options.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
                    if follows_gold { right } else { *best }
                });
            let loss = model.loss(if follows_gold { 1.0 } else { 0.5 }, &mut Noise::off());
            let loss: f32 = loss.to_scalar().unwrap();
            assert!((surprise / loss - 1.0).abs() < 1e-4, "{surprise} against {loss} in {design}");
            let found = found.unwrap().into_iter().flatten().map(|(mention, _)| mention);
            assert_eq!(found.eq(example.mentions.concat()), follows_gold);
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
    recipe.encoder = Some(format!("{FIXTURES}/tiny-bert"));
    let folder = tempfile::tempdir().unwrap();
    let run = Run { folder: folder.path().to_owned(), ..Run::default() };
    let corpus = Corpus::new(documents.clone(), documents.clone(), CorpusRecipe::default());
    train(&[corpus], &recipe, None, &run, Backend::Composed.into(), &mut |_| {}).unwrap();

    let files = ModelFiles::read(folder.path()).unwrap();
    let [composed, fused] = [Backend::Composed, Backend::Fused].map(|backend| {
        let recogniser = Recogniser::load(&files, None, backend.into()).unwrap();
        let found = recogniser
            .recognise(&documents.iter().collect::<Vec<_>>(), crate::Wanted::MENTIONS)
            .unwrap();
        found.into_iter().flat_map(|found| found.mentions).collect::<Vec<_>>()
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
    let model = tiny(BERT, Backend::Fused);
    let example = model.prepare(&Document::new("", "pain ".repeat(100))).whole;
    let network = model.for_inference();
    let Head::Pointer(pointer) = &network.head else { panic!() };
    let encoded = network.encoder.forward(&[&example.sentences], 0.0, &mut Noise::off()).unwrap();
    let mut frames = 0;
    let found = pointer.decode_with(&encoded, &[100], |_, _, options: &[(Move, f32)]| {
        frames += 1;
        options[1.min(options.len() - 1)]
    });
    assert!(frames <= 256 + 16 * 100, "{frames}");
    assert_eq!(found.unwrap()[0].last().unwrap().0.words, [99]);
}

#[test]
fn gold_mentions_stay_whole_or_are_quoted() {
    let document: Document = serde_json::from_value(json!({
        "id": "d",
        "text": "Had Chr. Pain today. Knee swelling.",
        "mentions": [
            {"type": "Disease", "spans": [[4, 13]]},
            {"type": "Disease", "spans": [[9, 13], [21, 25]]},
            {"type": "Disease", "spans": [[26, 31]], "text": "swell"}]}))
    .unwrap();
    let prepared = tiny(BERT, Backend::Fused).prepare(&document);
    assert_eq!(prepared.inside_words, ["\"swell\" in d"]);
    assert_eq!(prepared.across_sentences, ["\"Pain Knee\" in d"]);
    assert_eq!(
        prepared.whole.mentions,
        [vec![WordMention { words: vec![1, 2, 3], kind: 1 }], vec![]]
    );
}

#[test]
fn passages_cover_the_sentences_within_their_context() {
    let token = Token { size: 1, ..Token::default() };
    let sentence = |at: usize| Sentence {
        tokens: vec![token.clone(); 1 + at * at % 23],
        ..Sentence::default()
    };
    for (count, context) in (0..40).flat_map(|count| [0, 1, 20, 64].map(|context| (count, context)))
    {
        let sentences: Vec<_> = (0..count).map(sentence).collect();
        let ranges = passages(&sentences, context);
        assert!(ranges.iter().cloned().flatten().eq(0..count));
        for passage in ranges.into_iter().map(|range| &sentences[range]) {
            assert!(
                passage.len() == 1 || passage.iter().map(Sentence::size).sum::<usize>() <= context
            );
        }
    }
}

#[test]
fn swapping_brings_only_the_corpus_own_mentions_also_in_new_coordinations() {
    let tokens = |text: &str| -> Vec<Token> {
        text.bytes()
            .map(|letter| Token { pieces: vec![letter.into()], ..Token::default() })
            .collect()
    };
    let mention = |words: &[usize]| WordMention { words: words.to_vec(), kind: 0 };
    let mut swaps = Swaps::default();
    swaps.learn(&tokens("a&bP"), &[mention(&[0, 3]), mention(&[2, 3])]);
    swaps.learn(&tokens("cP.d"), &[mention(&[0, 1]), mention(&[3])]);
    let mut texts = std::collections::BTreeSet::new();
    for pass in 0..200 {
        let varied = swaps.vary(&tokens("(d)"), &[mention(&[1])], 0.9, &mut Noise::seeded(1, pass));
        let letter = |token: &Token| char::from(token.pieces[0] as u8);
        assert!(varied.mentions.is_sorted() && !varied.mentions.is_empty());
        for mention in &varied.mentions {
            let name: String =
                mention.words.iter().map(|&word| letter(&varied.tokens[word])).collect();
            assert!(["aP", "bP", "cP", "d"].contains(&&*name), "{name}");
        }
        texts.insert(varied.tokens.iter().map(letter).collect::<String>());
    }
    assert!(texts.contains("(c&aP)") && texts.contains("(cP)") && !texts.contains("(a&aP)"));
}

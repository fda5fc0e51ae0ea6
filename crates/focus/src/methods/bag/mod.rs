//! The paper's bag-of-words methods, which classify the masked text once for each entity.

pub(crate) mod adaboost;
pub(crate) mod fasttext;
pub(crate) mod svm;

use focalis_doc::{Document, Entity, Word, split_words};
use focalis_nn::training::Progress;
use focalis_nn::{Precision, Result, Weights, WordStates};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Scorer, Verdict};
use crate::cues::{Cue, Vocabulary};
use crate::masked::{MASK, masked_sections, masked_text};
use crate::outline::Outline;
use crate::stored::Design;
use crate::train::{Job, Trained, Trainer};

const VOCABULARY: &str = "cues";
/// A cue of one document tells nothing of the next.
const FEWEST_DOCUMENTS: usize = 2;

/// What becomes of sections.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum View {
    /// They are joined, each after its name.
    #[default]
    All,
    /// The same word in two of them is two features.
    Tag,
}

/// An entity's features, as rows of the vocabulary.
pub(crate) struct Example {
    rows: Vec<u32>,
    is_focus: bool,
}

pub(crate) trait Classifier: Send + Sync + 'static {
    /// Whether it takes the set of unigrams and bigrams, or else every word as often as it occurs.
    const IS_BINARY: bool;

    fn margin(&self, rows: &[u32]) -> f32;

    fn store(&self, weights: &mut Weights) -> Result<()>;
}

/// A classifier's settings.
pub(crate) trait Fit: Serialize + DeserializeOwned + Sync {
    type Model: Classifier;

    /// The view, the epochs, and what the stored model must say.
    fn plan(&self) -> Result<(View, usize, Design)>;

    fn fit(&self, examples: &[Example], features: usize) -> Self::Model;
}

fn cues<C: Classifier>(document: &Document, entity: &Entity, view: View) -> Vec<Cue> {
    let sections = match view {
        View::All => vec![(String::new(), masked_text(document, entity))],
        View::Tag => masked_sections(document, entity),
    };
    let mut cues = Vec::new();
    for (name, text) in sections {
        let (section, mut words) = (Cue::of(&name), Vec::new());
        for unmasked in text.split(MASK) {
            let own = split_words(unmasked).into_iter().filter(Word::is_alphanumeric);
            words.extend(own.map(|word| Cue::of(word.text)).chain([Cue::of(MASK)]));
        }
        words.pop();
        cues.extend(words.iter().map(|&word| section.then(word)));
        if C::IS_BINARY {
            cues.extend(words.windows(2).map(|pair| section.then(pair[0]).then(pair[1])));
        }
    }
    cues
}

fn rows<C: Classifier>(
    vocabulary: &Vocabulary,
    document: &Document,
    entity: &Entity,
    view: View,
) -> Vec<u32> {
    let cues = cues::<C>(document, entity, view);
    if C::IS_BINARY { vocabulary.distinct_rows(cues) } else { vocabulary.rows(cues) }
}

struct Bag<C> {
    view: View,
    vocabulary: Vocabulary,
    classifier: C,
}

impl<C: Classifier> Scorer for Bag<C> {
    fn judge(&self, outline: &Outline, _: &WordStates) -> Result<Vec<Verdict>> {
        let rows = outline.entities.iter().map(|mentioned| {
            rows::<C>(&self.vocabulary, outline.document, mentioned.entity, self.view)
        });
        Ok(rows.map(|rows| self.classifier.margin(&rows).into()).collect())
    }
}

/// `load` gets the weights and the number of features.
pub(crate) fn open<C: Classifier>(
    view: View,
    weights: &Weights,
    load: impl FnOnce(&Weights, usize) -> Result<C>,
) -> Result<Box<dyn Scorer>> {
    let vocabulary = Vocabulary::load(weights, VOCABULARY)?;
    Ok(Box::new(Bag { view, classifier: load(weights, vocabulary.len())?, vocabulary }))
}

fn labelled(document: &Document) -> impl Iterator<Item = (&Entity, bool)> {
    let mentioned = document.entities.iter().filter(|entity| !entity.mentions.is_empty());
    mentioned.filter_map(|entity| Some((entity, entity.focus?)))
}

pub(crate) fn train<F: Fit>(
    job: &Job,
    report: &mut dyn FnMut(Progress),
    defaults: F,
) -> Result<()> {
    let trainer = Trainer::new(job, defaults, report)?;
    let (view, epochs, design) = trainer.recipe.settings.plan()?;
    trainer.fit_in_one_go(epochs, report, || {
        let by_document = job.train.iter().map(|document| {
            labelled(document).flat_map(move |(entity, _)| cues::<F::Model>(document, entity, view))
        });
        let vocabulary = &Vocabulary::new(by_document, FEWEST_DOCUMENTS);
        let examples = job.train.par_iter().flat_map_iter(|document| {
            labelled(document).map(move |(entity, is_focus)| Example {
                rows: rows::<F::Model>(vocabulary, document, entity, view),
                is_focus,
            })
        });
        let mut weights = Weights::default();
        trainer
            .recipe
            .settings
            .fit(&examples.collect::<Vec<_>>(), vocabulary.len())
            .store(&mut weights)?;
        vocabulary.store(&mut weights, VOCABULARY)?;
        Ok(Trained { design, weights: weights.to_bytes(Precision::F32, None)?, tokeniser: None })
    })
}

/// The examples of all epochs, each with the share of the run that is still to come.
fn passes(examples: &[Example], epochs: usize, seed: u64) -> impl Iterator<Item = (&Example, f32)> {
    let (mut dice, steps) = (ChaCha8Rng::seed_from_u64(seed), epochs * examples.len());
    let shuffled = (0..epochs).flat_map(move |_| {
        let mut order: Vec<_> = examples.iter().collect();
        order.shuffle(&mut dice);
        order
    });
    shuffled.enumerate().map(move |(step, example)| (example, (steps - step) as f32 / steps as f32))
}

//! Training the discourse tagger, and scoring it.

use std::array::from_fn;

use focalis_doc::{Discourse, Word, split_words};
use focalis_nn::training::Run;
use focalis_nn::{ModelFiles, Precision, Result, Weights};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::chain::{Chain, Transitions};
use super::{Architecture, DiscourseTagger, Roles, cues, likeliest};
use crate::cues::Vocabulary;

#[derive(Serialize)]
struct Settings {
    epochs: usize,
    seed: u64,
    rate: f32,
    /// The share by which all weights shrink after an epoch at the full rate.
    decay: f32,
    /// The paragraphs in which a cue must occur to get weights.
    fewest_paragraphs: usize,
}

const SETTINGS: Settings =
    Settings { epochs: 20, seed: 1, rate: 0.03, decay: 0.1, fewest_paragraphs: 4 };
const RULED_OUT: f32 = -1e4;

/// A sentence or clause of the training data.
pub struct Clause {
    /// Its words.
    pub text: String,
    /// Its role, or all that it may have where only that is known.
    pub roles: Vec<Discourse>,
}

fn with_words<T>(paragraph: &[Clause], work: impl FnOnce(&[&[Word]]) -> T) -> T {
    let words: Vec<_> = paragraph.iter().map(|clause| split_words(&clause.text)).collect();
    work(&words.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn ascend(weights: &mut Roles, wanted: &Roles, expected: &Roles, rate: f32) {
    *weights = from_fn(|role| weights[role] + rate * (wanted[role] - expected[role]));
}

impl DiscourseTagger {
    /// Trains on paragraphs of clauses, and stores the tagger in the run's folder.
    pub fn train(paragraphs: &[Vec<Clause>], run: &Run) -> Result<()> {
        let cues =
            paragraphs.iter().map(|paragraph| with_words(paragraph, cues::of_sentences).concat());
        let vocabulary = Vocabulary::new(cues, SETTINGS.fewest_paragraphs);
        let mut tagger = Self {
            weights: vec![Roles::default(); vocabulary.len()],
            transitions: Transitions::default(),
            vocabulary,
        };
        let mut examples: Vec<_> = paragraphs
            .iter()
            .map(|paragraph| (paragraph, with_words(paragraph, |words| tagger.rows(words))))
            .collect();
        let mut dice = ChaCha8Rng::seed_from_u64(SETTINGS.seed);
        for epoch in 0..SETTINGS.epochs {
            let left = 1.0 - epoch as f32 / SETTINGS.epochs as f32;
            examples.shuffle(&mut dice);
            examples
                .iter()
                .for_each(|(paragraph, rows)| tagger.learn(paragraph, rows, SETTINGS.rate * left));
            tagger
                .weights
                .as_flattened_mut()
                .iter_mut()
                .for_each(|weight| *weight *= 1.0 - SETTINGS.decay * left);
        }
        let mut weights = Weights::default();
        tagger.store(&mut weights)?;
        run.prepare()?;
        let (provenance, weights) = (
            run.provenance(SETTINGS.epochs, &Vec::new()),
            weights.to_bytes(Precision::Int8, None)?,
        );
        ModelFiles::write(&run.folder, &Architecture {}, &SETTINGS, &provenance, &weights, None)
    }

    /// Makes the paths that the labels allow likelier.
    fn learn(&mut self, paragraph: &[Clause], rows: &[Vec<u32>], rate: f32) {
        let scores = self.scores(rows);
        let allowed = scores.iter().zip(paragraph).map(|(scores, clause)| {
            from_fn(|role| {
                if clause.roles.contains(&Discourse::ALL[role]) { scores[role] } else { RULED_OUT }
            })
        });
        let [wanted, expected] = [allowed.collect(), scores]
            .map(|scores: Vec<Roles>| Chain::new(&scores, &self.transitions));
        for ((rows, wanted), expected) in
            rows.iter().zip(wanted.marginals()).zip(expected.marginals())
        {
            rows.iter()
                .for_each(|&row| ascend(&mut self.weights[row as usize], &wanted, &expected, rate));
        }
        for ((weights, wanted), expected) in
            self.transitions.iter_mut().zip(wanted.transitions()).zip(expected.transitions())
        {
            ascend(weights, &wanted, &expected, rate);
        }
    }

    /// How many clauses of a paragraph get a role that they may have.
    pub fn count_right(&self, paragraph: &[Clause]) -> usize {
        let found = with_words(paragraph, |words| self.marginals(words));
        found
            .iter()
            .zip(paragraph)
            .filter(|(roles, clause)| clause.roles.contains(&likeliest(roles)))
            .count()
    }
}

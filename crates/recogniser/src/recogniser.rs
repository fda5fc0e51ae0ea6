//! A trained recogniser at work on documents.

use focalis_doc::{Document, IndexedText, Mention, round_score, split_sentences, split_words};
use focalis_nn::{Backend, Error, ModelBuilder, ModelFiles, Result, Tokeniser, Weights, logit};
use rayon::prelude::*;

use crate::network::{Architecture, Network};
use crate::sentence::Sentence;

/// The subwords that one thread takes at a time: enough to fill its matrix products.
const BATCH_SIZE: usize = 768;

/// Finds mentions.
pub struct Recogniser {
    network: Network,
    tokeniser: Tokeniser,
    architecture: Architecture,
}

impl Recogniser {
    /// Loads a stored recogniser.
    pub fn load(files: &ModelFiles) -> Result<Self> {
        files.open(|architecture: Architecture, weights| {
            let json = files
                .tokeniser
                .as_ref()
                .ok_or_else(|| Error::Tokeniser("its file is missing".into()))?;
            Self::new(Tokeniser::new(json, &architecture.encoder)?, architecture, weights)
        })
    }

    pub(crate) fn new(
        tokeniser: Tokeniser,
        architecture: Architecture,
        weights: Weights,
    ) -> Result<Self> {
        let network =
            Network::new(&mut ModelBuilder::for_inference(weights, Backend::Fused), &architecture)?;
        Ok(Self { network, tokeniser, architecture })
    }

    /// The types that it marks.
    pub fn types(&self) -> &[String] {
        &self.architecture.types
    }

    /// The sorted mentions of each document, with calibrated scores.
    ///
    /// A document's result does not depend on the others or on the number of threads.
    pub fn recognise(&self, documents: &[&Document]) -> Result<Vec<Vec<Mention>>> {
        self.recognise_scoring(documents, |log_odds| {
            round_score(self.architecture.calibration.probability(log_odds))
        })
    }

    /// Like [`recognise`](Self::recognise), with `score` applied to each mention's raw log-odds.
    pub(crate) fn recognise_scoring(
        &self,
        documents: &[&Document],
        score: impl Fn(f64) -> f64,
    ) -> Result<Vec<Vec<Mention>>> {
        let sentences = documents.par_iter().map(|document| self.sentences(document));
        let sentences: Vec<Vec<Sentence>> = sentences.collect::<Result<_>>()?;
        let all: Vec<&Sentence> = sentences.iter().flatten().collect();
        let decoded =
            batches(&all).into_par_iter().with_max_len(1).map(|batch| self.network.decode(batch));
        let mut decoded = decoded.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        let by_document = documents.iter().zip(&sentences).map(|(document, sentences)| {
            let (text, mut mentions) = (IndexedText::new(&document.text), Vec::new());
            for (sentence, found) in sentences.iter().zip(&mut decoded) {
                for (words, probability) in found {
                    let mut mention =
                        Mention::new(&self.types()[words.kind], sentence.word_spans(&words), &text);
                    mention.score = Some(score(logit(probability)));
                    mentions.push(mention);
                }
            }
            mentions.sort_by(|a, b| (&a.spans, &a.kind).cmp(&(&b.spans, &b.kind)));
            mentions
        });
        Ok(by_document.collect())
    }

    fn sentences(&self, document: &Document) -> Result<Vec<Sentence>> {
        let words = split_words(&document.text);
        let ranges = split_sentences(&words, &document.sections);
        ranges.into_iter().map(|range| Sentence::new(&words[range], &self.tokeniser)).collect()
    }
}

fn batches<'a>(sentences: &'a [&'a Sentence]) -> Vec<&'a [&'a Sentence]> {
    let mut size = 0;
    let is_last = |sentence: &&Sentence| {
        size += sentence.size();
        let is_full = size >= BATCH_SIZE;
        if is_full {
            size = 0;
        }
        is_full
    };
    sentences.split_inclusive(is_last).collect()
}

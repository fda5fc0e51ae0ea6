//! A trained recogniser at work on documents.

use std::cmp::Reverse;

use focalis_doc::{Document, IndexedText, Mention, round_score, split_sentences, split_words};
use focalis_nn::{Engine, Error, ModelBuilder, ModelFiles, Result, Tokeniser, Weights, logit};
use rayon::prelude::*;

use crate::decode::Found;
use crate::network::{Architecture, Network};
use crate::sentence::{Sentence, groups};

/// The subwords that are decoded in step: enough sentences to fill the decoder's matrix products.
const BATCH_SIZE: usize = 2048;

/// Finds mentions.
pub struct Recogniser {
    network: Network,
    tokeniser: Tokeniser,
    architecture: Architecture,
}

impl Recogniser {
    /// Loads a stored recogniser.
    pub fn load(files: &ModelFiles, engine: Engine) -> Result<Self> {
        files.open(|architecture: Architecture, weights| {
            let json = files
                .tokeniser
                .as_ref()
                .ok_or_else(|| Error::Tokeniser("its file is missing".into()))?;
            Self::new(Tokeniser::new(json, &architecture.encoder)?, architecture, weights, engine)
        })
    }

    pub(crate) fn new(
        tokeniser: Tokeniser,
        architecture: Architecture,
        weights: Weights,
        engine: Engine,
    ) -> Result<Self> {
        let network =
            Network::new(&mut ModelBuilder::for_inference(weights, engine), &architecture)?;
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
        let mut decoded = self.decode(sentences.iter().flatten())?.into_iter();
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

    /// Decodes sentences of like length together, since a batch takes as many steps as its longest.
    fn decode<'a>(&self, sentences: impl Iterator<Item = &'a Sentence>) -> Result<Vec<Vec<Found>>> {
        let mut numbered: Vec<_> = sentences.enumerate().collect();
        numbered.sort_by_key(|(_, sentence)| Reverse(sentence.word_count()));
        let (numbers, sorted): (Vec<_>, Vec<_>) = numbered.into_iter().unzip();
        let batches = groups(&sorted, BATCH_SIZE).into_par_iter().with_max_len(1);
        let decoded =
            batches.map(|batch| self.network.decode(batch)).collect::<Result<Vec<_>>>()?;
        let mut found = vec![Vec::new(); sorted.len()];
        for (number, mentions) in numbers.into_iter().zip(decoded.into_iter().flatten()) {
            found[number] = mentions;
        }
        Ok(found)
    }

    fn sentences(&self, document: &Document) -> Result<Vec<Sentence>> {
        let words = split_words(&document.text);
        let ranges = split_sentences(&words, &document.sections);
        ranges.into_par_iter().map(|range| Sentence::new(&words[range], &self.tokeniser)).collect()
    }
}

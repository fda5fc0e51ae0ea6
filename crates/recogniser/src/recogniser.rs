//! A trained recogniser at work on documents.

use std::cmp::Reverse;

use focalis_doc::{Document, Frame, IndexedText, Mention, Sentences, round_score, split_words};
use focalis_nn::{ContextualVectors, Engine, ModelBuilder, ModelFiles, Result, Weights, logit};
use rayon::prelude::*;

use crate::architecture::Architecture;
use crate::encoder::{Inventory, Reader};
use crate::network::{Decoded, Network};
use crate::passage::{Passage, Sentence, groups, passages};
use crate::recipe::Decoder;

/// The subwords that are decoded in step: enough sentences to fill the decoder's matrix products.
const BATCH_SIZE: usize = 2048;

/// Finds mentions.
pub struct Recogniser {
    network: Network,
    reader: Reader,
    architecture: Architecture,
}

impl Recogniser {
    /// Loads a stored recogniser. It needs `vectors` if it was trained with some.
    pub fn load(
        files: &ModelFiles,
        vectors: Option<ContextualVectors>,
        engine: Engine,
    ) -> Result<Self> {
        files.open(|architecture: Architecture, weights| {
            let inventory =
                Inventory::from_json(files.tokeniser.as_deref(), &architecture.encoder)?;
            let reader = Reader::new(inventory, vectors, &architecture.encoder)?;
            Self::new(reader, architecture, weights, engine)
        })
    }

    pub(crate) fn new(
        reader: Reader,
        architecture: Architecture,
        weights: Weights,
        engine: Engine,
    ) -> Result<Self> {
        let mut builder = ModelBuilder::for_inference(weights, engine);
        let network = Network::new(&mut builder, &architecture, &reader.inventory)?;
        Ok(Self { network, reader, architecture })
    }

    /// Splits sentences in this way, and not as in its training.
    pub fn set_sentences(&mut self, sentences: Sentences) {
        self.architecture.sentences = sentences;
    }

    /// Whether its decoder is the pointer, which alone has frames to show.
    pub fn has_frames(&self) -> bool {
        self.architecture.decoder == Decoder::Pointer
    }

    /// The types that it marks.
    pub fn types(&self) -> &[String] {
        &self.architecture.types
    }

    /// The sorted mentions of each document, with calibrated scores, and with `explain` its frames.
    ///
    /// A document's result does not depend on the others or on the number of threads.
    pub fn recognise(
        &self,
        documents: &[&Document],
        explain: bool,
    ) -> Result<Vec<(Vec<Mention>, Vec<Frame>)>> {
        self.recognise_scoring(documents, explain, |log_odds| {
            round_score(self.architecture.calibration.probability(log_odds))
        })
    }

    /// Like [`recognise`](Self::recognise), with `score` applied to each mention's raw log-odds.
    pub(crate) fn recognise_scoring(
        &self,
        documents: &[&Document],
        explain: bool,
        score: impl Fn(f64) -> f64,
    ) -> Result<Vec<(Vec<Mention>, Vec<Frame>)>> {
        let sentences = documents.par_iter().map(|document| self.sentences(document));
        let sentences: Vec<Vec<Sentence>> = sentences.collect::<Result<_>>()?;
        let passages = sentences.iter().flat_map(|sentences| {
            passages(sentences, self.architecture.context)
                .into_iter()
                .map(|range| &sentences[range])
        });
        let mut decoded = self.decode(passages, explain)?.into_iter().flatten();
        let by_document = documents.iter().zip(&sentences).map(|(document, sentences)| {
            let (text, mut mentions, mut frames) =
                (IndexedText::new(&document.text), Vec::new(), Vec::new());
            for (sentence, Decoded { found, steps }) in sentences.iter().zip(&mut decoded) {
                for (words, probability) in found {
                    let mut mention =
                        Mention::new(&self.types()[words.kind], sentence.word_spans(&words), &text);
                    mention.score = Some(score(logit(probability)));
                    mentions.push(mention);
                }
                frames.extend(steps.iter().map(|step| step.frame(sentence, &text, self.types())));
            }
            mentions.sort_by(|a, b| (&a.spans, &a.kind).cmp(&(&b.spans, &b.kind)));
            (mentions, frames)
        });
        Ok(by_document.collect())
    }

    /// The sentences of each passage. A batch takes as many steps as its longest sentence, so
    /// passages are batched by that.
    fn decode<'a>(
        &self,
        passages: impl Iterator<Item = Passage<'a>>,
        explain: bool,
    ) -> Result<Vec<Vec<Decoded>>> {
        let mut numbered: Vec<_> = passages.enumerate().collect();
        numbered.sort_by_cached_key(|(_, passage)| {
            Reverse(passage.iter().map(|sentence| sentence.tokens.len()).max())
        });
        let sorted: Vec<_> = numbered.iter().map(|&(_, passage)| passage).collect();
        let batches = groups(&sorted, BATCH_SIZE).into_par_iter().with_max_len(1);
        let decoded =
            batches.map(|batch| self.network.decode(batch, explain)).collect::<Result<Vec<_>>>()?;
        let mut decoded = decoded.into_iter().flatten();
        let mut by_passage: Vec<_> = sorted.iter().map(|_| Vec::new()).collect();
        for (number, passage) in numbered {
            by_passage[number].extend(decoded.by_ref().take(passage.len()));
        }
        Ok(by_passage)
    }

    fn sentences(&self, document: &Document) -> Result<Vec<Sentence>> {
        let words = split_words(&document.text);
        let ranges = self.architecture.sentences.split(&words, &document.sections);
        self.reader.read(&document.id, &words, &ranges)
    }
}

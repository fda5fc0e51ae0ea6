//! A trained recogniser at work on documents.

use std::cmp::Reverse;

use focalis_doc::{Document, Frame, IndexedText, Mention, Sentences, round_score, split_words};
use focalis_nn::{
    ContextualVectors, Engine, ModelBuilder, ModelFiles, Result, StateRows, Weights, WordStates,
    logit,
};
use rayon::prelude::*;

use crate::architecture::{Architecture, EncoderConfig, Guideline};
use crate::encoder::{Inventory, Reader};
use crate::network::{Decoded, Network};
use crate::passage::{Passage, Sentence, groups, passages};
use crate::recipe::Decoder;

/// The subwords that are decoded in step: enough sentences to fill the decoder's matrix products.
const BATCH_SIZE: usize = 2048;

/// What to compute of each document.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each names a field of `Recognised`")]
pub struct Wanted {
    pub mentions: bool,
    pub frames: bool,
    pub states: bool,
}

impl Wanted {
    /// The mentions alone.
    pub const MENTIONS: Self = Self { mentions: true, frames: false, states: false };
    /// The states alone, which saves the decoding.
    pub const STATES: Self = Self { mentions: false, frames: false, states: true };
}

/// What was wanted of one document; the rest is empty.
#[derive(Default)]
pub struct Recognised {
    /// Sorted, with calibrated scores.
    pub mentions: Vec<Mention>,
    /// Each decision of the pointer.
    pub frames: Vec<Frame>,
    /// The encoder's vector for each word.
    pub states: WordStates,
}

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
        let mut recogniser = Self { network, reader, architecture };
        recogniser.follow_number(0);
        Ok(recogniser)
    }

    /// Splits sentences in this way, and not as in its training.
    pub fn set_sentences(&mut self, sentences: Sentences) {
        self.architecture.sentences = sentences;
    }

    /// Marks texts as the corpora of this guideline did.
    pub fn follow(&mut self, guideline: &str) -> Result<()> {
        self.follow_number(self.architecture.guideline(guideline)?);
        Ok(())
    }

    pub(crate) fn follow_number(&mut self, guideline: usize) {
        self.reader.marking = self.architecture.marking(guideline).into();
    }

    fn guideline(&self) -> Option<&Guideline> {
        self.architecture.guidelines.get(self.reader.marking.guideline)
    }

    /// Whether its decoder is the pointer, which alone has frames to show.
    pub fn has_frames(&self) -> bool {
        self.architecture.decoder == Decoder::Pointer
    }

    /// The types that it marks.
    pub fn types(&self) -> &[String] {
        self.guideline().map_or(&self.architecture.types, |guideline| &guideline.types)
    }

    /// The width of a word's state.
    pub fn state_width(&self) -> usize {
        match &self.architecture.encoder {
            EncoderConfig::Pretrained(config) => config.hidden_size,
            EncoderConfig::Words(config) => config.width,
        }
    }

    /// Reads each document.
    ///
    /// A document's result does not depend on the others or on the number of threads.
    pub fn recognise(&self, documents: &[&Document], wanted: Wanted) -> Result<Vec<Recognised>> {
        let calibration = self.guideline().and_then(|guideline| guideline.calibration);
        let calibration = calibration.unwrap_or(self.architecture.calibration);
        self.recognise_scoring(documents, wanted, |log_odds| {
            round_score(calibration.probability(log_odds))
        })
    }

    /// Like [`recognise`](Self::recognise), with `score` applied to each mention's raw log-odds.
    pub(crate) fn recognise_scoring(
        &self,
        documents: &[&Document],
        wanted: Wanted,
        score: impl Fn(f64) -> f64,
    ) -> Result<Vec<Recognised>> {
        let sentences = documents.par_iter().map(|document| self.sentences(document));
        let sentences: Vec<Vec<Sentence>> = sentences.collect::<Result<_>>()?;
        let passages = sentences.iter().flat_map(|sentences| {
            passages(sentences, self.architecture.context)
                .into_iter()
                .map(|range| &sentences[range])
        });
        let mut decoded = self.decode(passages, wanted)?.into_iter().flatten();
        let types = &self.architecture.types;
        let by_document = documents.iter().zip(&sentences).map(|(document, sentences)| {
            let (text, mut mentions, mut frames) =
                (IndexedText::new(&document.text), Vec::new(), Vec::new());
            let mut states = WordStates::default();
            for (sentence, (Decoded { found, steps }, rows)) in sentences.iter().zip(&mut decoded) {
                if wanted.states {
                    states.push(&sentence.spans, &rows);
                }
                for (words, probability) in found {
                    let mut mention =
                        Mention::new(&types[words.kind], sentence.word_spans(&words), &text);
                    mention.score = Some(score(logit(probability)));
                    mentions.push(mention);
                }
                frames.extend(steps.iter().map(|step| step.frame(sentence, &text, types)));
            }
            mentions.sort_by(|a, b| (&a.spans, &a.kind).cmp(&(&b.spans, &b.kind)));
            Recognised { mentions, frames, states }
        });
        Ok(by_document.collect())
    }

    /// The sentences of each passage. A batch takes as many steps as its longest sentence, so
    /// passages are batched by that.
    fn decode<'a>(
        &self,
        passages: impl Iterator<Item = Passage<'a>>,
        wanted: Wanted,
    ) -> Result<Vec<Vec<(Decoded, StateRows)>>> {
        let mut numbered: Vec<_> = passages.enumerate().collect();
        numbered.sort_by_cached_key(|(_, passage)| {
            Reverse(passage.iter().map(|sentence| sentence.tokens.len()).max())
        });
        let sorted: Vec<_> = numbered.iter().map(|&(_, passage)| passage).collect();
        let batches = groups(&sorted, BATCH_SIZE).into_par_iter().with_max_len(1);
        let decoded =
            batches.map(|batch| self.network.decode(batch, wanted)).collect::<Result<Vec<_>>>()?;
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

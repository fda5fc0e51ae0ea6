//! From words to the encoder's subwords, in overlapping windows where they are many.

use std::ops::Range;

use focalis_doc::Word;
use tokenizers::Tokenizer;

use crate::{BertConfig, Error, Result};

/// Longer windows cost more in attention than they gain in context.
const LONGEST_WINDOW: usize = 256;
/// A longer word is a sequence or a ruler, and its start says as much as the whole.
const MOST_SUBWORDS_A_WORD: usize = 16;

/// A run of words as the encoder reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subwords {
    /// The windows end to end, each between its opening and closing marker.
    pub ids: Vec<u32>,
    /// The length of each window.
    pub lengths: Vec<usize>,
    /// For each id, its word; `None` for the markers.
    pub owners: Vec<Option<usize>>,
    /// For each word, where its first and last subword stand with most context around them.
    pub word_ends: Vec<[usize; 2]>,
}

/// An encoder's tokeniser.
#[derive(Clone)]
pub struct Tokeniser {
    inner: Tokenizer,
    /// The ids of the opening marker, the closing marker and the unknown subword.
    markers: [u32; 3],
    /// Whether a subword includes the space before it, as RoBERTa's do.
    keeps_spaces: bool,
    /// The subwords that fit between the markers.
    capacity: usize,
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Tokeniser(cause.to_string())
}

impl Tokeniser {
    /// Reads a `tokenizer.json` that belongs to an encoder of the given sizes.
    pub fn new(json: &[u8], config: &BertConfig) -> Result<Self> {
        let mut inner = Tokenizer::from_bytes(json).map_err(failure)?;
        // Sentence-embedding models ship with truncation on, which would cut text silently.
        inner.with_padding(None).with_truncation(None).map_err(failure)?;
        let id = |marker| {
            inner.token_to_id(marker).ok_or_else(|| failure(format!("it has no {marker}")))
        };
        let keeps_spaces = id("[CLS]").is_err() && id("<s>").is_ok();
        let [open, close, unknown] =
            if keeps_spaces { ["<s>", "</s>", "<unk>"] } else { ["[CLS]", "[SEP]", "[UNK]"] };
        let markers = [id(open)?, id(close)?, id(unknown)?];
        let (size, rows) = (inner.get_vocab_size(false), config.vocab_size);
        if size > rows {
            return Err(failure(format!("it has {size} subwords, but the encoder only {rows}")));
        }
        match config.max_position_embeddings.min(LONGEST_WINDOW) {
            window @ 4.. => Ok(Self { inner, markers, keeps_spaces, capacity: window - 2 }),
            window => Err(failure(format!("a window of {window} subwords is too short"))),
        }
    }

    /// Lays out windows of this many subwords, with their markers. The encoder must hold them.
    pub fn with_window(self, window: usize) -> Self {
        Self { capacity: window.max(4) - 2, ..self }
    }

    /// The content of a `tokenizer.json`.
    pub fn to_json(&self) -> Result<Vec<u8>> {
        Ok(self.inner.to_string(false).map_err(failure)?.into_bytes())
    }

    /// The id that stands for a subword which is hidden in training.
    pub fn mask(&self) -> u32 {
        let mask = ["[MASK]", "<mask>"].into_iter().find_map(|mask| self.inner.token_to_id(mask));
        mask.unwrap_or(self.markers[2])
    }

    /// The subwords of a word: at least one.
    pub fn split(&self, word: &Word) -> Result<Vec<u32>> {
        let encoding = match self.keeps_spaces && !word.is_attached() {
            true => self.inner.encode_fast(format!(" {}", word.text), false),
            false => self.inner.encode_fast(word.text, false),
        };
        Ok(match encoding.map_err(failure)?.get_ids() {
            [] => vec![self.markers[2]],
            ids => ids[..ids.len().min(MOST_SUBWORDS_A_WORD)].to_vec(),
        })
    }

    /// Lays out the subwords of consecutive words, each as [`split`](Self::split) gave them.
    pub fn lay_out<'a>(&self, words: impl IntoIterator<Item = &'a [u32]>) -> Subwords {
        let [open, close, _] = self.markers;
        let (mut ids, mut owners, mut word_ends) = (Vec::new(), Vec::new(), Vec::new());
        for (number, word) in words.into_iter().enumerate() {
            let first = ids.len();
            ids.extend(word);
            owners.resize(ids.len(), Some(number));
            word_ends.push([first, ids.len() - 1]);
        }
        let mut sentence = Subwords::default();
        let mut best_row = vec![(0, 0); ids.len()];
        for window in windows(ids.len(), self.capacity) {
            for at in window.clone() {
                let context = 1 + (at - window.start).min(window.end - 1 - at);
                best_row[at] =
                    best_row[at].max((context, sentence.ids.len() + 1 + at - window.start));
            }
            sentence.lengths.push(window.len() + 2);
            sentence.ids.extend([&[open], &ids[window.clone()], &[close]].concat());
            sentence.owners.extend([&[None], &owners[window], &[None]].concat());
        }
        sentence.word_ends =
            word_ends.into_iter().map(|ends| ends.map(|at| best_row[at].1)).collect();
        sentence
    }

    /// One sequence of at most `length` subwords, with its markers. The words past it are left out.
    pub fn opening(&self, words: &[Word], length: usize) -> Result<Vec<u32>> {
        let mut ids = vec![self.markers[0]];
        for word in words {
            if ids.len() >= length {
                break;
            }
            ids.extend(self.split(word)?);
        }
        ids.truncate(length.max(2) - 1);
        ids.push(self.markers[1]);
        Ok(ids)
    }

    /// Splits and lays out consecutive words.
    pub fn encode(&self, words: &[Word]) -> Result<Subwords> {
        let words = words.iter().map(|word| self.split(word)).collect::<Result<Vec<_>>>()?;
        Ok(self.lay_out(words.iter().map(Vec::as_slice)))
    }
}

/// Evenly spread windows that cover `length` subwords and overlap by at least a quarter.
fn windows(length: usize, capacity: usize) -> impl Iterator<Item = Range<usize>> {
    let slack = length.saturating_sub(capacity);
    let steps = slack.div_ceil(capacity - capacity / 4);
    (0..=steps).map(move |step| {
        let start = slack * step / steps.max(1);
        start..length.min(start + capacity)
    })
}

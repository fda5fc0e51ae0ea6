//! From a document's words to tokens.

use std::ops::Range;
use std::sync::Arc;

use focalis_doc::Word;
use focalis_nn::{ContextualVectors, Error, Result, Tokeniser, Vocabulary};
use rayon::prelude::*;

use super::{characters, shapes};
use crate::architecture::EncoderConfig;
use crate::marking::Marking;
use crate::passage::{Sentence, Token};

/// What numbers a word's pieces: the content of a model's `tokenizer.json`.
#[derive(Clone)]
pub(crate) enum Inventory {
    Subwords(Arc<Tokeniser>),
    Words(Arc<Vocabulary>),
}

impl Inventory {
    pub fn from_json(json: Option<&[u8]>, encoder: &EncoderConfig) -> Result<Self> {
        let json = json.ok_or_else(|| Error::Tokeniser("its file is missing".into()))?;
        Ok(match encoder {
            EncoderConfig::Pretrained(config) => {
                Self::Subwords(Tokeniser::new(json, config)?.into())
            }
            EncoderConfig::Words(config) => {
                Self::Words(Vocabulary::from_json(json, config.vectors[0])?.into())
            }
        })
    }

    pub fn to_json(&self) -> Result<Vec<u8>> {
        match self {
            Self::Subwords(tokeniser) => tokeniser.to_json(),
            Self::Words(vocabulary) => vocabulary.to_json(),
        }
    }

    /// Hides which word a token is.
    pub fn mask(&self, token: &mut Token) {
        match self {
            Self::Subwords(tokeniser) => token.pieces.fill(tokeniser.mask()),
            Self::Words(_) => token.pieces.clear(),
        }
    }

    fn token(&self, word: &Word) -> Result<Token> {
        Ok(match self {
            Self::Subwords(tokeniser) => {
                let pieces = tokeniser.split(word)?;
                Token { size: pieces.len(), pieces, shape: shapes::of(word), ..Token::default() }
            }
            Self::Words(vocabulary) => Token {
                pieces: vocabulary.rows(word.text).into_iter().map(|row| row as u32).collect(),
                spelling: characters::spelling(word.text),
                size: 1,
                ..Token::default()
            },
        })
    }
}

#[derive(Clone)]
pub(crate) struct Reader {
    pub inventory: Inventory,
    /// What its sentences are read for.
    pub marking: Arc<Marking>,
    contextual: Option<Arc<ContextualVectors>>,
}

impl Reader {
    /// Refuses contextual vectors that are not those which the encoder needs.
    pub fn new(
        inventory: Inventory,
        contextual: Option<ContextualVectors>,
        encoder: &EncoderConfig,
    ) -> Result<Self> {
        let needed = match encoder {
            EncoderConfig::Words(config) => config.contextual,
            EncoderConfig::Pretrained(_) => 0,
        };
        match contextual.as_ref().map_or(0, ContextualVectors::width) {
            given if given == needed => Ok(Self {
                inventory,
                marking: Arc::default(),
                contextual: contextual.map(Arc::new),
            }),
            0 => Err(Error::Weights("it needs contextual vectors; pass --vectors".into())),
            _ if needed == 0 => Err(Error::Weights("it takes no contextual vectors".into())),
            given => Err(Error::Weights(format!(
                "it needs contextual vectors of {needed} values, and these have {given}"
            ))),
        }
    }

    /// The sentences at `ranges` among the words of the document `id`.
    pub fn read(&self, id: &str, words: &[Word], ranges: &[Range<usize>]) -> Result<Vec<Sentence>> {
        let vectors = self.contextual.as_ref().map(|file| file.of_words(id, words)).transpose()?;
        let vectors = vectors.unwrap_or_default();
        let width = vectors.len() / words.len().max(1);
        let token = |at: usize| {
            let contextual = vectors[at * width..][..width].to_vec();
            Ok(Token { contextual, ..self.inventory.token(&words[at])? })
        };
        let sentence = |range: &Range<usize>| {
            let spans = words[range.clone()].iter().map(|word| word.span).collect();
            let tokens = range.clone().map(token).collect::<Result<_>>()?;
            Ok(Sentence { tokens, spans, marking: Arc::clone(&self.marking) })
        };
        ranges.par_iter().map(sentence).collect()
    }
}

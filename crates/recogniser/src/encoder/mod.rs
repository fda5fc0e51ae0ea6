//! From text to a vector for each word.

mod characters;
mod reader;
mod shapes;
mod subwords;
mod words;

use std::sync::Arc;

use candle_core::Tensor;
use focalis_nn::{Backend, Error, Init, Linear, ModelBuilder, Noise, Result, StateRows, pick_rows};

use crate::architecture::{Architecture, EncoderConfig};
use crate::marking::{self, Marking};
use crate::passage::Passage;
pub(crate) use reader::{Inventory, Reader};
use subwords::SubwordEncoder;
use words::WordEncoder;
pub(crate) use words::WordsConfig;

/// One row for each word of some passages.
pub(crate) struct Encoded {
    pub words: Tensor,
    /// What the encoder was given for each word, if the decoder is to see that too.
    pub inputs: Option<Tensor>,
    /// One for each sentence.
    pub markings: Vec<Arc<Marking>>,
}

impl Encoded {
    pub fn join(parts: &[Self]) -> Result<Self> {
        let words: Vec<_> = parts.iter().map(|part| &part.words).collect();
        let inputs: Option<Vec<_>> = parts.iter().map(|part| part.inputs.as_ref()).collect();
        let inputs = inputs.map(|inputs| Tensor::cat(&inputs, 0)).transpose()?;
        let markings = parts.iter().flat_map(|part| part.markings.clone()).collect();
        Ok(Self { words: Tensor::cat(&words, 0)?, inputs, markings })
    }
}

enum Body {
    Subwords(Box<SubwordEncoder>),
    Words(Box<WordEncoder>),
}

pub(crate) struct Encoder {
    body: Body,
    word: Linear,
    /// A row for each guideline. It comes after the body, whose states so serve them all.
    guidelines: Option<Tensor>,
    /// The width of [`Encoded::inputs`].
    pub input_width: Option<usize>,
    backend: Backend,
}

impl Encoder {
    /// The name of the one tensor that has a row for each guideline.
    pub const GUIDELINES: &str = "guidelines";

    pub fn new(
        builder: &mut ModelBuilder,
        architecture: &Architecture,
        inventory: &Inventory,
    ) -> Result<Self> {
        let (body, inputs, outputs) = match (&architecture.encoder, inventory) {
            (EncoderConfig::Pretrained(config), Inventory::Subwords(tokeniser)) => {
                let body = SubwordEncoder::new(builder, config, architecture, tokeniser)?;
                (Body::Subwords(body.into()), config.hidden_size, 2 * config.hidden_size)
            }
            (EncoderConfig::Words(config), Inventory::Words(_)) => {
                let body = WordEncoder::new(builder, config)?;
                (Body::Words(body.into()), config.input_width(), config.width)
            }
            _ => return Err(Error::Tokeniser("it belongs to another kind of encoder".into())),
        };
        let word = Linear::new(builder, "word", outputs, architecture.width)?;
        let shape = [architecture.guidelines.len(), architecture.width];
        let guidelines =
            (shape[0] > 0).then(|| builder.tensor(Self::GUIDELINES, &shape, Init::Normal(0.3)));
        Ok(Self {
            body,
            word,
            guidelines: guidelines.transpose()?,
            input_width: architecture.pointer.feed_input.then_some(inputs),
            backend: builder.backend(),
        })
    }

    pub fn forward(
        &self,
        passages: &[Passage],
        dropout: f32,
        noise: &mut Noise,
    ) -> Result<Encoded> {
        self.project(self.read(passages, dropout, noise)?, passages, dropout, noise)
    }

    /// The words as the encoder itself leaves them.
    pub fn read(&self, passages: &[Passage], dropout: f32, noise: &mut Noise) -> Result<Encoded> {
        let keeps_inputs = self.input_width.is_some();
        let (inputs, words) = match &self.body {
            Body::Subwords(body) => {
                let inputs = keeps_inputs.then(|| body.inputs(passages)).transpose()?;
                (inputs, body.forward(passages, noise)?)
            }
            Body::Words(body) => {
                let inputs = noise.dropout(self.backend, body.inputs(passages)?, dropout)?;
                let states = body.forward(&inputs, passages, dropout, noise)?;
                (keeps_inputs.then_some(inputs), states)
            }
        };
        Ok(Encoded { words, inputs, markings: marking::of_sentences(passages) })
    }

    /// Brings what was [`read`](Self::read) to the decoder's width.
    pub fn project(
        &self,
        read: Encoded,
        passages: &[Passage],
        dropout: f32,
        noise: &mut Noise,
    ) -> Result<Encoded> {
        let mut words = self.word.forward(&noise.dropout(self.backend, read.words, dropout)?)?;
        if let Some(table) = &self.guidelines {
            let sentences = passages.iter().copied().flatten();
            let rows = sentences
                .flat_map(|one| std::iter::repeat_n(one.marking.guideline, one.tokens.len()));
            words = (words + pick_rows(table, rows)?)?;
        }
        let words = noise.dropout(self.backend, self.backend.gelu(&words)?, dropout)?;
        Ok(Encoded { words, ..read })
    }

    /// What a later stage gets of the words that were [`read`](Self::read).
    pub fn states(&self, read: &Encoded) -> Result<StateRows> {
        match &self.body {
            Body::Subwords(_) => {
                let ends = read.words.chunk(2, 1)?;
                StateRows::new(&((&ends[0] + &ends[1])? * 0.5)?)
            }
            Body::Words(_) => StateRows::new(&read.words),
        }
    }
}

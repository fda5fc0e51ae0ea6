//! A pretrained encoder. A word's vector comes from its first and last subword.

use std::sync::Arc;

use candle_core::Tensor;
use focalis_nn::{Bert, BertConfig, Init, ModelBuilder, Noise, Result, Tokeniser, pick_rows};

use super::shapes::{MARKER, SHAPES};
use crate::architecture::Architecture;
use crate::passage::{Passage, tokens};

pub(super) struct SubwordEncoder {
    bert: Bert,
    tokeniser: Arc<Tokeniser>,
    shapes: Tensor,
    /// Where sentences are read together: a row for the words that begin one, and one for the rest.
    openings: Option<Tensor>,
    is_frozen: bool,
}

impl SubwordEncoder {
    pub fn new(
        builder: &mut ModelBuilder,
        config: &BertConfig,
        architecture: &Architecture,
        tokeniser: &Arc<Tokeniser>,
    ) -> Result<Self> {
        let is_frozen = architecture.freeze_encoder;
        let bert = |builder: &mut ModelBuilder| Bert::new(builder, config);
        let bert = if is_frozen { builder.freezing(bert) } else { bert(builder) }?;
        let mut table = |name: &str, rows| {
            let name = if is_frozen { name.to_owned() } else { format!("encoder.{name}") };
            builder.tensor(&name, &[rows, config.hidden_size], Init::Zeros)
        };
        Ok(Self {
            bert,
            tokeniser: Arc::clone(tokeniser),
            shapes: table("shapes", SHAPES)?,
            openings: (architecture.context > 0).then(|| table("openings", 2)).transpose()?,
            is_frozen,
        })
    }

    /// The embedding of each word's first subword.
    pub fn inputs(&self, passages: &[Passage]) -> Result<Tensor> {
        self.bert.embed(&tokens(passages).map(|token| token.pieces[0]).collect::<Vec<_>>())
    }

    pub fn forward(&self, passages: &[Passage], noise: &mut Noise) -> Result<Tensor> {
        let (mut ids, mut lengths, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        let (mut shapes, mut openings) = (Vec::new(), Vec::new());
        for passage in passages {
            let words: Vec<_> =
                passage.iter().flat_map(|sentence| sentence.tokens.iter().enumerate()).collect();
            let laid_out = self.tokeniser.lay_out(words.iter().map(|(_, token)| &token.pieces[..]));
            ends.extend(laid_out.word_ends.iter().flatten().map(|row| ids.len() + row));
            ids.extend(laid_out.ids);
            lengths.extend(laid_out.lengths);
            for word in laid_out.owners.into_iter().map(|owner| owner.map(|word| words[word])) {
                shapes.push(word.map_or(MARKER, |(_, token)| token.shape));
                openings.push(usize::from(matches!(word, Some((0, _)))));
            }
        }
        let mut features = pick_rows(&self.shapes, shapes)?;
        if let Some(table) = &self.openings {
            features = (features + pick_rows(table, openings)?)?;
        }
        let subwords = if self.is_frozen {
            // No gradient passes through it, so what is learned is added after it.
            (self.bert.forward(&ids, &lengths, None, &mut Noise::off())? + features)?
        } else {
            self.bert.forward(&ids, &lengths, Some(&features), noise)?
        };
        let word_count = ends.len() / 2;
        Ok(pick_rows(&subwords, ends)?.reshape((word_count, ()))?)
    }
}

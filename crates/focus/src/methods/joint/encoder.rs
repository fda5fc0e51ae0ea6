//! An encoder that the ranker fine-tunes for itself.

use candle_core::Tensor;
use focalis_doc::Span;
use focalis_nn::{
    Bert, BertConfig, Init, ModelBuilder, Noise, Result, StateRows, Subwords, Tokeniser,
    WordStates, indices, pick_rows,
};
use rayon::prelude::*;

use super::network::sum_by;
use crate::outline::Outline;

/// Most abstracts fit, and so are read beside their title.
const LONGEST_PASSAGE: usize = 512;

/// Consecutive sentences that are encoded together.
pub(super) struct Passage {
    subwords: Subwords,
    /// For each subword, whether it is part of a mention.
    marks: Vec<usize>,
    /// Where each word lies.
    spans: Vec<Span>,
}

pub(super) struct OwnEncoder {
    bert: Bert,
    marks: Tensor,
    pub tokeniser: Tokeniser,
    window: usize,
}

impl OwnEncoder {
    pub fn new(
        builder: &mut ModelBuilder,
        config: &BertConfig,
        tokeniser: Tokeniser,
    ) -> Result<Self> {
        let window = config.max_position_embeddings.min(LONGEST_PASSAGE);
        Ok(Self {
            bert: Bert::new(builder, config)?,
            marks: builder.tensor("encoder.marks", &[2, config.hidden_size], Init::Zeros)?,
            tokeniser: tokeniser.with_window(window),
            window,
        })
    }

    /// The whole text, in order.
    pub fn passages(&self, outline: &Outline) -> Result<Vec<Passage>> {
        let pieces = outline
            .words
            .iter()
            .map(|word| self.tokeniser.split(word))
            .collect::<Result<Vec<_>>>()?;
        let mut is_marked = vec![false; pieces.len()];
        let places = outline.entities.iter().flat_map(|mentioned| &mentioned.places);
        places
            .flat_map(|place| &place.mention.spans)
            .for_each(|&span| is_marked[outline.words_in(span)].fill(true));
        let (mut cuts, mut size) = (vec![0], 0);
        for sentence in &outline.sentences {
            let own: usize = pieces[sentence.words.clone()].iter().map(Vec::len).sum();
            if size > 0 && size + own + 2 > self.window {
                cuts.push(sentence.words.start);
                size = 0;
            }
            size += own;
        }
        cuts.push(pieces.len());
        let passages = cuts.windows(2).map(|cut| {
            let subwords = self.tokeniser.lay_out(pieces[cut[0]..cut[1]].iter().map(Vec::as_slice));
            let marks = subwords
                .owners
                .iter()
                .map(|owner| usize::from(owner.is_some_and(|word| is_marked[cut[0] + word])));
            let spans = outline.words[cut[0]..cut[1]].iter().map(|word| word.span).collect();
            Passage { marks: marks.collect(), subwords, spans }
        });
        Ok(passages.filter(|passage| !passage.spans.is_empty()).collect())
    }

    /// A row for each word: the mean of its first and last subword.
    fn encode(&self, passages: &[&Passage], noise: &mut Noise) -> Result<Tensor> {
        let (mut ids, mut lengths, mut ends) = (Vec::<u32>::new(), Vec::new(), Vec::new());
        for Passage { subwords, .. } in passages {
            ends.extend(subwords.word_ends.iter().map(|rows| rows.map(|row| ids.len() + row)));
            ids.extend(&subwords.ids);
            lengths.extend(&subwords.lengths);
        }
        let marks = pick_rows(
            &self.marks,
            passages.iter().flat_map(|passage| passage.marks.iter().copied()),
        )?;
        let states = self.bert.forward(&ids, &lengths, Some(&marks), noise)?;
        let end = |which: usize| pick_rows(&states, ends.iter().map(|rows| rows[which]));
        Ok(((end(0)? + end(1)?)? * 0.5)?)
    }

    /// For inference.
    pub fn states(&self, outline: &Outline) -> Result<WordStates> {
        let (passages, mut states) = (self.passages(outline)?, WordStates::default());
        let rows = passages
            .par_iter()
            .map(|passage| StateRows::new(&self.encode(&[passage], &mut Noise::off())?));
        for (passage, rows) in passages.iter().zip(rows.collect::<Result<Vec<_>>>()?) {
            states.push(&passage.spans, &rows);
        }
        Ok(states)
    }

    /// For training: the mean of the words in each span of each document.
    pub fn pool(&self, documents: &[(&[Passage], &[Span])], noise: &mut Noise) -> Result<Tensor> {
        let (mut members, mut owners, mut sizes, mut first) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for (passages, spans) in documents {
            let words: Vec<_> =
                passages.iter().flat_map(|passage| passage.spans.iter().copied()).collect();
            for own in spans.iter().map(|span| span.among(&words)) {
                members.extend(first + own.start..first + own.end);
                owners.resize(members.len(), sizes.len());
                sizes.push(own.len().max(1) as f32);
            }
            first += words.len();
        }
        let words = self.encode(
            &documents.iter().flat_map(|(passages, _)| *passages).collect::<Vec<_>>(),
            noise,
        )?;
        let sums =
            sum_by(&pick_rows(&words, members)?, &indices(owners, words.device())?, sizes.len())?;
        Ok(sums.broadcast_div(&Tensor::new(sizes, words.device())?.unsqueeze(1)?)?)
    }
}

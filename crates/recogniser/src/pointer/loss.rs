//! The decoder in training, where all frames are known and only the LSTM is sequential.
//!
//! The frames of all sentences form one matrix, and masks keep the sentences apart.

use std::sync::Arc;

use candle_core::{Device, Tensor};
use focalis_nn::{Noise, Result, pick_rows, softmax};

use super::partial::Evidence;
use super::trace::{Cursor, Move};
use super::{Memory, Pointer, cues};
use crate::architecture::Scorer;
use crate::encoder::Encoded;
use crate::marking::{Coverage, Marking};
use crate::mention::Gold;
use crate::network::Pass;

/// Added to a score, it leaves no probability.
const FORBIDDEN: f32 = -1e4;

/// The paths through a batch. Unless noted, a list has one item a frame.
#[derive(Default)]
struct Frames {
    /// The number of frames in each sentence.
    lengths: Vec<usize>,
    words: Vec<usize>,
    phases: Vec<usize>,
    /// The frame at which the partial mention began.
    partial_starts: Vec<usize>,
    /// The frames that end a mention, and so fill the memory.
    stored: Vec<usize>,
    /// The part of `stored` that a frame can recall.
    visible: Vec<std::ops::Range<usize>>,
    evidence: Evidence,
    /// For each frame and type: zero unless it is foreign.
    own_types: Vec<f32>,
    /// For each frame and key: zero for a legal move, and the two biases that it gets.
    legality: Vec<f32>,
    biases: [Vec<u32>; 2],
}

impl Frames {
    fn new(
        gold: &[Gold],
        markings: &[Arc<Marking>],
        paths: Vec<Vec<Move>>,
        types: usize,
        is_partial: bool,
    ) -> Self {
        let keys = 1 + types + gold.iter().map(|sentence| sentence.length).sum::<usize>();
        let (mut frames, mut first_word) = (Self::default(), 0);
        for ((&Gold { length, mentions }, marking), moves) in gold.iter().zip(markings).zip(paths) {
            let first_stored = frames.stored.len();
            let mut cursor = Cursor::new(length);
            frames.lengths.push(moves.len());
            for made in moves {
                let frame = frames.words.len();
                frames.words.push(first_word + cursor.last_word());
                frames.phases.push(cues::phase(&cursor));
                frames.partial_starts.push(frame + 1 - cursor.partial().len());
                frames.visible.push(first_stored..frames.stored.len());
                let right = cursor.right_move(mentions);
                // Where gold has a mention of an unmarked type, it has all that begin there.
                // Otherwise nothing would teach the decoder to stop after one.
                let mut open = marking.unmarked.clone();
                let from_here = || mentions.iter().filter(|gold| gold.words[0] == cursor.start());
                open.retain(|&kind| !from_here().any(|gold| gold.kind == kind));
                frames.evidence.add(right, cues::key_row(right, types, first_word), &open, types);
                if is_partial
                    && matches!(right, Move::Join(_))
                    && let Some(aim) = cursor.aim(mentions)
                {
                    frames.evidence.add_aim(aim.kind);
                }
                let legality = |kind| if marking.foreign.contains(&kind) { FORBIDDEN } else { 0.0 };
                frames.own_types.extend((0..types).map(legality));
                frames.legality.resize((frame + 1) * keys, FORBIDDEN);
                frames.biases.iter_mut().for_each(|biases| biases.resize((frame + 1) * keys, 0));
                for candidate in cursor.legal_moves(types, &marking.foreign) {
                    let cell = frame * keys + cues::key_row(candidate, types, first_word);
                    frames.legality[cell] = 0.0;
                    for (biases, bias) in
                        frames.biases.iter_mut().zip(cues::biases(&cursor, candidate))
                    {
                        biases[cell] = bias as u32;
                    }
                }
                if matches!(made, Move::End(_)) {
                    frames.stored.push(frame);
                }
                cursor.apply(made);
            }
            first_word += length;
        }
        frames
    }

    fn count(&self) -> usize {
        self.words.len()
    }

    /// A matrix of one row a frame that forbids what is not `allowed(frame, column)`.
    fn mask(
        &self,
        columns: usize,
        device: &Device,
        allowed: impl Fn(usize, usize) -> bool,
    ) -> Result<Tensor> {
        let cell = |at: usize| if allowed(at / columns, at % columns) { 0.0 } else { FORBIDDEN };
        let cells = Tensor::from_iter((0..self.count() * columns).map(cell), device)?;
        Ok(cells.reshape((self.count(), columns))?)
    }
}

impl Pointer {
    /// The summed negative log-probability of the right moves.
    pub fn loss(
        &self,
        encoded: &Encoded,
        gold: &[Gold],
        pass: Pass,
        noise: &mut Noise,
    ) -> Result<Tensor> {
        let (keys, device) = (self.keys(&encoded.words)?, encoded.words.device());
        let paths = self.paths(encoded, gold, pass, noise)?;
        let is_partial = pass.coverage != Coverage::Whole;
        let frames = Frames::new(gold, &encoded.markings, paths, self.types, is_partial);
        let rows = |table: &Tensor, rows: &[usize]| pick_rows(table, rows.iter().copied());

        let feeds = rows(&Self::feeds(encoded)?, &frames.words)?;
        let hidden =
            self.lstm.forward(&(&feeds + rows(&self.phases, &frames.phases)?)?, &frames.lengths)?;
        let mut knowledge = Tensor::cat(&[feeds.narrow(1, 0, self.width)?, hidden], 1)?;
        if let Some(memory) = &self.memory {
            let partials = self.pool_partials(memory, &knowledge, &frames)?;
            let recalled = self.recall(memory, &partials, &frames)?;
            knowledge = Tensor::cat(&[knowledge, partials, recalled], 1)?;
        }
        let queries = self.query.forward(&knowledge)?;
        let queries = noise.dropout(self.backend, self.backend.gelu(&queries)?, pass.dropout)?;

        let shape = (frames.count(), keys.dim(0)?);
        let legality = Tensor::from_vec(frames.legality, shape, device)?;
        let affinities = self.affinities(&queries, &keys)?;
        let own_types = Tensor::from_vec(frames.own_types, (shape.0, self.types), device)?;
        let aims = (affinities.narrow(1, 1, self.types)? + own_types)?;
        let mut scores = (affinities + legality)?;
        let biases = self.biases.forward(&queries)?;
        for chosen in frames.biases.into_iter().take(1 + usize::from(self.design.history)) {
            scores = (scores + biases.gather(&Tensor::from_vec(chosen, shape, device)?, 1)?)?;
        }
        frames.evidence.loss(&scores, &aims)
    }

    /// Equation 4, for each query and key.
    fn affinities(&self, queries: &Tensor, keys: &Tensor) -> Result<Tensor> {
        let products = self.backend.linear(queries, &keys.narrow(1, 0, self.width)?, None)?;
        let products = (products * f64::from(self.key_scale()))?;
        let biaffine = || products.broadcast_add(&keys.narrow(1, self.width, 1)?.t()?);
        Ok(match self.design.scorer {
            Scorer::Product => products,
            Scorer::Biaffine => biaffine()?,
            Scorer::BiaffineTanh => biaffine()?.tanh()?,
        })
    }

    /// For each frame, the attention-weighted sum of the states of its partial mention.
    fn pool_partials(&self, memory: &Memory, states: &Tensor, frames: &Frames) -> Result<Tensor> {
        let scores = self.backend.linear(
            &memory.pool_score,
            &memory.pool_hidden.forward(states)?.tanh()?,
            None,
        )?;
        let inside = |frame, other| (frames.partial_starts[frame]..=frame).contains(&other);
        self.weighted_sum(
            &frames.mask(frames.count(), states.device(), inside)?.broadcast_add(&scores)?,
            states,
        )
    }

    /// For each frame, the attention-weighted sum of the empty entry and the mentions before it.
    fn recall(&self, memory: &Memory, partials: &Tensor, frames: &Frames) -> Result<Tensor> {
        let rows = [0].into_iter().chain(frames.stored.iter().map(|frame| frame + 1));
        let entries = pick_rows(&Tensor::cat(&[&memory.empty, partials], 0)?, rows)?;
        let products = self.backend.linear(partials, &memory.key.forward(&entries)?, None)?;
        let visible =
            |frame: usize, entry: usize| entry == 0 || frames.visible[frame].contains(&(entry - 1));
        let mask = frames.mask(1 + frames.stored.len(), partials.device(), visible)?;
        self.weighted_sum(&((products * f64::from(self.memory_scale()))? + mask)?, &entries)
    }

    fn weighted_sum(&self, scores: &Tensor, values: &Tensor) -> Result<Tensor> {
        Ok(self.backend.linear(&softmax(scores)?, &values.t()?, None)?)
    }
}

//! Greedy decoding of many sentences in step, on plain slices.
//!
//! This mirrors [`super::loss`]; a test holds the two to the same probabilities.

use candle_core::Tensor;
use focalis_kernels::{gelu, vector};
use focalis_nn::Result;

use super::cues::{self, BIASES};
use super::trace::{Cursor, Move};
use super::{Memory, Pointer, Step};
use crate::architecture::Scorer;
use crate::encoder::Encoded;
use crate::mention::Found;
use crate::network::Decoded;

/// The frames that a sentence may use accrue word by word. So even a model that would never move
/// on takes linear time, and still reads to the end.
const FRAMES_AT_FIRST: usize = 256;
const FRAMES_A_WORD: usize = 16;

/// The decoding of one sentence.
struct Lane {
    sentence: usize,
    first_word: usize,
    cursor: Cursor,
    frames: usize,
    hidden: Vec<f32>,
    cell: Vec<f32>,
    /// The states of the partial mention's frames, and the pooling score of each.
    states: Vec<f32>,
    pool_scores: Vec<f32>,
    /// Their weighted sum.
    pooled: Vec<f32>,
    probability: f64,
    /// The empty entry and then the emitted mentions, and the key of each.
    memory: Vec<f32>,
    memory_keys: Vec<f32>,
    confidences: Vec<f64>,
}

/// The tensors that a step reads, as plain rows.
struct Tables {
    feeds: Vec<f32>,
    keys: Vec<f32>,
    phases: Vec<f32>,
}

fn row(table: &[f32], number: usize, width: usize) -> &[f32] {
    &table[number * width..][..width]
}

fn weighted_sum(mut scores: Vec<f32>, rows: &[f32]) -> Vec<f32> {
    vector::softmax(&mut scores);
    let mut sum = vec![0.0; rows.len() / scores.len()];
    for (row, &weight) in rows.chunks_exact(sum.len()).zip(&scores) {
        vector::add_scaled(&mut sum, row, weight);
    }
    sum
}

/// The likeliest move; the earliest of equals.
pub(super) fn likeliest(options: &[(Move, f32)]) -> (Move, f32) {
    options.iter().fold(options[0], |best, &option| if option.1 > best.1 { option } else { best })
}

fn plain(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.flatten_all()?.to_vec1()?)
}

impl Pointer {
    /// The mentions of sentences of the given `lengths`.
    pub fn decode(
        &self,
        encoded: &Encoded,
        lengths: &[usize],
        explain: bool,
    ) -> Result<Vec<Decoded>> {
        let mut steps: Vec<Vec<Step>> = lengths.iter().map(|_| Vec::new()).collect();
        let found = self.decode_with(encoded, lengths, |sentence, cursor, options| {
            let chosen = likeliest(options);
            if explain {
                steps[sentence].push(Step::new(cursor.partial(), options, chosen.0));
            }
            chosen
        })?;
        Ok(found.into_iter().zip(steps).map(|(found, steps)| Decoded { found, steps }).collect())
    }

    /// Decodes, letting `choose` pick for a sentence among the legal moves and their probabilities.
    ///
    /// A mention's probability is the product of those of its moves.
    pub fn decode_with(
        &self,
        encoded: &Encoded,
        lengths: &[usize],
        mut choose: impl FnMut(usize, &Cursor, &[(Move, f32)]) -> (Move, f32),
    ) -> Result<Vec<Vec<Found>>> {
        let tables = Tables {
            feeds: plain(&Self::feeds(encoded)?)?,
            keys: plain(&self.keys(&encoded.words)?)?,
            phases: plain(&self.phases)?,
        };
        let mut lanes = self.open_lanes(lengths)?;
        let mut found = vec![Vec::new(); lengths.len()];
        loop {
            for lane in lanes.extract_if(.., |lane| lane.cursor.is_finished()) {
                found[lane.sentence] =
                    lane.cursor.into_mentions().into_iter().zip(lane.confidences).collect();
            }
            if lanes.is_empty() {
                return Ok(found);
            }
            let states = self.advance(&mut lanes, &tables)?;
            let knowledge = match &self.memory {
                Some(memory) => self.recall_for(&mut lanes, memory, &states)?,
                None => states,
            };
            let queries = gelu::forward(&self.query.apply(&knowledge)?);
            let biases = self.biases.apply(&queries)?;
            for (at, lane) in lanes.iter_mut().enumerate() {
                let options = self.options(
                    lane,
                    &encoded.markings[lane.sentence].foreign,
                    row(&queries, at, self.width),
                    row(&biases, at, BIASES),
                    &tables,
                );
                let (chosen, probability) = choose(lane.sentence, &lane.cursor, &options);
                self.make_move(lane, chosen, probability)?;
            }
        }
    }

    fn open_lanes(&self, lengths: &[usize]) -> Result<Vec<Lane>> {
        let (mut empty_memory, mut empty_key) = (Vec::new(), Vec::new());
        if let Some(memory) = &self.memory {
            empty_memory = plain(&memory.empty)?;
            empty_key = memory.key.apply(&empty_memory)?;
        }
        let mut words = 0;
        let lanes = lengths.iter().enumerate().map(|(number, &length)| {
            words += length;
            Lane {
                sentence: number,
                first_word: words - length,
                cursor: Cursor::new(length),
                frames: 0,
                hidden: vec![0.0; self.width],
                cell: vec![0.0; self.width],
                states: Vec::new(),
                pool_scores: Vec::new(),
                pooled: Vec::new(),
                probability: 1.0,
                memory: empty_memory.clone(),
                memory_keys: empty_key.clone(),
                confidences: Vec::new(),
            }
        });
        Ok(lanes.collect())
    }

    /// Feeds each lane's last word to the LSTM, and returns the new states.
    fn advance(&self, lanes: &mut [Lane], tables: &Tables) -> Result<Vec<f32>> {
        let width = self.width;
        let word = |lane: &Lane| {
            row(&tables.feeds, lane.first_word + lane.cursor.last_word(), self.feed_width)
        };
        let (mut inputs, mut hidden, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for lane in lanes.iter() {
            let phase = row(&tables.phases, cues::phase(&lane.cursor), self.feed_width);
            inputs.extend(word(lane).iter().zip(phase).map(|(word, phase)| word + phase));
            hidden.extend(&lane.hidden);
            cells.extend(&lane.cell);
        }
        self.lstm.step(&inputs, &mut hidden, &mut cells)?;
        let mut states = Vec::with_capacity(2 * inputs.len());
        for (at, lane) in lanes.iter_mut().enumerate() {
            lane.hidden.copy_from_slice(row(&hidden, at, width));
            lane.cell.copy_from_slice(row(&cells, at, width));
            states.extend(&word(lane)[..width]);
            states.extend(&lane.hidden);
        }
        Ok(states)
    }

    /// Each lane's state, its pooled partial mention, and what that recalls.
    fn recall_for(&self, lanes: &mut [Lane], memory: &Memory, states: &[f32]) -> Result<Vec<f32>> {
        let (width, pool_score) = (2 * self.width, plain(&memory.pool_score)?);
        let mut pool_hidden = memory.pool_hidden.apply(states)?;
        vector::tanh(&mut pool_hidden);
        let mut inputs = Vec::new();
        for (at, lane) in lanes.iter_mut().enumerate() {
            let state = row(states, at, width);
            lane.states.extend(state);
            lane.pool_scores
                .push(vector::dot(row(&pool_hidden, at, pool_score.len()), &pool_score));
            let partial = weighted_sum(lane.pool_scores.clone(), &lane.states);
            let affinity = |key| vector::dot(&partial, key) * self.memory_scale();
            let recalled = weighted_sum(
                lane.memory_keys.chunks_exact(width).map(affinity).collect(),
                &lane.memory,
            );
            inputs.extend(state.iter().chain(&partial).chain(&recalled));
            lane.pooled = partial;
        }
        Ok(inputs)
    }

    /// The legal moves with their probabilities.
    fn options(
        &self,
        lane: &Lane,
        foreign: &[usize],
        query: &[f32],
        biases: &[f32],
        tables: &Tables,
    ) -> Vec<(Move, f32)> {
        if lane.frames >= FRAMES_AT_FIRST + FRAMES_A_WORD * lane.cursor.start() {
            return vec![(Move::Next, 1.0)];
        }
        let moves: Vec<Move> = lane.cursor.legal_moves(self.types, foreign).collect();
        let score = |&candidate: &Move| {
            let key = row(
                &tables.keys,
                cues::key_row(candidate, self.types, lane.first_word),
                self.key_width,
            );
            let [distance, history] = cues::biases(&lane.cursor, candidate);
            let product = vector::dot(query, &key[..self.width]) * self.key_scale();
            let affinity = match self.design.scorer {
                Scorer::Product => product,
                Scorer::Biaffine => product + key[self.width],
                Scorer::BiaffineTanh => (product + key[self.width]).tanh(),
            };
            affinity + biases[distance] + if self.design.history { biases[history] } else { 0.0 }
        };
        let mut scores: Vec<f32> = moves.iter().map(score).collect();
        vector::softmax(&mut scores);
        moves.into_iter().zip(scores).collect()
    }

    fn make_move(&self, lane: &mut Lane, chosen: Move, probability: f32) -> Result<()> {
        lane.cursor.apply(chosen);
        lane.frames += 1;
        lane.probability *= f64::from(probability);
        if let Move::End(_) = chosen {
            lane.confidences.push(lane.probability);
            if let Some(memory) = &self.memory {
                lane.memory.extend(&lane.pooled);
                lane.memory_keys.extend(memory.key.apply(&lane.pooled)?);
            }
        }
        if !matches!(chosen, Move::Join(_)) {
            lane.states.clear();
            lane.pool_scores.clear();
            lane.probability = 1.0;
        }
        Ok(())
    }
}

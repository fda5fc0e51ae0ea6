//! Greedy decoding of many sentences in step, on plain slices.
//!
//! This mirrors [`crate::loss`]; a test holds the two to the same probabilities.

use candle_core::Tensor;
use focalis_kernels::{gelu, vector};
use focalis_nn::{Noise, Result};
use rayon::prelude::*;

use crate::cues::{self, BIASES};
use crate::network::Network;
use crate::sentence::{Sentence, groups};
use crate::trace::{Cursor, Move, WordMention};

/// The frames that a sentence may use accrue word by word. So even a model that would never move
/// on takes linear time, and still reads to the end.
const FRAMES_AT_FIRST: usize = 256;
const FRAMES_A_WORD: usize = 16;

/// A mention with the product of the probabilities of its moves.
pub(crate) type Found = (WordMention, f64);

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
    probability: f64,
    /// The empty entry and then the emitted mentions, and the key of each.
    memory: Vec<f32>,
    memory_keys: Vec<f32>,
    confidences: Vec<f64>,
}

/// The tensors that a step reads, as plain rows.
struct Tables {
    words: Vec<f32>,
    keys: Vec<f32>,
    phases: Vec<f32>,
    pool_score: Vec<f32>,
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
fn likeliest(options: &[(Move, f32)]) -> (Move, f32) {
    options.iter().fold(options[0], |best, &option| if option.1 > best.1 { option } else { best })
}

impl Network {
    /// The mentions of each sentence.
    pub fn decode(&self, sentences: &[&Sentence]) -> Result<Vec<Vec<Found>>> {
        self.decode_with(sentences, |_, options| likeliest(options))
    }

    /// Decodes, letting `choose` pick for a sentence among the legal moves and their probabilities.
    pub fn decode_with(
        &self,
        sentences: &[&Sentence],
        mut choose: impl FnMut(usize, &[(Move, f32)]) -> (Move, f32),
    ) -> Result<Vec<Vec<Found>>> {
        let encode = |group| self.encode(group, 0.0, &mut Noise::off());
        let words = groups(sentences, self.encoding_size).into_par_iter().map(encode);
        let words = Tensor::cat(&words.collect::<Result<Vec<_>>>()?, 0)?;
        let plain = |tensor: &Tensor| tensor.flatten_all()?.to_vec1::<f32>();
        let tables = Tables {
            words: plain(&words)?,
            keys: plain(&self.keys(&words)?)?,
            phases: plain(&self.phases)?,
            pool_score: plain(&self.pool_score)?,
        };
        let mut lanes = self.open_lanes(sentences, plain(&self.empty_memory)?)?;
        let mut found = vec![Vec::new(); sentences.len()];
        loop {
            for lane in lanes.extract_if(.., |lane| lane.cursor.is_finished()) {
                found[lane.sentence] =
                    lane.cursor.into_mentions().into_iter().zip(lane.confidences).collect();
            }
            if lanes.is_empty() {
                return Ok(found);
            }
            let states = self.advance(&mut lanes, &tables)?;
            let (partials, queries) = self.queries(&mut lanes, &states, &tables)?;
            let biases = self.biases.apply(&queries)?;
            for (at, lane) in lanes.iter_mut().enumerate() {
                let options = self.options(
                    lane,
                    row(&queries, at, self.width),
                    row(&biases, at, BIASES),
                    &tables,
                );
                let (chosen, probability) = choose(lane.sentence, &options);
                self.make_move(lane, chosen, probability, row(&partials, at, 2 * self.width))?;
            }
        }
    }

    fn open_lanes(&self, sentences: &[&Sentence], empty_memory: Vec<f32>) -> Result<Vec<Lane>> {
        let empty_key = self.memory_key.apply(&empty_memory)?;
        let mut words = 0;
        let lanes = sentences.iter().enumerate().map(|(number, sentence)| {
            words += sentence.word_count();
            Lane {
                sentence: number,
                first_word: words - sentence.word_count(),
                cursor: Cursor::new(sentence.word_count()),
                frames: 0,
                hidden: vec![0.0; self.width],
                cell: vec![0.0; self.width],
                states: Vec::new(),
                pool_scores: Vec::new(),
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
        let word =
            |lane: &Lane| row(&tables.words, lane.first_word + lane.cursor.last_word(), width);
        let (mut inputs, mut hidden, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for lane in lanes.iter() {
            let phase = row(&tables.phases, cues::phase(&lane.cursor), width);
            inputs.extend(word(lane).iter().zip(phase).map(|(word, phase)| word + phase));
            hidden.extend(&lane.hidden);
            cells.extend(&lane.cell);
        }
        self.lstm.step(&inputs, &mut hidden, &mut cells)?;
        let mut states = Vec::with_capacity(2 * inputs.len());
        for (at, lane) in lanes.iter_mut().enumerate() {
            lane.hidden.copy_from_slice(row(&hidden, at, width));
            lane.cell.copy_from_slice(row(&cells, at, width));
            states.extend(word(lane));
            states.extend(&lane.hidden);
        }
        Ok(states)
    }

    /// Each lane's pooled partial mention, and its query.
    fn queries(
        &self,
        lanes: &mut [Lane],
        states: &[f32],
        tables: &Tables,
    ) -> Result<(Vec<f32>, Vec<f32>)> {
        let width = 2 * self.width;
        let mut pool_hidden = self.pool_hidden.apply(states)?;
        vector::tanh(&mut pool_hidden);
        let (mut partials, mut inputs) = (Vec::new(), Vec::new());
        for (at, lane) in lanes.iter_mut().enumerate() {
            let state = row(states, at, width);
            lane.states.extend(state);
            lane.pool_scores.push(vector::dot(
                row(&pool_hidden, at, tables.pool_score.len()),
                &tables.pool_score,
            ));
            let partial = weighted_sum(lane.pool_scores.clone(), &lane.states);
            let affinity = |key| vector::dot(&partial, key) * self.memory_scale();
            let recalled = weighted_sum(
                lane.memory_keys.chunks_exact(width).map(affinity).collect(),
                &lane.memory,
            );
            inputs.extend(state.iter().chain(&partial).chain(&recalled));
            partials.extend(partial);
        }
        Ok((partials, gelu::forward(&self.query.apply(&inputs)?)))
    }

    /// The legal moves with their probabilities.
    fn options(
        &self,
        lane: &Lane,
        query: &[f32],
        biases: &[f32],
        tables: &Tables,
    ) -> Vec<(Move, f32)> {
        if lane.frames >= FRAMES_AT_FIRST + FRAMES_A_WORD * lane.cursor.start() {
            return vec![(Move::Next, 1.0)];
        }
        let moves: Vec<Move> = lane.cursor.legal_moves(self.types).collect();
        let score = |&candidate: &Move| {
            let key = row(
                &tables.keys,
                cues::key_row(candidate, self.types, lane.first_word),
                self.width,
            );
            let [distance, history] = cues::biases(&lane.cursor, candidate);
            vector::dot(query, key) * self.key_scale() + biases[distance] + biases[history]
        };
        let mut scores: Vec<f32> = moves.iter().map(score).collect();
        vector::softmax(&mut scores);
        moves.into_iter().zip(scores).collect()
    }

    fn make_move(
        &self,
        lane: &mut Lane,
        chosen: Move,
        probability: f32,
        partial: &[f32],
    ) -> Result<()> {
        lane.cursor.apply(chosen);
        lane.frames += 1;
        lane.probability *= f64::from(probability);
        if let Move::End(_) = chosen {
            lane.confidences.push(lane.probability);
            lane.memory.extend(partial);
            lane.memory_keys.extend(self.memory_key.apply(partial)?);
        }
        if !matches!(chosen, Move::Join(_)) {
            lane.states.clear();
            lane.pool_scores.clear();
            lane.probability = 1.0;
        }
        Ok(())
    }
}

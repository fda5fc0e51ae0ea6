//! An encoder's vector for each word, kept so that a later stage need not encode again.

use std::ops::Range;

use candle_core::{Device, Tensor};
use focalis_doc::Span;
use focalis_kernels::quantise::to_int8;

use crate::{Result, ops};

/// Vectors of equal width, in int8 so that those of a book fit in memory.
#[derive(Clone, Debug, Default)]
pub struct StateRows {
    levels: Vec<i8>,
    scales: Vec<f32>,
    width: usize,
}

impl StateRows {
    /// The rows of a matrix.
    pub fn new(states: &Tensor) -> Result<Self> {
        let width = states.dim(1)?;
        let states = states.to_device(&Device::Cpu)?;
        let (levels, scales) = ops::read(&[&states], |values| to_int8(values[0], width))?;
        Ok(Self { levels, scales, width })
    }

    /// Adds those rows of `other`.
    pub fn extend(&mut self, other: &Self, rows: Range<usize>) {
        self.width = other.width;
        self.levels.extend(&other.levels[rows.start * self.width..rows.end * self.width]);
        self.scales.extend(&other.scales[rows]);
    }
}

/// The vectors of a document's words.
#[derive(Clone, Debug, Default)]
pub struct WordStates {
    spans: Vec<Span>,
    rows: StateRows,
}

impl WordStates {
    /// Adds later words: where they lie, and a row for each.
    pub fn push(&mut self, spans: &[Span], rows: &StateRows) {
        self.spans.extend(spans);
        self.rows.extend(rows, 0..spans.len());
    }

    /// Adds the mean of the words that `span` touches to `total`.
    pub fn add_mean(&self, span: Span, total: &mut [f32]) {
        let StateRows { levels, scales, width } = &self.rows;
        let words = span.among(&self.spans);
        let share = (words.len() as f32).recip();
        for word in words {
            let scale = scales[word] * share;
            for (total, &level) in total.iter_mut().zip(&levels[word * width..][..*width]) {
                *total += f32::from(level) * scale;
            }
        }
    }
}

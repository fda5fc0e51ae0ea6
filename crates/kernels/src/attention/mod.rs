//! Multi-head self-attention over sequences laid end to end, without padding.
//!
//! A row of input is a token's query, key and value side by side.

mod block;
mod grid;

use rayon::prelude::*;

use crate::matrix::View;
use crate::vector::add_scaled;
use block::Block;

/// The queries that share one run of keys in a sliding window.
const BLOCK: usize = 64;

/// Which tokens of its sequence a token attends to. The last two are the halves of a Longformer's
/// attention, and give zeros for the tokens that they leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Each token attends to all.
    All,
    /// Each token but the first attends to the first, and to this many on either side.
    Window(usize),
    /// The first token attends to all.
    First,
}

/// How a token's vector divides into heads.
#[derive(Clone, Copy, Debug)]
pub struct Heads {
    /// The number of heads.
    pub count: usize,
    /// The width of each.
    pub size: usize,
}

impl Heads {
    /// The width of all heads together.
    pub fn width(self) -> usize {
        self.count * self.size
    }

    /// The factor on the scores.
    pub fn scale(self) -> f32 {
        (self.size as f32).sqrt().recip()
    }

    /// Where one head's query, key and value begin in a row.
    fn starts(self, head: usize) -> [usize; 3] {
        [0, 1, 2].map(|part| part * self.width() + head * self.size)
    }

    /// One head's queries, keys and values.
    fn split(self, sequence: &[f32], head: usize) -> [View<'_>; 3] {
        self.starts(head).map(|first| View::columns(sequence, 3 * self.width(), first, self.size))
    }
}

/// Runs `work(first_row, length, rows)` on each sequence's part of a fresh output.
fn for_each_sequence(
    lengths: &[usize],
    width: usize,
    work: impl Fn(usize, usize, &mut [f32]) + Sync,
) -> Vec<f32> {
    let mut output = vec![0.0; lengths.iter().sum::<usize>() * width];
    let (mut rest, mut first_row) = (&mut output[..], 0);
    let mut tasks = Vec::with_capacity(lengths.len());
    for &length in lengths.iter().filter(|&&length| length > 0) {
        let (part, after) = rest.split_at_mut(length * width);
        tasks.push((first_row, length, part));
        (rest, first_row) = (after, first_row + length);
    }
    tasks.into_par_iter().for_each(|(first_row, length, part)| work(first_row, length, part));
    output
}

/// Each block of a sliding window, with the positions of its rows after the first. Its rows are
/// copied to lie behind the sequence's first.
fn for_each_window(
    sequence: &[f32],
    heads: Heads,
    side: usize,
    mut work: impl FnMut(&Block, std::ops::Range<usize>),
) {
    let (row, mut rows) = (3 * heads.width(), Vec::new());
    let length = sequence.len() / row;
    for start in (1..length).step_by(BLOCK) {
        let end = length.min(start + BLOCK);
        let keys = start.saturating_sub(side).max(1)..length.min(end.saturating_add(side));
        rows.clear();
        rows.extend_from_slice(&sequence[..row]);
        rows.extend_from_slice(&sequence[keys.start * row..keys.end * row]);
        let queries = start + 1 - keys.start..end + 1 - keys.start;
        work(&Block { rows: &rows, queries, side: Some(side), heads }, keys);
    }
}

/// Lets tokens attend to the tokens of their own sequence.
pub fn forward(input: &[f32], lengths: &[usize], heads: Heads, reach: Reach) -> Vec<f32> {
    let width = heads.width();
    for_each_sequence(lengths, width, |first_row, length, output| {
        let rows = &input[first_row * 3 * width..][..length * 3 * width];
        match reach {
            Reach::All => Block { rows, queries: 0..length, side: None, heads }.forward(output),
            Reach::First => Block { rows, queries: 0..1, side: None, heads }.forward(output),
            Reach::Window(side) => for_each_window(rows, heads, side, |block, keys| {
                block.forward(&mut output[(keys.start + block.queries.start - 1) * width..]);
            }),
        }
    })
}

/// The gradient of the input. The weights are recomputed, which costs less than storing them.
pub fn backward(
    input: &[f32],
    gradient: &[f32],
    lengths: &[usize],
    heads: Heads,
    reach: Reach,
) -> Vec<f32> {
    let (width, row) = (heads.width(), 3 * heads.width());
    for_each_sequence(lengths, row, |first_row, length, output| {
        let (rows, gradient) =
            (&input[first_row * row..][..length * row], &gradient[first_row * width..]);
        let whole = |queries| Block { rows, queries, side: None, heads };
        match reach {
            Reach::All => whole(0..length).backward(gradient, output),
            Reach::First => whole(0..1).backward(gradient, output),
            Reach::Window(side) => for_each_window(rows, heads, side, |block, keys| {
                let mut part = vec![0.0; block.rows.len()];
                let first_query = keys.start + block.queries.start - 1;
                block.backward(&gradient[first_query * width..], &mut part);
                add_scaled(&mut output[..row], &part[..row], 1.0);
                add_scaled(&mut output[keys.start * row..keys.end * row], &part[row..], 1.0);
            }),
        }
    })
}

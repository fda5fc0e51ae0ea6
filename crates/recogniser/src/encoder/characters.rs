//! The character CNN. Its characters are UTF-8 bytes, so no script is unknown to it.

use candle_core::Tensor;
use focalis_nn::{Init, Linear, ModelBuilder, Result, pick_rows};

const EMBEDDING_WIDTH: usize = 24;
/// The row for the places before and after a word.
const EDGE: usize = 256;
/// Of a longer word, this many bytes from its two ends are read.
const MOST_BYTES: usize = 32;

pub(super) fn spelling(word: &str) -> Vec<u8> {
    let bytes = word.as_bytes();
    match bytes.len() {
        ..=MOST_BYTES => bytes.to_vec(),
        length => [&bytes[..MOST_BYTES / 2], &bytes[length - MOST_BYTES / 2..]].concat(),
    }
}

pub(super) struct CharacterCnn {
    embeddings: Tensor,
    /// Each kernel's size and filters.
    kernels: Vec<(usize, Linear)>,
}

impl CharacterCnn {
    /// The `width` filters are shared out among the kernel sizes.
    pub fn new(builder: &mut ModelBuilder, sizes: &[usize], width: usize) -> Result<Self> {
        let shape = [EDGE + 1, EMBEDDING_WIDTH];
        let embeddings = builder.tensor("encoder.characters", &shape, Init::Normal(0.5))?;
        let kernels = sizes.iter().enumerate().map(|(number, &size)| {
            let (name, filters) =
                (format!("encoder.kernel.{number}"), (width + number) / sizes.len());
            Ok((size, Linear::new(builder, &name, size * EMBEDDING_WIDTH, filters)?))
        });
        Ok(Self { embeddings, kernels: kernels.collect::<Result<_>>()? })
    }

    /// For each word, each filter's largest response.
    pub fn forward(&self, words: &[&[u8]]) -> Result<Tensor> {
        let pooled = self.kernels.iter().map(|(size, filters)| {
            let (mut characters, mut windows_of_words) = (Vec::new(), Vec::new());
            for word in words {
                let mut padded = vec![EDGE];
                padded.extend(word.iter().map(|&byte| usize::from(byte)));
                padded.resize((padded.len() + 1).max(*size), EDGE);
                let first = characters.len() / size;
                characters.extend(padded.windows(*size).flatten());
                windows_of_words.push(first..characters.len() / size);
            }
            let windows = pick_rows(&self.embeddings, characters)?;
            let responses = filters.forward(&windows.reshape(((), size * EMBEDDING_WIDTH))?)?;
            largest(&responses, &windows_of_words)
        });
        Ok(Tensor::cat(&pooled.collect::<Result<Vec<_>>>()?, 1)?.tanh()?)
    }
}

/// Each column's maximum over each run of rows.
fn largest(values: &Tensor, runs: &[std::ops::Range<usize>]) -> Result<Tensor> {
    let (rows, columns) = (&values.to_vec2::<f32>()?, values.dim(1)?);
    let winners = runs.iter().flat_map(|run| {
        (0..columns).map(move |column| {
            let winner = run.clone().max_by(|&a, &b| rows[a][column].total_cmp(&rows[b][column]));
            winner.unwrap_or(run.start) as u32
        })
    });
    let winners = Tensor::from_iter(winners, values.device())?.reshape((runs.len(), columns))?;
    Ok(values.gather(&winners, 0)?)
}

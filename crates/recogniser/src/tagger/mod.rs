//! The paper's baselines: a CRF that gives each word one label.

mod crf;
mod scheme;

use candle_core::Tensor;
use focalis_nn::{Init, Linear, ModelBuilder, Result};

use crate::architecture::Architecture;
use crate::mention::Gold;
use crate::network::Decoded;
use crf::Crf;
pub(crate) use scheme::Scheme;

/// Added to a transition's score, it leaves no probability.
const FORBIDDEN: f32 = -1e4;

pub(crate) struct Tagger {
    emissions: Linear,
    /// From each label to each, with one more row and column for the sentence's edge.
    transitions: Tensor,
    scheme: Scheme,
    labels: usize,
}

impl Tagger {
    pub fn new(
        builder: &mut ModelBuilder,
        architecture: &Architecture,
        scheme: Scheme,
    ) -> Result<Self> {
        let labels = scheme.labels(architecture.types.len());
        Ok(Self {
            emissions: Linear::new(builder, "tagger.emissions", architecture.width, labels)?,
            transitions: builder.tensor("tagger.transitions", &[labels + 1; 2], Init::Zeros)?,
            scheme,
            labels,
        })
    }

    fn crf(&self) -> Result<Crf> {
        let mut transitions = self.transitions.to_vec2::<f32>()?;
        for (from, row) in transitions.iter_mut().enumerate() {
            let barred = (0..self.labels).filter(|&to| !scheme::may_follow(from, to));
            barred.for_each(|to| row[to] = FORBIDDEN);
        }
        Ok(Crf::new(&transitions))
    }

    /// The summed negative log-probability of the gold labels.
    ///
    /// Its gradient is the expected counts less gold's. Those are computed apart from the graph,
    /// and enter it as constant factors.
    pub fn loss(&self, words: &Tensor, gold: &[Gold]) -> Result<Tensor> {
        let (emissions, crf) = (self.emissions.forward(words)?, self.crf()?);
        let rows = emissions.to_vec2::<f32>()?;
        let (mut rest, mut loss) = (&rows[..], 0.0);
        let mut of_emissions = Vec::new();
        let mut of_transitions = vec![0.0; self.transitions.elem_count()];
        for &sentence in gold {
            let rows = rest.split_off(..sentence.length).unwrap_or_default();
            loss += crf.surprise(
                rows,
                &self.scheme.encode(sentence),
                &mut of_emissions,
                &mut of_transitions,
            );
        }
        let weighted = |tensor: &Tensor, factors: Vec<f32>| {
            (tensor * Tensor::from_vec(factors, tensor.shape(), tensor.device())?)?.sum_all()
        };
        let linear =
            (weighted(&emissions, of_emissions)? + weighted(&self.transitions, of_transitions)?)?;
        Ok(((&linear - linear.detach())? + loss)?)
    }

    /// A mention's probability is that of its least certain label.
    pub fn decode(&self, words: &Tensor, lengths: &[usize]) -> Result<Vec<Decoded>> {
        let (rows, crf) = (self.emissions.forward(words)?.to_vec2::<f32>()?, self.crf()?);
        let mut rest = &rows[..];
        let sentences = lengths.iter().map(|&length| {
            let rows = rest.split_off(..length).unwrap_or_default();
            let (labels, marginals) = (crf.likeliest(rows), crf.marginals(rows));
            let found = self.scheme.decode(&labels).into_iter().map(|mention| {
                let certainties = mention.words.iter().map(|&word| marginals[word][labels[word]]);
                let probability = certainties.fold(1.0, f64::min);
                (mention, probability)
            });
            Decoded { found: found.collect(), steps: Vec::new() }
        });
        Ok(sentences.collect())
    }
}

//! From the evidence to each entity's logits.
//!
//! Each appearance gets a vector and a weight. An entity is their weighted mean with its own
//! values; the entities then attend to each other, and their cues add a linear term.

use candle_core::{Device, Tensor};
use focalis_nn::{
    Backend, Init, LayerNorm, Linear, ModelBuilder, Noise, Result, Transformer, TransformerSizes,
    indices, pick_rows,
};

use super::Design;
use super::evidence::{APPEARANCE_VALUES, DOCUMENT_SPANS, ENTITY_VALUES, Evidence};

const EPSILON: f32 = 1e-5;
const HEAD_WIDTH: usize = 16;
/// More entities than this attend to each other in groups, so that the cost stays linear.
const LARGEST_COMPANY: usize = 256;
/// The log of an appearance's weight stays within this, so that no sum of weights overflows.
const WEIGHT_RANGE: f64 = 4.0;
/// Cue weights must grow far larger than the others, at the same learning rate.
const CUE_GAIN: f64 = 5.0;

/// The layers that take the words' states.
struct Reading {
    narrow: Linear,
    appearance: Linear,
    entity: Linear,
}

pub(super) struct Network {
    reading: Option<Reading>,
    appearance: [Linear; 2],
    weight: Linear,
    entity: Linear,
    pooled: Linear,
    norm: LayerNorm,
    company: Transformer,
    output: Linear,
    gate: Linear,
    /// For each cue a weight that always counts, and one that counts as far as the gate says.
    cues: Tensor,
    backend: Backend,
}

fn matrix<const N: usize>(rows: impl Iterator<Item = [f32; N]>, device: &Device) -> Result<Tensor> {
    Ok(Tensor::from_iter(rows.flatten(), device)?.reshape(((), N))?)
}

/// Sums the rows that have the same owner.
pub(super) fn sum_by(rows: &Tensor, owners: &Tensor, count: usize) -> Result<Tensor> {
    Ok(Tensor::zeros((count, rows.dim(1)?), rows.dtype(), rows.device())?
        .index_add(owners, rows, 0)?)
}

impl Network {
    pub fn new(builder: &mut ModelBuilder, design: &Design, cues: usize) -> Result<Self> {
        let (width, narrow) = (design.width, design.width.div_ceil(2));
        let reading = (design.state_width > 0).then(|| -> Result<_> {
            Ok(Reading {
                narrow: Linear::new(builder, "states.narrow", design.state_width, narrow)?,
                appearance: Linear::new(builder, "states.appearance", 4 * narrow, width)?,
                entity: Linear::new(builder, "states.entity", 2 * narrow, width)?,
            })
        });
        let heads = (1..=width / HEAD_WIDTH).rfind(|heads| width % heads == 0).unwrap_or(1);
        let sizes =
            TransformerSizes { layers: 1, width, inner: 2 * width, heads, epsilon: EPSILON };
        Ok(Self {
            reading: reading.transpose()?,
            appearance: [
                Linear::new(builder, "appearance.0", APPEARANCE_VALUES, width)?,
                Linear::new(builder, "appearance.1", width, width)?,
            ],
            weight: Linear::new(builder, "weight", width, 1)?,
            entity: Linear::new(builder, "entity", ENTITY_VALUES, width)?,
            pooled: Linear::new(builder, "pooled", width + 1, width)?,
            norm: LayerNorm::new(builder, "norm", width, EPSILON)?,
            company: Transformer::new(builder, "company", sizes, &[])?,
            output: Linear::new(builder, "output", width, 2)?,
            gate: Linear::new(builder, "gate", width, 1)?,
            cues: builder.tensor("cue_weights", &[2 * cues], Init::Zeros)?,
            backend: builder.backend(),
        })
    }

    /// The sum of the squared cue weights.
    pub fn penalty(&self) -> Result<Tensor> {
        Ok((self.cues.sqr()?.sum_all()? * CUE_GAIN.powi(2))?)
    }

    /// The logits of each entity, and the weight of each appearance. `vectors` has a row for each
    /// of the documents' spans.
    pub fn forward(
        &self,
        documents: &[&Evidence],
        vectors: Option<Tensor>,
        dropout: f32,
        noise: &mut Noise,
    ) -> Result<(Tensor, Tensor)> {
        let (backend, device) = (self.backend, self.cues.device());
        let appearances = documents.iter().flat_map(|evidence| &evidence.appearances);
        let mut rows = self.appearance[0]
            .forward(&matrix(appearances.map(|appearance| appearance.values), device)?)?;
        let profiles = documents.iter().flat_map(|evidence| &evidence.entities);
        let mut entities =
            self.entity.forward(&matrix(profiles.map(|profile| profile.values), device)?)?;
        if let Some((reading, vectors)) = self.reading.as_ref().zip(vectors) {
            let narrow = reading
                .narrow
                .forward(&noise.dropout(backend, vectors.to_device(device)?, dropout)?)?
                .tanh()?;
            let [of_appearances, of_entities] = Self::lay_out(documents, &narrow)?;
            rows = (rows
                + reading.appearance.forward(&noise.dropout(
                    backend,
                    of_appearances,
                    dropout,
                )?)?)?;
            entities = (entities
                + reading.entity.forward(&noise.dropout(backend, of_entities, dropout)?)?)?;
        }
        let rows = backend.gelu(&self.appearance[1].forward(&backend.gelu(&rows)?)?)?;
        let weights =
            ((self.weight.forward(&rows)? / WEIGHT_RANGE)?.tanh()? * WEIGHT_RANGE)?.exp()?;

        let (mut owners, mut company, mut count) = (Vec::new(), Vec::new(), 0);
        for evidence in documents {
            owners.extend(evidence.appearances.iter().map(|appearance| count + appearance.entity));
            company.extend(evidence.entities.chunks(LARGEST_COMPANY).map(<[_]>::len));
            count += evidence.entities.len();
        }
        let owners = indices(owners, device)?;
        let total = sum_by(&weights, &owners, count)?;
        let mean = sum_by(&rows.broadcast_mul(&weights)?, &owners, count)?.broadcast_div(&total)?;
        let pooled = self.pooled.forward(&Tensor::cat(&[mean, total.log()?], 1)?)?;
        let entities = self.norm.forward(&backend.gelu(&(entities + pooled)?)?)?;
        let entities = self.company.forward(entities, &company, dropout / 2.0, noise)?;

        let cued = self.cued(documents, count)?.chunk(2, 1)?;
        let cued = (&cued[0] + (&cued[1] * self.gate.forward(&entities)?.tanh()?)?)?;
        Ok(((self.output.forward(&entities)? + cued.pad_with_zeros(1, 1, 0)?)?, weights))
    }

    /// For each appearance its mention, its sentence and how each agrees with the title; and for
    /// each entity the title and the whole text.
    fn lay_out(documents: &[&Evidence], spans: &Tensor) -> Result<[Tensor; 2]> {
        let (mut mentions, mut titles, mut of_entities, mut first) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for evidence in documents {
            mentions.extend((first + DOCUMENT_SPANS..).step_by(2).take(evidence.appearances.len()));
            titles.resize(mentions.len(), first);
            of_entities
                .extend(evidence.entities.iter().flat_map(|_| first..first + DOCUMENT_SPANS));
            first += evidence.spans.len();
        }
        let (sentence, title) =
            (pick_rows(spans, mentions.iter().map(|at| at + 1))?, pick_rows(spans, titles)?);
        let mention = pick_rows(spans, mentions)?;
        Ok([
            Tensor::cat(&[&(&mention * &title)?, &(&sentence * &title)?, &mention, &sentence], 1)?,
            pick_rows(spans, of_entities)?.reshape(((), DOCUMENT_SPANS * spans.dim(1)?))?,
        ])
    }

    /// Each entity's two sums of cue weights.
    fn cued(&self, documents: &[&Evidence], count: usize) -> Result<Tensor> {
        let device = self.cues.device();
        let profiles = documents.iter().flat_map(|evidence| &evidence.entities).enumerate();
        let cues = profiles.flat_map(|(owner, profile)| {
            profile.cues.iter().map(move |&(row, weight)| (owner, row as usize, weight))
        });
        // One cue without weight, so that no tensor is empty.
        let cues: Vec<_> = cues.chain([(0, 0, 0.0)]).collect();
        let rows = pick_rows(&self.cues.reshape(((), 2))?, cues.iter().map(|cue| cue.1))?;
        let weighed =
            (rows * matrix(cues.iter().map(|cue| [cue.2 * CUE_GAIN as f32; 2]), device)?)?;
        sum_by(&weighed, &indices(cues.iter().map(|cue| cue.0), device)?, count)
    }
}

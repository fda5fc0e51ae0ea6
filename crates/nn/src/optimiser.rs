//! AdamW with gradient clipping, over the gradients of a batch's shards.

use candle_core::backprop::GradStore;
use candle_core::{Tensor, Var};
use focalis_kernels::adamw::{self, EPSILON, MEAN_DECAY, SQUARE_DECAY, Step};
use focalis_kernels::vector;
use rayon::prelude::*;

use crate::{Backend, Error, Group, Parameters, Result, ops};

const WEIGHT_DECAY: f32 = 0.01;
const LARGEST_GRADIENT_NORM: f32 = 1.0;

/// The learning rate of each [`Group`].
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    /// For the pretrained encoder.
    pub encoder: f64,
    /// For the layers that start from nothing.
    pub head: f64,
}

struct Slot {
    name: String,
    value: Var,
    mean: Var,
    square: Var,
}

/// The optimiser and its running means.
pub struct AdamW {
    slots: Vec<Slot>,
    backend: Backend,
}

impl AdamW {
    /// An optimiser for the trained variables of a model.
    pub fn new(parameters: &Parameters) -> Result<Self> {
        let slots = parameters.trained().iter().map(|(name, value)| {
            let zeros = || Var::zeros(value.shape(), value.dtype(), value.device());
            Ok(Slot { name: name.clone(), value: value.clone(), mean: zeros()?, square: zeros()? })
        });
        Ok(Self { slots: slots.collect::<Result<_>>()?, backend: parameters.backend })
    }

    /// Everything that a checkpoint must hold, by name.
    pub(crate) fn state(&self) -> impl Iterator<Item = (String, &Var)> {
        self.slots.iter().flat_map(|Slot { name, value, mean, square }| {
            [("value", value), ("mean", mean), ("square", square)]
                .map(|(part, var)| (format!("{part}.{name}"), var))
        })
    }

    /// Makes update `number` (from 1) with the sum of `shards` times `scale`. It may change them.
    ///
    /// A parameter without a gradient is an error: candle drops some gradients silently.
    pub fn step(
        &self,
        shards: &[GradStore],
        scale: f32,
        number: usize,
        rates: Rates,
    ) -> Result<()> {
        let gradients =
            self.slots.par_iter().with_max_len(1).map(|slot| self.total_gradient(slot, shards));
        let gradients: Vec<(Tensor, f32)> = gradients.collect::<Result<_>>()?;
        let norm = scale * gradients.iter().map(|(_, squares)| squares).sum::<f32>().sqrt();
        if !norm.is_finite() {
            return Err(Error::Training(format!(
                "training diverged at step {number}; lower the learning rates"
            )));
        }
        let gradient_scale = scale * (LARGEST_GRADIENT_NORM / norm).min(1.0);
        self.slots.par_iter().zip(&gradients).try_for_each(|(slot, (gradient, _))| {
            let rate = match Group::of(&slot.name) {
                Group::Encoder => rates.encoder as f32,
                Group::Head => rates.head as f32,
            };
            let weight_decay = if slot.value.rank() > 1 { WEIGHT_DECAY } else { 0.0 };
            let step = Step { number, rate, weight_decay, gradient_scale };
            Ok(match self.backend {
                Backend::Fused => slot.update_fused(gradient, step),
                Backend::Composed => slot.update_composed(gradient, step),
            }?)
        })
    }

    /// The sum over the shards, and its sum of squares.
    fn total_gradient(&self, slot: &Slot, shards: &[GradStore]) -> Result<(Tensor, f32)> {
        let mut parts = shards.iter().filter_map(|shard| shard.get(&slot.value));
        let missing = || Error::Training(format!("the parameter {} got no gradient", slot.name));
        let total = parts.next().ok_or_else(missing)?.detach();
        if self.backend == Backend::Composed {
            let total = parts.try_fold(total, |total, part| total + part.detach())?;
            let squares = total.sqr()?.sum_all()?.to_scalar()?;
            return Ok((total, squares));
        }
        let mut squares = None;
        for part in parts {
            ops::write(&total, |total| {
                let add = |part: &[&[f32]]| vector::add_and_sum_squares(total, part[0]);
                ops::read(&[part], add).map(|sum| squares = Some(sum))
            })?;
        }
        let alone = || ops::read(&[&total], |total| vector::sum_of_squares(total[0]));
        let squares = squares.map_or_else(alone, Ok)?;
        Ok((total, squares))
    }
}

impl Slot {
    fn update_fused(&self, gradient: &Tensor, step: Step) -> candle_core::Result<()> {
        ops::write(&self.value, |values| {
            ops::write(&self.mean, |means| {
                ops::write(&self.square, |squares| {
                    ops::read(&[gradient], |gradient| {
                        adamw::update(values, means, squares, gradient[0], step)
                    })
                })
            })
        })
    }

    fn update_composed(&self, gradient: &Tensor, step: Step) -> candle_core::Result<()> {
        let times = |tensor: &Tensor, factor: f32| tensor.detach() * f64::from(factor);
        let blend =
            |old: &Var, new: &Tensor, decay: f32| times(old, decay)? + times(new, 1.0 - decay)?;
        let gradient = times(gradient, step.gradient_scale)?;
        self.mean.set(&blend(&self.mean, &gradient, MEAN_DECAY)?)?;
        self.square.set(&blend(&self.square, &gradient.sqr()?, SQUARE_DECAY)?)?;
        let [mean_correction, square_correction] = step.bias_corrections();
        let spread = (times(&self.square, square_correction)?.sqrt()? + f64::from(EPSILON))?;
        let change = (times(&self.mean, step.rate * mean_correction)? / spread)?;
        self.value.set(&(times(&self.value, 1.0 - step.rate * step.weight_decay)? - change)?)
    }
}

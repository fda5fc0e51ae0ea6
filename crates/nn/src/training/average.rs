//! A running average of the weights, which smooths away the noise of the last updates.

use candle_core::Var;
use rayon::prelude::*;

use crate::{Backend, Parameters, Result, ops};

/// The weights after update `n` count in proportion to `n` to this power.
const POWER: f32 = 2.0;

struct Slot {
    name: String,
    value: Var,
    average: Var,
}

#[derive(Default)]
pub(super) struct Average {
    slots: Vec<Slot>,
    backend: Backend,
}

impl Average {
    pub fn new(parameters: &Parameters) -> Result<Self> {
        let slots = parameters.trained().iter().map(|(name, value)| {
            let average = Var::zeros(value.shape(), value.dtype(), value.device())?;
            Ok(Slot { name: format!("average.{name}"), value: value.clone(), average })
        });
        Ok(Self { slots: slots.collect::<Result<_>>()?, backend: parameters.backend })
    }

    /// What a checkpoint must hold, by name.
    pub fn state(&self) -> impl Iterator<Item = (String, &Var)> {
        self.slots.iter().map(|slot| (slot.name.clone(), &slot.average))
    }

    /// Takes in the weights as they are after update `number`, from 1.
    pub fn update(&self, number: usize) -> Result<()> {
        let share = (POWER + 1.0) / (POWER + number as f32);
        let blend = |averages: &mut [f32], values: &[f32]| {
            averages.iter_mut().zip(values).for_each(|(old, new)| *old += share * (new - *old));
        };
        Ok(self.slots.par_iter().try_for_each(|Slot { value, average, .. }| {
            match self.backend {
                Backend::Fused => {
                    ops::write(average, |old| ops::read(&[value], |new| blend(old, new[0])))
                }
                Backend::Composed => {
                    let change = ((value.detach() - average.detach())? * f64::from(share))?;
                    average.set(&(average.detach() + change)?)
                }
            }
        })?)
    }

    /// Runs `work` while the model has the averaged weights.
    pub fn in_place<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.swap()?;
        let result = work();
        self.swap().and(result)
    }

    fn swap(&self) -> Result<()> {
        Ok(self.slots.iter().try_for_each(|Slot { value, average, .. }| {
            let held = value.detach().copy()?;
            value.set(&average.detach())?;
            average.set(&held)
        })?)
    }
}

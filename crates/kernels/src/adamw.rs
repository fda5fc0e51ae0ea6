//! AdamW, in place and in one pass over memory.

use rayon::prelude::*;

use crate::cpu::{TASK_SIZE, vectorised};

/// The decay of the running mean of gradients.
pub const MEAN_DECAY: f32 = 0.9;
/// The decay of the running mean of squared gradients.
pub const SQUARE_DECAY: f32 = 0.999;
/// Keeps the denominator from zero.
pub const EPSILON: f32 = 1e-8;

/// The settings of one update.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Its number, from 1.
    pub number: usize,
    /// The learning rate.
    pub rate: f32,
    /// Decoupled weight decay.
    pub weight_decay: f32,
    /// A factor on the gradient, for averaging and clipping.
    pub gradient_scale: f32,
}

impl Step {
    /// The factors that undo the running means' bias towards zero.
    pub fn bias_corrections(self) -> [f32; 2] {
        [MEAN_DECAY, SQUARE_DECAY].map(|decay| (1.0 - decay.powf(self.number as f32)).recip())
    }
}

/// Updates `values` and their running means.
pub fn update(
    values: &mut [f32],
    means: &mut [f32],
    squares: &mut [f32],
    gradient: &[f32],
    step: Step,
) {
    let [mean_correction, square_correction] = step.bias_corrections();
    let (rate, shrink) = (step.rate * mean_correction, 1.0 - step.rate * step.weight_decay);
    let tasks = (
        values.par_chunks_mut(TASK_SIZE),
        means.par_chunks_mut(TASK_SIZE),
        squares.par_chunks_mut(TASK_SIZE),
        gradient.par_chunks(TASK_SIZE),
    );
    tasks.into_par_iter().for_each(|(values, means, squares, gradient)| {
        vectorised(
            #[inline(always)]
            move || {
                for (((value, mean), square), gradient) in
                    values.iter_mut().zip(means).zip(squares).zip(gradient)
                {
                    let gradient = gradient * step.gradient_scale;
                    *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient;
                    *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * gradient * gradient;
                    *value = *value * shrink
                        - rate * *mean / ((*square * square_correction).sqrt() + EPSILON);
                }
            },
        );
    });
}

//! The paths that training follows: gold's, or with dynamic sampling partly the model's own.

use focalis_nn::{Noise, Result};

use super::Pointer;
use super::decode::likeliest;
use super::trace::{Move, trace};
use crate::encoder::Encoded;
use crate::mention::Gold;

impl Pointer {
    /// The moves of each sentence. Each is the right one with the probability `teacher_forcing`.
    pub(super) fn paths(
        &self,
        encoded: &Encoded,
        gold: &[Gold],
        teacher_forcing: f64,
        noise: &mut Noise,
    ) -> Result<Vec<Vec<Move>>> {
        if teacher_forcing >= 1.0 {
            return Ok(gold.iter().map(|&sentence| trace(sentence)).collect());
        }
        let lengths: Vec<_> = gold.iter().map(|sentence| sentence.length).collect();
        let mut paths = vec![Vec::new(); gold.len()];
        self.decode_with(encoded, &lengths, |sentence, cursor, options| {
            let right = cursor.right_move(gold[sentence].mentions);
            let forced = options.iter().find(|option| option.0 == right);
            let chosen = match forced {
                Some(&forced) if noise.chance(teacher_forcing) => forced,
                _ => likeliest(options),
            };
            paths[sentence].push(chosen.0);
            chosen
        })?;
        Ok(paths)
    }
}

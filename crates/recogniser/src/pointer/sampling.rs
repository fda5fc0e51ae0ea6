//! The paths that training follows: gold's, or with dynamic sampling partly the model's own.

use focalis_nn::{Noise, Result};

use super::Pointer;
use super::decode::likeliest;
use super::trace::{Move, trace};
use crate::encoder::Encoded;
use crate::marking::Coverage;
use crate::mention::Gold;
use crate::network::Pass;

impl Pointer {
    /// The moves of each sentence. Each is the right one with the probability `teacher_forcing`.
    ///
    /// Where types are scattered over the corpora, the model also makes the unmarked mentions that
    /// it expects. Otherwise it would never learn to find one type after it has found another.
    pub(super) fn paths(
        &self,
        encoded: &Encoded,
        gold: &[Gold],
        Pass { teacher_forcing, coverage, .. }: Pass,
        noise: &mut Noise,
    ) -> Result<Vec<Vec<Move>>> {
        if teacher_forcing >= 1.0 && coverage != Coverage::Scattered {
            return Ok(gold.iter().map(|&sentence| trace(sentence)).collect());
        }
        let lengths: Vec<_> = gold.iter().map(|sentence| sentence.length).collect();
        let mut paths = vec![Vec::new(); gold.len()];
        self.decode_with(encoded, &lengths, |sentence, cursor, options| {
            let right = cursor.right_move(gold[sentence].mentions);
            let forced = options.iter().find(|option| option.0 == right);
            let unmarked = &encoded.markings[sentence].unmarked;
            let is_expected = |&&(made, probability): &&(Move, f32)| match made {
                _ if right != Move::Next || probability <= 0.5 => false,
                Move::End(kind) => unmarked.contains(&kind),
                _ => !unmarked.is_empty(),
            };
            let chosen = match options.iter().find(is_expected).or(forced) {
                Some(&forced) if teacher_forcing >= 1.0 || noise.chance(teacher_forcing) => forced,
                _ => likeliest(options),
            };
            paths[sentence].push(chosen.0);
            chosen
        })?;
        Ok(paths)
    }
}

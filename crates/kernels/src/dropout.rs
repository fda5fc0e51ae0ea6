//! Dropout whose mask is a function of a seed, so that the backward pass need not store it.

use crate::cpu::vectorised;

/// Zeroes a share `rate` of the values and scales up the rest. It is its own backward pass.
pub fn apply(input: &[f32], rate: f32, seed: u32) -> Vec<f32> {
    let threshold = (f64::from(rate) * f64::from(u32::MAX)) as u32;
    let scale = 1.0 / (1.0 - rate);
    let mut output = input.to_vec();
    vectorised(
        #[inline(always)]
        || {
            let mut place = seed;
            for value in &mut output {
                *value *= if scramble(place) >= threshold { scale } else { 0.0 };
                place = place.wrapping_add(1);
            }
        },
    );
    output
}

/// An integer hash in which every input bit affects every output bit.
#[inline(always)]
fn scramble(mut bits: u32) -> u32 {
    for multiplier in [0x85eb_ca6b, 0xc2b2_ae35] {
        bits = (bits ^ (bits >> 15)).wrapping_mul(multiplier);
    }
    bits ^ (bits >> 16)
}

//! Dropout whose mask is a function of a seed, so that the backward pass need not store it.

/// Zeroes a share `rate` of the values and scales up the rest. It is its own backward pass.
pub fn apply(input: &[f32], rate: f32, seed: u32) -> Vec<f32> {
    let threshold = (f64::from(rate) * f64::from(u32::MAX)) as u32;
    let scale = 1.0 / (1.0 - rate);
    let keep = |position: usize| scramble((position as u32).wrapping_add(seed)) >= threshold;
    input.iter().enumerate().map(|(at, value)| value * scale * f32::from(keep(at))).collect()
}

/// An integer hash in which every input bit affects every output bit.
fn scramble(mut bits: u32) -> u32 {
    for multiplier in [0x85eb_ca6b, 0xc2b2_ae35] {
        bits = (bits ^ (bits >> 15)).wrapping_mul(multiplier);
    }
    bits ^ (bits >> 16)
}

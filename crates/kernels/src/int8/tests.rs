//! Every layout against plain integer arithmetic, and the whole against f32.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

fn portable(weights: &Weights) -> Layout {
    Layout::Portable(portable::Panels::new(weights))
}

/// Each layout that this processor can use, and the fastest in place of the others.
const LAYOUTS: &[fn(&Weights) -> Layout] = &[
    portable,
    #[cfg(target_arch = "x86_64")]
    |weights| with(x86::Instructions::Avx2, weights),
    #[cfg(target_arch = "x86_64")]
    |weights| with(x86::Instructions::Avx512, weights),
];

#[cfg(target_arch = "x86_64")]
fn with(instructions: x86::Instructions, weights: &Weights) -> Layout {
    x86::Panels::new(weights, instructions).map_or_else(|| Layout::fastest(weights), Layout::X86)
}

/// What the layer must give if no sum saturates.
fn in_wide_integers(input: &[f32], weight: &[f32], inputs: usize) -> Vec<f32> {
    let (activations, weights) = (Activations::new(input, inputs), Weights::new(weight, inputs));
    let mut output = Vec::new();
    for (row, &(scale, zero)) in activations.levels.chunks(weights.depth).zip(&activations.ranges) {
        for (levels, own_scale) in weights.levels.chunks(weights.depth).zip(&weights.scales) {
            let product = |(&a, &w): (&u8, &i8)| (i32::from(a) - zero) * i32::from(w);
            output.push(
                row.iter().zip(levels).map(product).sum::<i32>() as f32 * (scale * own_scale),
            );
        }
    }
    output
}

fn assert_exact(input: &[f32], weight: &[f32], inputs: usize) -> Vec<f32> {
    let expected = in_wide_integers(input, weight, inputs);
    for &layout in LAYOUTS {
        let layer = Quantised::laid_out(weight, inputs, layout);
        assert_eq!(layer.forward(input, &vec![0.0; weight.len() / inputs]), expected);
    }
    expected
}

#[test]
fn the_largest_levels_do_not_saturate() {
    for period in 1..=GROUP + 1 {
        let weights = |sign: f32| (0..64).map(move |at| sign * f32::from(at % period == 0));
        let weight: Vec<f32> = weights(1.0).chain(weights(-1.0)).chain([0.0; 64]).collect();
        let found = assert_exact(&[1.0; 64], &weight, 64);
        let exact: f32 = weights(1.0).sum();
        assert!((found[0] / exact - 1.0).abs() < 0.04, "{found:?} against {exact}");
        assert_eq!(found[1..], [-found[0], 0.0]);
    }
}

fn layers() -> impl Strategy<Value = (usize, Vec<f32>, Vec<f32>)> {
    (1..70_usize, 1..2 * BLOCK_ROWS, 1..40_usize).prop_flat_map(|(inputs, rows, outputs)| {
        (Just(inputs), vec(-1.0..3.0_f32, rows * inputs), vec(-1.0..1.0_f32, outputs * inputs))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_shape_is_exact_and_near_f32((inputs, input, weight) in layers()) {
        let found = assert_exact(&input, &weight, inputs);
        let exact = crate::linear::forward(&input, &weight, None, inputs);
        let tolerance = 0.1 * (inputs as f32).sqrt();
        prop_assert!(found.iter().zip(exact).all(|(found, exact)| (found - exact).abs() < tolerance));
    }
}

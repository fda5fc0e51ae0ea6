//! Each fused operation, and its gradient, against the form composed of stock candle operations.

use candle_core::{Device, Result, Tensor, Var};
use focalis_nn::{
    AdamW, Backend, Engine, Init, Linear, ModelBuilder, Precision, Rates, Reach, Weights, backward,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_close, values};

/// Sequences of one row, of uneven lengths, and of enough rows to be shared among threads.
const BATCHES: [&[usize]; 3] = [&[1], &[3, 1, 7], &[70, 2, 131]];

fn random(shape: &[usize], seed: usize) -> Tensor {
    let mut generator = ChaCha8Rng::seed_from_u64(seed as u64);
    let draws = (0..shape.iter().product()).map(|_| generator.random_range(-1.0_f32..1.0));
    Tensor::from_iter(draws, &Device::Cpu).unwrap().reshape(shape).unwrap()
}

#[track_caller]
fn assert_forms_agree(shapes: &[&[usize]], operation: impl Fn(Backend, &[Var]) -> Result<Tensor>) {
    let variable = |(seed, shape): (usize, &&[usize])| Var::from_tensor(&random(shape, seed));
    let inputs: Vec<Var> = shapes.iter().enumerate().map(variable).collect::<Result<_>>().unwrap();
    let [fused, composed] = [Backend::Fused, Backend::Composed].map(|backend| {
        let output = operation(backend, &inputs).unwrap();
        let loss = (&output * random(output.dims(), 99)).unwrap().sum_all().unwrap();
        let store = backward(&loss).unwrap();
        let gradients = inputs.iter().map(|input| values(store.get(input).expect("a gradient")));
        std::iter::once(values(&output)).chain(gradients).collect::<Vec<_>>()
    });
    for (fused, composed) in fused.iter().zip(&composed) {
        let largest = composed.iter().fold(1.0_f32, |largest, value| largest.max(value.abs()));
        assert_close(fused, composed, 1e-4 * largest);
    }
}

fn each_batch(check: impl Fn(usize, &[usize])) {
    BATCHES.into_iter().for_each(|lengths| check(lengths.iter().sum(), lengths));
}

#[test]
fn linear() {
    each_batch(|rows, _| {
        let shapes: [&[usize]; 3] = [&[rows, 37], &[21, 37], &[21]];
        assert_forms_agree(&shapes, |backend, x| backend.linear(&x[0], &x[1], Some(&x[2])));
        assert_forms_agree(&shapes[..2], |backend, x| backend.linear(&x[0], &x[1], None));
    });
}

#[test]
fn gelu() {
    each_batch(|rows, _| {
        assert_forms_agree(&[&[rows, 37]], |backend, x| backend.gelu(&x[0].affine(6.0, 0.0)?));
    });
}

#[test]
fn gelu_is_close_everywhere() {
    let near = (-800..800).map(|step| step as f32 / 100.0);
    let input =
        Tensor::from_iter(near.chain([-1e6, -300.0]), &Device::Cpu).unwrap().unsqueeze(0).unwrap();
    let [fused, composed] =
        [Backend::Fused, Backend::Composed].map(|b| values(&b.gelu(&input).unwrap()));
    assert_close(&fused, &composed, 3e-5);
}

#[test]
fn a_variable_with_several_uses_gets_their_sum() {
    assert_forms_agree(&[&[5, 5], &[5, 5]], |backend, x| {
        let once = backend.linear(&x[0], &x[1], None)?;
        backend.linear(&once, &x[1], None)? * x[1].as_tensor()
    });
}

#[test]
fn layer_norm() {
    each_batch(|rows, _| {
        assert_forms_agree(&[&[rows, 37], &[37], &[37]], |backend, x| {
            backend.layer_norm(&x[0].affine(1.0, 3.0)?, &x[1], &x[2], 1e-5)
        });
    });
}

#[test]
fn attention() {
    each_batch(|rows, lengths| {
        let windows = [0, 3, 64, 70, usize::MAX].map(Reach::Window);
        for reach in [Reach::All, Reach::First].into_iter().chain(windows) {
            assert_forms_agree(&[&[rows, 3 * 4 * 5]], |backend, x| {
                backend.attention(&x[0].affine(2.0, 0.0)?, lengths, 4, reach)
            });
        }
    });
}

#[test]
fn lstm() {
    // The composed form's graph is as deep as a sequence is long.
    for lengths in [&[2][..], &[3, 1, 7], &[20, 2, 31]] {
        assert_forms_agree(&[&[lengths.iter().sum(), 4 * 9], &[4 * 9, 9]], |backend, x| {
            backend.lstm(&x[0], &x[1].affine(0.5, 0.0)?, lengths)
        });
    }
}

#[test]
fn dropout() {
    each_batch(|rows, _| assert_forms_agree(&[&[rows, 37]], |b, x| b.dropout(&x[0], 0.3, 5)));
    let ones = Tensor::full(1.0_f32, (200, 100), &Device::Cpu).unwrap();
    let kept = values(&Backend::Fused.dropout(&ones, 0.25, 5).unwrap());
    let dropped = kept.iter().filter(|&&value| value == 0.0).count();
    assert!((4800..5200).contains(&dropped), "{dropped}");
    assert_close(&[kept.iter().sum::<f32>() / 20_000.0], &[1.0], 0.02);
}

const RATES: Rates = Rates { encoder: 0.01, head: 0.1 };

#[test]
fn adamw() {
    let [fused, composed] = [Backend::Fused, Backend::Composed].map(|backend| {
        let mut builder = ModelBuilder::for_training(Weights::default(), backend, 3);
        let matrix = builder.tensor("encoder.matrix", &[19, 7], Init::Normal(1.0)).unwrap();
        let vector = builder.tensor("vector", &[7], Init::Normal(1.0)).unwrap();
        let optimiser = AdamW::new(&builder.finish()).unwrap();
        let loss = || matrix.broadcast_mul(&vector)?.sqr()?.sum_all();
        let first: f32 = loss().unwrap().to_scalar().unwrap();
        for number in 1..=8 {
            // Two shards, with a scale that has the early steps clipped and the late ones not.
            let shards = [(); 2].map(|()| loss().unwrap().backward().unwrap());
            optimiser.step(&shards, 0.02, number, RATES).unwrap();
        }
        assert!(loss().unwrap().to_scalar::<f32>().unwrap() < first / 2.0);
        [values(&matrix), values(&vector)].concat()
    });
    assert_close(&fused, &composed, 1e-5);
}

#[test]
fn a_parameter_without_a_gradient_stops_the_training() {
    let mut builder = ModelBuilder::for_training(Weights::default(), Backend::Fused, 3);
    let used = builder.tensor("used", &[2], Init::Normal(1.0)).unwrap();
    builder.tensor("idle", &[2], Init::Zeros).unwrap();
    let optimiser = AdamW::new(&builder.finish()).unwrap();
    let gradients = used.sum_all().unwrap().backward().unwrap();
    let error = optimiser.step(&[gradients], 1.0, 1, RATES).unwrap_err();
    assert_eq!(error.to_string(), "the parameter idle got no gradient");
}

#[test]
fn a_packed_layer_gives_a_row_the_same_bits_in_any_batch() {
    let tensors = [("a.weight", random(&[50, 300], 1)), ("a.bias", random(&[50], 2))];
    let weights = Weights(tensors.map(|(name, tensor)| (name.to_owned(), tensor)).into());
    let layer = |engine: Engine| {
        Linear::new(&mut ModelBuilder::for_inference(weights.clone(), engine), "a", 300, 50)
            .unwrap()
    };
    let rows = values(&random(&[245, 300], 3));
    let exact = layer(Backend::Composed.into()).apply(&rows).unwrap();
    for (precision, tolerance) in [(Precision::F32, 1e-4), (Precision::Int8, 0.6)] {
        let packed = layer(Engine::new(focalis_nn::Device::Cpu, Some(precision)).unwrap());
        let together = packed.apply(&rows).unwrap();
        let alone: Vec<f32> = rows.chunks(300).flat_map(|row| packed.apply(row).unwrap()).collect();
        assert!(alone == together);
        assert_close(&together, &exact, tolerance);
    }
}

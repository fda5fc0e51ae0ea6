//! The encoder alone, for `bench/`: `time_encoder ENCODER PRECISION < texts.json`.
//!
//! Prints the seconds of one pass, the subwords that it read, and the first window's states.

use std::error::Error;
use std::time::Instant;

use focalis_doc::{split_sentences, split_words};
use focalis_nn::{Bert, Device, Engine, ModelBuilder, Noise, Pretrained};
use rayon::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, name, precision] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: time_encoder ENCODER PRECISION < texts.json".into());
    };
    let engine = Engine::new(Device::Cpu, Some(precision.parse()?))?;
    let Pretrained { config, weights, tokeniser } = Pretrained::load(name)?;
    let encoder = Bert::new(&mut ModelBuilder::for_inference(weights, engine.clone()), &config)?;

    let mut windows = Vec::new();
    for text in serde_json::from_reader::<_, Vec<String>>(std::io::stdin())? {
        let words = split_words(&text);
        for range in split_sentences(&words, &[]) {
            let sentence = tokeniser.encode(&words[range])?;
            let mut ids = sentence.ids.into_iter();
            let window = |length| ids.by_ref().take(length).collect::<Vec<_>>();
            windows.extend(sentence.lengths.into_iter().map(window));
        }
    }
    let mut seen = 0;
    let is_last = |window: &Vec<u32>| {
        seen += window.len();
        seen % engine.encoding_size() < window.len()
    };
    let groups: Vec<_> = windows.split_inclusive(is_last).collect();
    let encode = |group: &[Vec<u32>]| {
        let lengths: Vec<_> = group.iter().map(Vec::len).collect();
        encoder.forward(&group.concat(), &lengths, None, &mut Noise::off())
    };
    let first = encode(windows.get(..1).ok_or("no text")?)?.to_vec2::<f32>()?;

    let began = Instant::now();
    groups.par_iter().with_max_len(1).try_for_each(|group| encode(group).map(drop))?;
    let seconds = began.elapsed().as_secs_f64();
    println!("{}", serde_json::json!({"seconds": seconds, "windows": windows, "first": first}));
    Ok(())
}

//! An encoder with a decoder on it.

use candle_core::Tensor;
use focalis_nn::{ModelBuilder, Noise, Result, StateRows};
use rayon::prelude::*;

use crate::Wanted;
use crate::architecture::Architecture;
use crate::encoder::{Encoded, Encoder, Inventory};
use crate::marking::Coverage;
use crate::mention::{Found, Gold, WordMention};
use crate::passage::{Passage, groups};
use crate::pointer::{Pointer, Step};
use crate::tagger::{Scheme, Tagger};

pub(crate) enum Head {
    Pointer(Box<Pointer>),
    Tagger(Box<Tagger>),
}

pub(crate) struct Network {
    pub encoder: Encoder,
    pub head: Head,
    encoding_size: usize,
}

/// What one sentence yields.
#[derive(Default)]
pub(crate) struct Decoded {
    pub found: Vec<Found>,
    /// The pointer's frames, if they were asked for.
    pub steps: Vec<Step>,
}

/// The settings of one pass in training.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub dropout: f32,
    /// The share of the pointer's moves that follow gold.
    pub teacher_forcing: f64,
    pub coverage: Coverage,
}

fn lengths(passages: &[Passage]) -> Vec<usize> {
    passages.iter().copied().flatten().map(|sentence| sentence.tokens.len()).collect()
}

impl Network {
    pub fn new(
        builder: &mut ModelBuilder,
        architecture: &Architecture,
        inventory: &Inventory,
    ) -> Result<Self> {
        let encoder = Encoder::new(builder, architecture, inventory)?;
        let head = match Scheme::of(architecture.decoder) {
            Some(scheme) => Head::Tagger(Tagger::new(builder, architecture, scheme)?.into()),
            None => Head::Pointer(Pointer::new(builder, architecture, encoder.input_width)?.into()),
        };
        Ok(Self { encoder, head, encoding_size: builder.engine().encoding_size() })
    }

    /// The summed loss, given the mentions of each of the passages' sentences.
    pub fn loss(
        &self,
        passages: &[Passage],
        mentions: &[&[WordMention]],
        pass: Pass,
        noise: &mut Noise,
    ) -> Result<Tensor> {
        let encoded = self.encoder.forward(passages, pass.dropout, noise)?;
        let gold = lengths(passages).into_iter().zip(mentions);
        let gold: Vec<_> = gold.map(|(length, &mentions)| Gold { length, mentions }).collect();
        match &self.head {
            Head::Pointer(pointer) => pointer.loss(&encoded, &gold, pass, noise),
            Head::Tagger(tagger) => tagger.loss(&encoded.words, &gold),
        }
    }

    /// Decodes each of the passages' sentences, and gives its words' states.
    pub fn decode(
        &self,
        passages: &[Passage],
        wanted: Wanted,
    ) -> Result<Vec<(Decoded, StateRows)>> {
        let encode = |group| {
            let read = self.encoder.read(group, 0.0, &mut Noise::off())?;
            let mut states = vec![StateRows::default(); lengths(group).len()];
            if wanted.states {
                let (all, mut start) = (self.encoder.states(&read)?, 0);
                for (states, length) in states.iter_mut().zip(lengths(group)) {
                    states.extend(&all, start..start + length);
                    start += length;
                }
            }
            Ok((self.encoder.project(read, group, 0.0, &mut Noise::off())?, states))
        };
        let parts = groups(passages, self.encoding_size).into_par_iter().map(encode);
        let (parts, states): (Vec<_>, Vec<_>) =
            parts.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let (encoded, lengths) = (Encoded::join(&parts)?, lengths(passages));
        let decoded = match &self.head {
            _ if !wanted.mentions => lengths.iter().map(|_| Decoded::default()).collect(),
            Head::Pointer(pointer) => pointer.decode(&encoded, &lengths, wanted.frames)?,
            Head::Tagger(tagger) => tagger.decode(&encoded.words, &lengths)?,
        };
        Ok(decoded.into_iter().zip(states.into_iter().flatten()).collect())
    }
}

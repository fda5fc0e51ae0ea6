//! An encoder with a decoder on it.

use candle_core::Tensor;
use focalis_nn::{ModelBuilder, Noise, Result};
use rayon::prelude::*;

use crate::architecture::Architecture;
use crate::encoder::{Encoded, Encoder, Inventory};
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

    /// Decodes each of the passages' sentences.
    pub fn decode(&self, passages: &[Passage], explain: bool) -> Result<Vec<Decoded>> {
        let encode = |group| self.encoder.forward(group, 0.0, &mut Noise::off());
        let parts = groups(passages, self.encoding_size).into_par_iter().map(encode);
        let encoded = Encoded::join(&parts.collect::<Result<Vec<_>>>()?)?;
        match &self.head {
            Head::Pointer(pointer) => pointer.decode(&encoded, &lengths(passages), explain),
            Head::Tagger(tagger) => tagger.decode(&encoded.words, &lengths(passages)),
        }
    }
}

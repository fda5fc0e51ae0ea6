//! Our own method: one pass over a document of any length scores all its entities together.

mod encoder;
mod evidence;
mod network;
mod train;
mod wording;

use focalis_nn::{
    Backend, BertConfig, Engine, ModelBuilder, Noise, Result, Tokeniser, Weights, WordStates,
};
use serde::{Deserialize, Serialize};

use super::{Scorer, Verdict, verdicts};
use crate::DiscourseTagger;
use crate::cues::Vocabulary;
use crate::outline::Outline;
use encoder::OwnEncoder;
use evidence::Gatherer;
use network::Network;
pub(crate) use train::train;

const VOCABULARY: &str = "cues";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    width: usize,
    /// Whether it knows which concept an entity is.
    concepts: bool,
    /// The width of the words' states, or 0 if it reads none.
    state_width: usize,
    /// The checksum of the recogniser that makes those states.
    pub recogniser: Option<u32>,
    /// Its own encoder, if that makes them.
    encoder: Option<BertConfig>,
}

pub(crate) struct Joint {
    gatherer: Gatherer,
    encoder: Option<OwnEncoder>,
    network: Network,
    state_width: usize,
}

impl Joint {
    pub fn load(
        design: &Design,
        weights: Weights,
        tokeniser: Option<&[u8]>,
        engine: &Engine,
    ) -> Result<Self> {
        let (vocabulary, discourse) =
            (Vocabulary::load(&weights, VOCABULARY)?, DiscourseTagger::from_weights(&weights)?);
        let network = Network::new(
            &mut ModelBuilder::for_inference(weights.clone(), Backend::Fused),
            design,
            vocabulary.len(),
        )?;
        let encoder = design.encoder.as_ref().map(|config| {
            let tokeniser = Tokeniser::new(tokeniser.unwrap_or_default(), config)?;
            OwnEncoder::new(
                &mut ModelBuilder::for_inference(weights, engine.clone()),
                config,
                tokeniser,
            )
        });
        let gatherer = Gatherer { vocabulary, discourse, knows_concepts: design.concepts };
        Ok(Self {
            gatherer,
            encoder: encoder.transpose()?,
            network,
            state_width: design.state_width,
        })
    }
}

impl Scorer for Joint {
    fn judge(&self, outline: &Outline, states: &WordStates) -> Result<Vec<Verdict>> {
        let own = self.encoder.as_ref().map(|encoder| encoder.states(outline)).transpose()?;
        let evidence = self.gatherer.gather(outline);
        let vectors = evidence.pool(own.as_ref().unwrap_or(states), 0, self.state_width)?;
        let (logits, weights) =
            self.network.forward(&[&evidence], vectors, 0.0, &mut Noise::off())?;
        let mut verdicts = verdicts(&logits)?;
        let mut heaviest = vec![f32::MIN; verdicts.len()];
        for (appearance, weight) in
            evidence.appearances.iter().zip(weights.flatten_all()?.to_vec1::<f32>()?)
        {
            if weight > heaviest[appearance.entity] {
                heaviest[appearance.entity] = weight;
                verdicts[appearance.entity].sentence = Some(appearance.sentence);
            }
        }
        Ok(verdicts)
    }
}

//! The discourse tagger: a linear-chain CRF over the words of each sentence.

mod chain;
mod cues;
mod train;

use candle_core::{Device, Tensor};
use focalis_doc::{Discourse, Document, SectionKind, Statement, Word};
use focalis_nn::{Manifest, ModelFiles, Result, Weights};
use serde::{Deserialize, Serialize};

use crate::cues::{Vocabulary, get_values, put_values};
use crate::outline::Outline;
use chain::{Chain, Transitions};
pub use train::Clause;

pub(crate) const ROLES: usize = Discourse::ALL.len();
/// A value for each role.
pub(crate) type Roles = [f32; ROLES];

/// The `[model]` table, which has nothing to say that the weights do not.
#[derive(Serialize, Deserialize)]
struct Architecture {}

impl Manifest for Architecture {
    const KIND: &'static str = "discourse tagger";
}

/// Tells what each sentence does in the argument.
#[derive(Clone)]
pub struct DiscourseTagger {
    vocabulary: Vocabulary,
    weights: Vec<Roles>,
    transitions: Transitions,
}

fn likeliest(roles: &Roles) -> Discourse {
    let best = Discourse::ALL.into_iter().zip(roles).max_by(|a, b| a.1.total_cmp(b.1));
    best.map_or(Discourse::None, |(role, _)| role)
}

impl DiscourseTagger {
    /// Loads a stored tagger.
    pub fn load(files: &ModelFiles) -> Result<Self> {
        files.open(|Architecture {}, weights| Self::from_weights(&weights))
    }

    pub(crate) fn from_weights(weights: &Weights) -> Result<Self> {
        let vocabulary = Vocabulary::load(weights, "discourse.cues")?;
        let rows = |name, count| {
            get_values(weights, name, count * ROLES)
                .map(|values| values.as_chunks::<ROLES>().0.to_vec())
        };
        let transitions = rows("discourse.transitions", ROLES)?;
        Ok(Self {
            weights: rows("discourse.weights", vocabulary.len())?,
            transitions: std::array::from_fn(|from| transitions[from]),
            vocabulary,
        })
    }

    pub(crate) fn store(&self, weights: &mut Weights) -> Result<()> {
        let table = Tensor::from_slice(self.weights.as_flattened(), ((), ROLES), &Device::Cpu)?;
        weights.0.insert("discourse.weights".into(), table);
        put_values(weights, "discourse.transitions", self.transitions.as_flattened().to_vec())?;
        self.vocabulary.store(weights, "discourse.cues")
    }

    /// The role of each sentence after the title.
    pub fn tag(&self, document: &Document) -> Vec<Statement> {
        let outline = Outline::new(document);
        let sentences = outline.sentences.iter().zip(self.roles(&outline));
        let tagged = sentences.filter(|(sentence, _)| {
            sentence.kind() != SectionKind::Title && !sentence.words.is_empty()
        });
        tagged.map(|(sentence, roles)| Statement::new(likeliest(&roles), sentence.span)).collect()
    }

    /// The probabilities of each sentence's roles; a title has none.
    pub(crate) fn roles(&self, outline: &Outline) -> Vec<Roles> {
        let parts = outline.sentences.chunk_by(|a, b| a.kind() == b.kind());
        let roles = parts.flat_map(|part| match part[0].kind() {
            SectionKind::Title => vec![Roles::default(); part.len()],
            _ => self.marginals(
                &part
                    .iter()
                    .map(|sentence| &outline.words[sentence.words.clone()])
                    .collect::<Vec<_>>(),
            ),
        });
        roles.collect()
    }

    fn marginals(&self, sentences: &[&[Word]]) -> Vec<Roles> {
        Chain::new(&self.scores(&self.rows(sentences)), &self.transitions).marginals()
    }

    fn rows(&self, sentences: &[&[Word]]) -> Vec<Vec<u32>> {
        cues::of_sentences(sentences)
            .into_iter()
            .map(|cues| self.vocabulary.distinct_rows(cues))
            .collect()
    }

    fn scores(&self, sentences: &[Vec<u32>]) -> Vec<Roles> {
        let sum = |rows: &Vec<u32>| {
            std::array::from_fn(|role| {
                rows.iter().map(|&row| self.weights[row as usize][role]).sum()
            })
        };
        sentences.iter().map(sum).collect()
    }
}

//! Finds flat, nested, overlapping and discontinuous mentions with a memory-augmented pointer
//! network (Fei et al. 2021), or with that paper's tagging baselines.

mod architecture;
mod encoder;
mod marking;
mod mention;
mod metrics;
mod network;
mod passage;
mod pointer;
mod recipe;
mod recogniser;
mod tagger;
#[cfg(test)]
mod tests;
mod train;

pub use metrics::MentionScores;
pub use recipe::{CorpusRecipe, Recipe};
pub use recogniser::{Recognised, Recogniser, Wanted};
pub use train::{Corpus, StartingPoint, train};

//! Finds flat, nested, overlapping and discontinuous mentions with a memory-augmented pointer
//! network (Fei et al. 2021) over a BERT encoder.

mod cues;
mod decode;
mod examples;
mod loss;
mod metrics;
mod network;
mod recipe;
mod recogniser;
mod sentence;
#[cfg(test)]
mod tests;
mod trace;
mod train;

pub use metrics::MentionScores;
pub use recipe::Recipe;
pub use recogniser::Recogniser;
pub use train::train;

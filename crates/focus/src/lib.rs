//! Tells the entities that a document is about from those that it only mentions.

mod features;
mod metrics;
mod network;
mod ranker;
mod recipe;
mod train;

pub use metrics::FocusScores;
pub use ranker::Ranker;
pub use recipe::Recipe;
pub use train::train;

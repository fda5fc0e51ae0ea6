//! Tells the entities that a document is about from those that it only mentions.

mod cues;
mod discourse;
mod masked;
mod methods;
mod metrics;
mod outline;
mod ranker;
mod recipe;
mod stored;
mod train;

pub use discourse::{Clause, DiscourseTagger};
pub use masked::masked_text;
pub use metrics::{Baselines, FocusScores};
pub use outline::section_name;
pub use ranker::{COPIED_RECOGNISER, Ranker};
pub use recipe::Recipe;
pub use train::{Job, train};

//! Terminologies: compiling them, linking mentions to their concepts, and finding their names.

mod build;
mod compiled;
mod error;
mod keys;
mod linker;
mod linking;
mod lists;
mod local;
mod merge;
mod plainer;
mod review;
mod search;
mod selection;
mod sources;
mod stack;
mod tagger;
mod ties;
mod types;

pub use build::{BuildOptions, LexiconBuilder, Summary};
pub use compiled::{Concept, Lexicon};
pub use error::Error;
pub use linker::Linker;
pub use review::{ReviewWeights, Reviewer};
pub use search::{Match, Step};
pub use selection::Selection;
pub use sources::{Scope, companions_of};
pub use stack::Finding;

//! Terminologies: compiling them, linking mentions to their concepts, and finding their names.

mod builder;
mod error;
mod file;
mod keys;
mod lexicon;
mod linker;
mod matching;
mod term_list;

pub use builder::LexiconBuilder;
pub use error::Error;
pub use lexicon::{Concept, Lexicon};
pub use linker::{Finding, Linker};

//! The document that flows through every stage of Focalis, and the ways to cut up its text.
//!
//! All offsets count Unicode code points, end exclusive.

mod atomic;
mod check;
mod discourse;
mod document;
mod entities;
mod fold;
mod frame;
mod lines;
mod offsets;
mod overlap;
mod reason;
mod relation;
mod sentences;
mod tally;
mod words;

pub use atomic::{AtomicFile, write_atomically};
pub use check::InvalidDocument;
pub use discourse::{Discourse, Statement};
pub use document::{Document, Entity, Heading, Mention, Record, Section, SectionKind, round_score};
pub use fold::fold;
pub use frame::{Frame, Target, TargetKind};
pub use offsets::{IndexedText, Span};
pub use overlap::{keep_apart, share_words};
pub use reason::Reason;
pub use relation::{Argument, Relation};
pub use sentences::{MAX_SENTENCE_WORDS, Sentences, split_sentences};
pub use tally::Tally;
pub use words::{Word, split_words};

/// The version of word splitting and folding.
///
/// Models and lexicons record it, because other rules would give them other inputs and keys.
pub const TEXT_RULES_VERSION: u32 = 1;

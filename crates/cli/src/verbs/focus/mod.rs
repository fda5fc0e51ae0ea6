//! `focalis focus`.

mod dataset;
mod rank;
mod train;

use clap::Subcommand;

use crate::{Call, Result};

#[derive(Subcommand)]
pub enum Focus {
    /// Rank the entities or mentions that the input already has
    Rank(rank::Rank),
    /// Label entities as focus or background by the records' MeSH indexing
    Dataset(dataset::Dataset),
    /// Train a ranker on documents whose entities have a "focus" field
    Train(train::Train),
}

impl Focus {
    pub fn run(self, call: &Call) -> Result<()> {
        match self {
            Self::Rank(verb) => verb.run(call),
            Self::Dataset(verb) => verb.run(),
            Self::Train(verb) => verb.run(),
        }
    }
}

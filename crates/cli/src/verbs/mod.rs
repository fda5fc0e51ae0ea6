//! One file a verb.

mod convert;
mod train;

use clap::Subcommand;

use crate::Result;

#[derive(Subcommand)]
pub enum Verb {
    /// Read and write only, keeping the input's annotations
    Convert(convert::Convert),
    /// Train a recogniser on annotated documents
    Train(train::Train),
}

impl Verb {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Convert(verb) => verb.run(),
            Self::Train(verb) => verb.run(),
        }
    }
}

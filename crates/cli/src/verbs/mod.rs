//! One file a verb.

mod annotate;
mod convert;
mod eval;
mod focus;
mod inspect;
mod lexicon;
mod link;
mod models;
mod serve;
mod train;

use clap::Subcommand;

use crate::{Call, Result};

#[derive(Subcommand)]
pub enum Verb {
    /// Find mentions, link them to concepts, and rank the entities by focus
    Annotate(annotate::Annotate),
    /// Link the mentions that the input already has to concepts
    Link(link::Link),
    /// Read and write only, keeping the input's annotations
    Convert(convert::Convert),
    /// Count mentions by type and shape, and list every doubtful annotation
    Inspect(inspect::Inspect),
    /// Train a recogniser on annotated documents
    Train(train::Train),
    /// Score mentions, links and focus against gold
    Eval(eval::Eval),
    /// Compile a terminology, or look a name up
    #[command(subcommand)]
    Lexicon(lexicon::Lexicon),
    /// Rank entities by focus, make a data set for that, or train a ranker
    #[command(subcommand)]
    Focus(focus::Focus),
    /// Serve the HTTP API, and a web page for it
    Serve(serve::Serve),
    /// List the built-in models, or print their cards
    Models(models::Models),
}

impl Verb {
    pub fn run(self, call: &Call) -> Result<()> {
        match self {
            Self::Annotate(verb) => verb.run(call),
            Self::Link(verb) => verb.run(call),
            Self::Convert(verb) => verb.run(call),
            Self::Inspect(verb) => verb.run(),
            Self::Train(verb) => verb.run(),
            Self::Eval(verb) => verb.run(),
            Self::Lexicon(verb) => verb.run(),
            Self::Focus(verb) => verb.run(call),
            Self::Serve(verb) => verb.run(),
            Self::Models(verb) => verb.run(),
        }
    }
}

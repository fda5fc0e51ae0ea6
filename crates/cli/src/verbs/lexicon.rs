//! `focalis lexicon`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use focalis::lexicon::LexiconBuilder;

use crate::stages::Lexicons;
use crate::{Failure, Result, messages, output};

#[derive(Subcommand)]
pub enum Lexicon {
    /// Compile term lists into one file that opens at once
    Build(Build),
    /// Show the concepts that have a name
    Lookup(Lookup),
}

#[derive(Args)]
pub struct Build {
    /// TSV or CSV with the columns id, name and perhaps type and synonyms; or one term a line
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Args)]
pub struct Lookup {
    /// The name to look up
    term: String,
    #[command(flatten)]
    lexicons: Lexicons,
}

impl Lexicon {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Build(build) => build.run(),
            Self::Lookup(lookup) => lookup.run(),
        }
    }
}

impl Build {
    fn run(self) -> Result<()> {
        output::refuse_replacing(&self.output, &self.sources)?;
        let mut builder = LexiconBuilder::default();
        for source in &self.sources {
            builder.add_source(source).map_err(Failure::library)?;
        }
        let concepts = builder.concept_count();
        builder.write(&self.output).map_err(Failure::library)?;
        messages::say(format_args!("wrote {concepts} concepts to {}", self.output.display()));
        Ok(())
    }
}

impl Lookup {
    fn run(self) -> Result<()> {
        let pipeline = self.lexicons.builder().build().map_err(Failure::library)?;
        let concepts = pipeline.lookup(&self.term);
        if concepts.is_empty() {
            messages::say(format_args!("no concept has the name {:?}", self.term));
        }
        concepts.iter().try_for_each(|concept| {
            let id = concept.id.unwrap_or_default();
            output::print(&format!("{id}\t{}\t{}", concept.name, concept.kind))
        })
    }
}

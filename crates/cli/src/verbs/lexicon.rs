//! `focalis lexicon`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use focalis::lexicon::{BuildOptions, LexiconBuilder, Match, Scope, Step};

use crate::stages::Lexicons;
use crate::{Failure, Result, messages, output};

#[derive(Subcommand)]
pub enum Lexicon {
    /// Compile terminologies into one file that opens at once
    Build(Box<Build>),
    /// Show the concepts that a name matches, and by which step
    Lookup(Lookup),
}

#[derive(Args)]
pub struct Build {
    /// MeSH XML, NCBI's taxdump, OBO, UMLS's MRCONSO.RRF, TSV or CSV with the columns id and name,
    /// or one term a line
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Keep these branches of MeSH, such as C,F03
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    branch: Vec<String>,
    /// Keep this concept and its descendants; it may be repeated
    #[arg(long, value_name = "ID|NAME")]
    ancestor: Vec<String>,
    /// Keep the concepts whose names or ids this file lists
    #[arg(long, value_name = "LIST")]
    only: Option<PathBuf>,
    /// Keep the listed concepts, and make their descendants count for them
    #[arg(long, value_name = "LIST")]
    roll_up: Option<PathBuf>,
    /// Keep only the concepts of these types
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    types: Vec<String>,
    /// Give all concepts this type
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    set_type: Option<String>,
    /// Leave out the names and ids that this file lists
    #[arg(long, value_name = "LIST")]
    block: Vec<PathBuf>,
    /// Leave out names of fewer characters
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// The OBO synonyms to take beside the exact ones: narrow, broad, related
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    scopes: Vec<Scope>,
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
        let inputs = self.sources.iter().chain(&self.only).chain(&self.roll_up).chain(&self.block);
        output::refuse_replacing(&self.output, &Vec::from_iter(inputs.cloned()))?;
        let mut options = BuildOptions::default();
        (options.branches, options.ancestors) = (self.branch, self.ancestor);
        (options.only, options.roll_up, options.block_lists) =
            (self.only, self.roll_up, self.block);
        (options.types, options.kind, options.scopes) = (self.types, self.set_type, self.scopes);
        options.min_length = self.min_length.unwrap_or(0);
        let mut builder = LexiconBuilder::new(options);
        for source in &self.sources {
            builder.add_source(source).map_err(Failure::library)?;
        }
        let summary = builder.write(&self.output).map_err(Failure::library)?;
        summary.warnings.iter().for_each(messages::warn);
        let (concepts, names, path) = (summary.concepts, summary.names, self.output.display());
        messages::say(format_args!("wrote {concepts} concepts with {names} names to {path}"));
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
        concepts.iter().try_for_each(|Match { concept, step, similarity, .. }| {
            let id = concept.id.unwrap_or_default();
            let score =
                if *step == Step::Approximate { format!(" {similarity:.2}") } else { "".into() };
            output::print(&format!("{id}\t{}\t{}\t{step}{score}", concept.name, concept.kind))
        })
    }
}

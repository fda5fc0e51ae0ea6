//! `focalis annotate`.

use std::path::PathBuf;

use clap::Args;
use focalis::Document;

use crate::choice::Choice;
use crate::input::Reading;
use crate::output::Destination;
use crate::stages::Stages;
use crate::{Call, Failure, Result, stream};

#[derive(Args)]
pub struct Annotate {
    /// Files, folders or archives; - is standard input
    #[arg(value_name = "INPUT", required_unless_present = "text")]
    paths: Vec<PathBuf>,
    /// A string to annotate, in place of files
    #[arg(long, conflicts_with_all = ["paths", "Reading"], allow_hyphen_values = true)]
    text: Option<String>,
    #[command(flatten)]
    stages: Stages,
    /// The documents' contextual vectors, for a recogniser that was trained with some
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    destination: Destination,
}

impl Annotate {
    pub fn run(self, call: &Call) -> Result<()> {
        let mut records = self.reading.records(&self.paths)?;
        records.given = self.text.as_ref().map(|text| Document::new("text", text));
        let mut builder = self.stages.builder();
        if let Some(vectors) = &self.vectors {
            builder = builder.vectors(vectors);
        }
        let pipeline = self.stages.ranking.build(builder, self.destination.format()?)?;
        let unfound = pipeline.check_types(&self.choice.types.types);
        unfound.map_err(|cause| Failure::WrongCall(format!("--types: {cause}")))?;
        let filter = self.choice.filter(&pipeline, &self.stages.ranking)?;
        stream::run(records, &self.destination, call, &filter, &|documents| {
            pipeline.annotate(documents.iter_mut().map(|document| &mut **document))
        })
        .map(drop)
    }
}

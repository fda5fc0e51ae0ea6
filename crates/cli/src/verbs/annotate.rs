//! `focalis annotate`.

use std::path::PathBuf;

use clap::Args;
use focalis::{Document, Pipeline, Precision, Sentences};

use crate::choice::Choice;
use crate::input::Reading;
use crate::output::Destination;
use crate::stages::{Hardware, Lexicons, Linking, Ranking};
use crate::{Failure, Result, stream};

#[derive(Args)]
pub struct Annotate {
    /// Files, folders or archives; - is standard input
    #[arg(value_name = "INPUT", required_unless_present = "text")]
    paths: Vec<PathBuf>,
    /// A string to annotate, in place of files
    #[arg(long, conflicts_with_all = ["paths", "Reading"], allow_hyphen_values = true)]
    text: Option<String>,
    /// The recogniser: a model folder, default, adverse-reactions or none
    #[arg(long, value_name = "NAME|DIR", default_value = "default")]
    model: PathBuf,
    /// Which of its guidelines a recogniser follows that was trained on several
    #[arg(long, value_name = "NAME")]
    guideline: Option<String>,
    /// The recogniser's arithmetic: int8 or f32 [default: int8 on the CPU, f32 on a GPU]
    #[arg(long, value_name = "NAME")]
    precision: Option<Precision>,
    /// What counts as a sentence: auto or lines [default: as in the recogniser's training]
    #[arg(long, value_name = "RULE")]
    sentences: Option<Sentences>,
    /// The documents' contextual vectors, for a recogniser that was trained with some
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    lexicons: Lexicons,
    /// Find every name of the lexicons, also inside or across another [default: the longest]
    #[arg(long)]
    all_matches: bool,
    /// Give whole spans that do not overlap: one for a coordination, and the outer of nested ones
    #[arg(long, conflicts_with = "all_matches")]
    flat: bool,
    #[command(flatten)]
    linking: Linking,
    #[command(flatten)]
    ranking: Ranking,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    destination: Destination,
}

impl Annotate {
    pub fn run(self) -> Result<()> {
        let mut records = self.reading.records(&self.paths)?;
        records.given = self.text.as_ref().map(|text| Document::new("text", text));
        let mut builder = self.lexicons.builder().model(&self.model).device(self.hardware.device);
        if let Some(guideline) = &self.guideline {
            builder = builder.guideline(guideline);
        }
        if let Some(precision) = self.precision {
            builder = builder.precision(precision);
        }
        if let Some(sentences) = self.sentences {
            builder = builder.sentences(sentences);
        }
        if let Some(vectors) = &self.vectors {
            builder = builder.vectors(vectors);
        }
        let builder = self.linking.apply(builder).all_matches(self.all_matches).flat(self.flat);
        let pipeline = self.ranking.build(builder, &self.destination)?;
        self.check_types(&pipeline)?;
        let filter = self.choice.filter(&pipeline, &self.ranking)?;
        stream::run(records, &self.destination, &filter, |documents| {
            pipeline.annotate(documents.iter_mut().map(|document| &mut **document))
        })
    }

    fn check_types(&self, pipeline: &Pipeline) -> Result<()> {
        let found = pipeline.types();
        match self.choice.types.types.iter().find(|kind| !found.contains(&kind.as_str())) {
            Some(kind) => Err(Failure::WrongCall(format!(
                "--types: neither the model nor a lexicon finds {kind:?}; they find {found:?}"
            ))),
            None => Ok(()),
        }
    }
}

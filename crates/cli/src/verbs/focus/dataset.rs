//! `focalis focus dataset`.

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use focalis::dataset::{Labelling, label, masked_text, split, tables};
use focalis::io::AtomicFile;
use focalis::{Document, PipelineBuilder, Record};
use serde_json::json;

use crate::choice::Types;
use crate::input::Inputs;
use crate::output::{self, Destination};
use crate::stages::{Lexicons, share};
use crate::{Failure, Result, messages};

#[derive(Args)]
pub struct Dataset {
    /// The file for the labelled documents, less those for --dev and --test
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A file for the test documents
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Their share of all documents [default: a third]
    #[arg(long, value_name = "P", requires = "test", value_parser = share)]
    test_share: Option<f64>,
    /// A file for the dev documents, which are a fifth of the others
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// The seed of the split
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Count only the major topics as focus
    #[arg(long)]
    major_only: bool,
    /// Leave out the records that a machine indexed
    #[arg(long)]
    skip_automated: bool,
    /// Records whose headings go to the inputs with the same PMID; it may be repeated
    #[arg(long, value_name = "FILE")]
    indexing: Vec<PathBuf>,
    /// An entity table with a corrected "focus" column, which overrules the indexing
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Also write a JSON line for each entity, with its mentions as @PATHOGEN$ in the text
    #[arg(long, value_name = "FILE")]
    masked: Option<PathBuf>,
    #[command(flatten)]
    lexicons: Lexicons,
    /// A list of names and ids that the lexicon does not tag
    #[arg(long, value_name = "FILE")]
    block: Vec<PathBuf>,
    #[command(flatten)]
    types: Types,
    #[command(flatten)]
    inputs: Inputs,
}

impl Dataset {
    pub fn run(self) -> Result<()> {
        let files = [
            ("train", Some(&self.output)),
            ("dev", self.dev.as_ref()),
            ("test", self.test.as_ref()),
        ];
        self.check_targets(files.iter().filter_map(|file| file.1).chain(&self.masked))?;
        let open = |path: &PathBuf| Destination::file(path).open(&[]);
        let outputs =
            files.iter().map(|file| file.1.map(open).transpose()).collect::<Result<Vec<_>>>()?;

        let parts = self.split(self.labelled()?);
        let named = files
            .iter()
            .zip(&parts)
            .filter_map(|(&(name, path), part)| path.map(|_| (name, &part[..])));
        let named: Vec<_> = named.collect();
        if let Some(path) = &self.masked {
            write_masked(path, &named)
                .map_err(|cause| Failure::Write { target: path.display().to_string(), cause })?;
        }
        let tables = tables(&named).map_err(Failure::library)?;
        for (output, part) in outputs.into_iter().zip(parts) {
            let Some(mut output) = output else { continue };
            output.write(&part.into_iter().map(Record::Document).collect::<Vec<_>>())?;
            output.finish()?;
        }
        if files.iter().any(|file| file.1.is_some_and(|path| path == Path::new("-"))) {
            messages::say(tables);
            return Ok(());
        }
        output::print(&tables)
    }

    fn check_targets<'a>(&self, targets: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        if self.masked.as_deref() == Some(Path::new("-")) {
            return Err(Failure::WrongCall("--masked needs a file".into()));
        }
        let lists = [
            &self.inputs.paths[..],
            &self.indexing,
            self.labels.as_slice(),
            &self.lexicons.lexicon,
            &self.block,
        ];
        let mut seen = HashSet::new();
        for path in targets {
            output::refuse_replacing(path, &lists.concat())?;
            let folder =
                Path::new(".").join(path).parent().and_then(|folder| folder.canonicalize().ok());
            if !seen.insert((folder, path.file_name())) {
                return Err(Failure::WrongCall(format!(
                    "{}: it is named for two outputs",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    fn labelled(&self) -> Result<Vec<Document>> {
        let mut labelling = Labelling::default();
        (labelling.major_only, labelling.skip_automated) = (self.major_only, self.skip_automated);
        (labelling.indexing, labelling.labels) = (self.indexing.clone(), self.labels.clone());
        labelling.types.clone_from(&self.types.types);
        let builder = self.block.iter().fold(self.lexicons.builder(), PipelineBuilder::block_list);
        let (pipeline, mut intake) =
            (builder.build().map_err(Failure::library)?, self.inputs.records()?);
        let records: Vec<_> = intake.by_ref().collect::<Result<_>>()?;
        intake.finish();
        let read = records.len() + intake.take_dropped().skipped;
        let labelled =
            label(records, &pipeline, &labelling, &mut messages::say).map_err(Failure::library)?;
        messages::say(format_args!("read {read}, labelled {}", labelled.len()));
        Ok(labelled)
    }

    /// Into train, dev and test.
    fn split(&self, documents: Vec<Document>) -> [Vec<Document>; 3] {
        let test_share = self.test.as_ref().map_or(0.0, |_| self.test_share.unwrap_or(1.0 / 3.0));
        let (rest, test) = split(documents, test_share, self.seed);
        let (train, dev) = split(rest, if self.dev.is_some() { 0.2 } else { 0.0 }, self.seed);
        [train, dev, test]
    }
}

fn write_masked(path: &Path, splits: &[(&str, &[Document])]) -> std::io::Result<()> {
    let mut file = BufWriter::new(AtomicFile::create(path)?);
    for (split, document) in splits
        .iter()
        .flat_map(|&(name, documents)| documents.iter().map(move |document| (name, document)))
    {
        for entity in document.entities.iter().filter(|entity| entity.focus.is_some()) {
            let text = masked_text(document, entity);
            writeln!(
                file,
                "{}",
                json!({"id": document.id, "concept": entity.concept, "name": entity.name, "focus": entity.focus, "split": split, "text": text})
            )?;
        }
    }
    file.into_inner()?.commit()
}

//! `focalis train`.

use std::path::PathBuf;
use std::slice;

use clap::Args;
use focalis::training::{Corpus, CorpusRecipe, RecogniserRecipe, read_recipe, train_recogniser};
use focalis::{Document, Sentences};

use crate::stages::Hardware;
use crate::{Failure, Result, allocator, messages, training};

#[derive(Args)]
pub struct Train {
    /// A BERT, RoBERTa, DistilBERT or Longformer checkpoint: a folder, or a Hugging Face name [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME|DIR")]
    encoder: Option<String>,
    /// A recogniser to carry on from: a model folder, default or adverse-reactions
    #[arg(long, value_name = "NAME|DIR", conflicts_with = "encoder")]
    start_from: Option<PathBuf>,
    /// What counts as a sentence: auto, or lines for a corpus that has one a line [default: auto]
    #[arg(long, value_name = "RULE")]
    sentences: Option<Sentences>,
    /// The types to learn [default: all in the training data]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    types: Option<Vec<String>>,
    /// Take each --train input, with the --dev input in its place, for a corpus that marks only the types that it has
    #[arg(long, requires = "train")]
    separate_corpora: bool,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    options: training::Options,
}

impl Train {
    pub fn run(mut self) -> Result<()> {
        allocator::keep_freed_memory();
        let stored = self.options.recipe.as_deref().map(read_recipe).transpose();
        let mut recipe: RecogniserRecipe = stored.map_err(Failure::library)?.unwrap_or_default();
        if self.encoder.is_some() || self.start_from.is_some() {
            (recipe.encoder, recipe.start_from) = (self.encoder.take(), self.start_from.take());
        }
        recipe.sentences = self.sentences.unwrap_or(recipe.sentences);
        recipe.types = self.types.take().unwrap_or(recipe.types);
        recipe.epochs = self.options.epochs.or(recipe.epochs);
        recipe.seed = self.options.seed.unwrap_or(recipe.seed);
        recipe.check().map_err(Failure::library)?;
        let is_learned = |kind: &String| {
            recipe.types.is_empty()
                || recipe.types.contains(kind)
                || recipe.corpora.iter().any(|corpus| corpus.renames(kind))
        };
        let annotated = |document: &Document| document.mentions.iter().any(|m| is_learned(&m.kind));
        let (given, listed) = (self.given_corpora()?, recipe.corpora.iter().cloned());
        let own_paths = self.options.paths().filter(|_| given.is_empty());
        let recipes: Vec<_> = given.into_iter().chain(listed).collect();
        let paths =
            recipes.iter().map(|corpus| [slice::from_ref(&corpus.train), corpus.dev.as_slice()]);
        let paths: Vec<_> = own_paths.into_iter().chain(paths).collect();
        let recipes = own_paths.map(|_| CorpusRecipe::default()).into_iter().chain(recipes.clone());
        let splits = self.options.data(&paths, annotated)?.into_iter().zip(recipes);
        let corpora: Vec<_> =
            splits.map(|((train, dev), recipe)| Corpus::new(train, dev, recipe)).collect();
        self.options.run(&paths, corpora.iter().flat_map(|corpus| &corpus.dev), |run, report| {
            train_recogniser(&corpora, &recipe, run, self.hardware.device, report)
        })
    }

    /// The corpora of `--separate-corpora`.
    fn given_corpora(&self) -> Result<Vec<CorpusRecipe>> {
        let Some([train, dev]) = self.options.paths() else { return Ok(Vec::new()) };
        if !self.separate_corpora {
            if train.len() > 1 {
                messages::say(
                    "the inputs are one corpus; if they mark different types, pass --separate-corpora",
                );
            }
            return Ok(Vec::new());
        }
        if !dev.is_empty() && dev.len() != train.len() {
            return Err(Failure::WrongCall(
                "--separate-corpora needs one --dev for each --train, or none".into(),
            ));
        }
        let corpus = |(at, train): (usize, &PathBuf)| {
            let mut corpus = CorpusRecipe::default();
            (corpus.train, corpus.dev) = (train.clone(), dev.get(at).cloned());
            corpus
        };
        Ok(train.iter().enumerate().map(corpus).collect())
    }
}

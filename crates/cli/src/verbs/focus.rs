//! `focalis focus`.

use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Args, Subcommand};
use focalis::training::{RankerRecipe, train_ranker};

use crate::choice::Choice;
use crate::input::Inputs;
use crate::output::Destination;
use crate::stages::{Lexicons, Ranking};
use crate::{Failure, Result, messages, stream, training};

#[derive(Subcommand)]
pub enum Focus {
    /// Rank the entities or mentions that the input already has
    Rank(Rank),
    /// Train a ranker on documents whose entities have a "focus" field
    Train(training::Options),
}

#[derive(Args)]
pub struct Rank {
    #[command(flatten)]
    ranking: Ranking,
    #[command(flatten)]
    lexicons: Lexicons,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    destination: Destination,
}

impl Focus {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Rank(rank) => rank.run(),
            Self::Train(options) => train(&options),
        }
    }
}

impl Rank {
    fn run(self) -> Result<()> {
        let records = self.inputs.records()?;
        let builder = self.lexicons.builder().focus_model(&self.ranking.focus_model);
        let pipeline = builder.build().map_err(Failure::library)?;
        let filter = self.choice.filter(&pipeline, &self.ranking)?;
        let has_entities = AtomicBool::new(false);
        stream::run(records, &self.destination, &filter, |documents| {
            pipeline.rank(documents.iter_mut().map(|document| &mut **document))?;
            has_entities
                .fetch_or(documents.iter().any(|d| !d.entities.is_empty()), Ordering::Relaxed);
            Ok(())
        })?;
        if !has_entities.into_inner() {
            messages::warn("the input has no mentions to rank; `focalis annotate` finds them");
        }
        Ok(())
    }
}

fn train(options: &training::Options) -> Result<()> {
    let mut recipe: RankerRecipe = options.recipe()?;
    recipe.epochs = options.epochs.unwrap_or(recipe.epochs);
    recipe.seed = options.seed.unwrap_or(recipe.seed);
    options.run(
        |document| document.entities.iter().any(|entity| entity.focus.is_some()),
        |train, dev, run, report| train_ranker(train, dev, &recipe, run, report),
    )
}

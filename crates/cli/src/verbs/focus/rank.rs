//! `focalis focus rank`.

use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;

use crate::choice::Choice;
use crate::input::Inputs;
use crate::output::Destination;
use crate::stages::{Lexicons, Ranking};
use crate::{Call, Result, messages, stream};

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

impl Rank {
    pub fn run(self, call: &Call) -> Result<()> {
        let records = self.inputs.records()?;
        let builder = self.lexicons.builder().model(self.ranking.recogniser());
        let pipeline = self.ranking.build(builder, self.destination.format()?)?;
        let filter = self.choice.filter(&pipeline, &self.ranking)?;
        let has_entities = AtomicBool::new(false);
        let totals = stream::run(records, &self.destination, call, &filter, &|documents| {
            pipeline.rank(documents.iter_mut().map(|document| &mut **document))?;
            has_entities
                .fetch_or(documents.iter().any(|d| !d.entities.is_empty()), Ordering::Relaxed);
            Ok(())
        })?;
        if !has_entities.into_inner() && totals.read() > 0 {
            messages::warn("the input has no mentions to rank; `focalis annotate` finds them");
        }
        Ok(())
    }
}

//! `focalis link`.

use std::collections::BTreeSet;
use std::sync::Mutex;

use clap::Args;

use crate::choice::Choice;
use crate::input::Inputs;
use crate::output::Destination;
use crate::stages::{Lexicons, Linking, Ranking};
use crate::{Call, Result, messages, stream};

#[derive(Args)]
pub struct Link {
    #[command(flatten)]
    lexicons: Lexicons,
    #[command(flatten)]
    linking: Linking,
    #[command(flatten)]
    ranking: Ranking,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    destination: Destination,
}

impl Link {
    pub fn run(self, call: &Call) -> Result<()> {
        let records = self.inputs.records()?;
        let builder = self.linking.apply(self.lexicons.builder()).model(self.ranking.recogniser());
        let pipeline = self.ranking.build(builder, self.destination.format()?)?;
        let filter = self.choice.filter(&pipeline, &self.ranking)?;
        let types = Mutex::new(BTreeSet::new());
        let totals = stream::run(records, &self.destination, call, &filter, &|documents| {
            let own: BTreeSet<_> =
                documents.iter().flat_map(|d| &d.mentions).map(|m| &m.kind).collect();
            types.lock().into_iter().for_each(|mut all| all.extend(own.iter().map(|&k| k.clone())));
            pipeline.link(documents.iter_mut().map(|document| &mut **document))
        })?;
        let types = types.into_inner().unwrap_or_default();
        let unlinked: Vec<_> = types.iter().filter(|kind| !pipeline.can_link(kind)).collect();
        if types.is_empty() && totals.read() > 0 {
            messages::warn("the input has no mentions to link; `focalis annotate` finds them");
        } else if !unlinked.is_empty() {
            messages::warn(format_args!(
                "no lexicon has concepts for the types {unlinked:?}; --link-type maps them to others"
            ));
        }
        Ok(())
    }
}

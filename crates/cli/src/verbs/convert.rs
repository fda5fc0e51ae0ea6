//! `focalis convert`.

use clap::Args;

use crate::choice::Types;
use crate::input::Inputs;
use crate::output::Destination;
use crate::{Call, Failure, Result, stream};

#[derive(Args)]
pub struct Convert {
    /// Apply updates: keep the newest version of each id, and nothing of one that is deleted
    #[arg(long)]
    latest: bool,
    #[command(flatten)]
    types: Types,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    destination: Destination,
}

impl Convert {
    pub fn run(self, call: &Call) -> Result<()> {
        let mut records = self.inputs.records()?;
        records.keeps_latest = self.latest;
        if self.latest && !records.paths.iter().all(|path| path.is_file() || path.is_dir()) {
            return Err(Failure::WrongCall("--latest reads twice, so it takes no pipe".into()));
        }
        stream::run(records, &self.destination, call, &self.types.filter(), &|_| Ok(())).map(drop)
    }
}

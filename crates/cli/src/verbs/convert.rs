//! `focalis convert`.

use clap::Args;

use crate::input::Inputs;
use crate::output::Destination;
use crate::stages::Types;
use crate::{Result, stream};

#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    types: Types,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        stream::run(self.inputs.records()?, &self.destination, |documents| {
            self.types.filter(documents);
            Ok(())
        })
    }
}

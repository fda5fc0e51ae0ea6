//! `focalis convert`.

use clap::Args;

use crate::choice::Types;
use crate::input::Inputs;
use crate::output::Destination;
use crate::{Result, stream};

#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    types: Types,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    destination: Destination,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        stream::run(self.inputs.records()?, &self.destination, &self.types.filter(), |_| Ok(()))
    }
}

//! `focalis convert`.

use clap::Args;

use crate::choice::Choice;
use crate::input::Inputs;
use crate::output::Destination;
use crate::stages::Lexicons;
use crate::{Call, Failure, Result, stream};

const LEXICON_HELP: &str = "A lexicon with the names and the hierarchy for --concept, in place of the built-in one; it may be repeated";

#[derive(Args)]
#[command(mut_arg("lexicon", |option| option.requires("concept").help(LEXICON_HELP)))]
pub struct Convert {
    /// Apply updates: keep the newest version of each id, and nothing of one that is deleted
    #[arg(long)]
    latest: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    lexicons: Lexicons,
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
        let lexicons = self.choice.needs_lexicons().then(|| self.lexicons.builder().build());
        let lexicons = lexicons.transpose().map_err(Failure::library)?;
        let filter = self.choice.filter_with(lexicons.as_ref())?;
        stream::run(records, &self.destination, call, &filter, &|_| Ok(())).map(drop)
    }
}

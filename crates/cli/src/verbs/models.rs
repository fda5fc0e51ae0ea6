//! `focalis models`.

use clap::Args;
use focalis::{BuiltIn, built_ins};

use crate::{Failure, Result, output};

/// Each kind of model, and the option that chooses one.
const OPTIONS: [(&str, &str); 4] = [
    ("recogniser", "--model"),
    ("lexicon", "--lexicon"),
    ("ranker", "--focus-model"),
    ("discourse", "--discourse"),
];

#[derive(Args)]
pub struct Models {
    /// Print the card of this kind of model: its data, scores and limits
    #[arg(value_name = "KIND", value_parser = OPTIONS.map(|(kind, _)| kind))]
    card: Option<String>,
}

impl Models {
    pub fn run(self) -> Result<()> {
        let all = built_ins().map_err(Failure::library)?;
        if let Some(model) = all.iter().find(|model| Some(model.kind) == self.card.as_deref()) {
            return output::print(model.card.trim_end());
        }
        for (kind, option) in OPTIONS {
            output::print(&format!("{kind} ({option})"))?;
            for BuiltIn { name, purpose, types, .. } in all.iter().filter(|one| one.kind == kind) {
                let types =
                    if types.is_empty() { "".into() } else { format!(": {}", types.join(", ")) };
                output::print(&format!("  {name:<18} {purpose}{types}"))?;
            }
        }
        output::print(
            "\nFor research, not for clinical decisions. `focalis models KIND` prints a card.",
        )
    }
}

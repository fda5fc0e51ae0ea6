//! `focalis inspect`.

use clap::Args;
use focalis::io::ReadError;
use focalis::{Doubt, Inspection, Record, Shapes};
use serde_json::json;

use crate::choice::Types;
use crate::input::Inputs;
use crate::{Result, output};

#[derive(Args)]
pub struct Inspect {
    /// Write one JSON object in place of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    types: Types,
    #[command(flatten)]
    inputs: Inputs,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let mut records = self.inputs.records()?;
        records.kept_warnings = Some(Vec::new());
        let (mut inspection, mut doubts, mut deletions) = (Inspection::default(), Vec::new(), 0);
        for record in &mut records {
            match record? {
                Record::Document(mut document) => {
                    self.types.filter().apply(&mut document);
                    doubts.extend(inspection.add(&document));
                }
                Record::Deletion(_) => deletions += 1,
            }
        }
        records.finish();
        let skipped = records.take_dropped().skipped;
        let warnings: Vec<String> =
            records.kept_warnings.iter().flatten().map(ReadError::to_string).collect();
        if self.json {
            let mut report = json!(inspection);
            (report["deleted"], report["skipped"]) = (json!(deletions), json!(skipped));
            (report["warnings"], report["doubts"]) = (json!(warnings), json!(doubts));
            return output::print_json(&report);
        }
        let Inspection { documents, sentences, relations, .. } = inspection;
        output::print(&format!(
            "documents {documents}, sentences {sentences}, relations {relations}, deleted {deletions}, skipped {skipped}\n\n{}\n\ndoubtful: {}",
            to_table(&inspection),
            warnings.len() + doubts.len()
        ))?;
        warnings
            .into_iter()
            .chain(doubts.iter().map(describe))
            .try_for_each(|line| output::print(&format!("  {line}")))
    }
}

fn describe(doubt: &Doubt) -> String {
    let mention = doubt
        .mention
        .as_ref()
        .map(|mention| format!(", {} {} {:?}", mention.kind, json!(mention.spans), mention.text));
    format!("{:?}{}: {}", doubt.id, mention.unwrap_or_default(), doubt.cause)
}

fn to_table(inspection: &Inspection) -> String {
    let types = inspection.types.iter().map(|(kind, &shapes)| (kind.as_str(), shapes));
    let rows: Vec<_> = types.chain([("all", inspection.all)]).collect();
    let width =
        rows.iter().map(|(kind, _)| kind.chars().count()).fold("type".len(), usize::max).min(60);
    let header =
        format!("{:width$}  mentions      flat    nested  discontinuous    linked", "type");
    let lines =
        rows.iter().map(|(kind, Shapes { mentions, flat, nested, discontinuous, linked, .. })| {
            format!(
                "{kind:width$}  {mentions:8}  {flat:8}  {nested:8}  {discontinuous:13}  {linked:8}"
            )
        });
    std::iter::once(header).chain(lines).collect::<Vec<_>>().join("\n")
}

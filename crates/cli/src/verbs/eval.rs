//! `focalis eval`.

use std::path::PathBuf;

use clap::Args;
use focalis::{Evaluation, Tally, evaluate};
use serde_json::{Map, Value, json};

use crate::input::Reading;
use crate::{Failure, Result, messages, output};

#[derive(Args)]
pub struct Eval {
    /// The documents with the right annotations
    gold: PathBuf,
    /// The same documents with the annotations to score
    predicted: PathBuf,
    /// The types to score [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    types: Vec<String>,
    /// Write one JSON object in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let read = |path| self.reading.documents(std::slice::from_ref(path));
        let scores = evaluate(&read(&self.gold)?, &read(&self.predicted)?, &self.types)
            .map_err(|cause| Failure::Mismatch { files: [self.gold, self.predicted], cause })?;
        for kind in self.types.iter().filter(|&kind| !scores.by_type.contains_key(kind)) {
            messages::warn(format_args!("neither file has a mention of type {kind:?}"));
        }
        if self.json {
            output::print_json(&to_json(&scores))
        } else {
            output::print(&to_table(&scores))
        }
    }
}

fn measures(scores: &Evaluation) -> impl Iterator<Item = (&str, Tally)> {
    let all = [
        ("mentions", Some(scores.mentions)),
        ("discontinuous", Some(scores.discontinuous)),
        ("linked", Some(scores.linked)),
        ("focus", scores.focus),
        ("background", scores.background),
    ];
    all.into_iter().filter_map(|(name, tally)| Some((name, tally?)))
}

fn types(scores: &Evaluation) -> impl Iterator<Item = (&str, Tally)> {
    scores.by_type.iter().map(|(kind, &tally)| (kind.as_str(), tally))
}

fn to_json(scores: &Evaluation) -> Value {
    let details = |(name, tally): (&str, Tally)| {
        let Tally { correct, predicted, gold } = tally;
        let (precision, recall, f1) = (tally.precision(), tally.recall(), tally.f1());
        let fields = json!({"precision": precision, "recall": recall, "f1": f1,
            "correct": correct, "predicted": predicted, "gold": gold});
        (name.to_owned(), fields)
    };
    let mut report: Map<_, _> =
        measures(scores).map(|(name, tally)| (name.to_owned(), tally.f1().into())).collect();
    report.insert("details".into(), measures(scores).map(details).collect());
    report.insert("types".into(), types(scores).map(details).collect());
    report.into()
}

fn to_table(scores: &Evaluation) -> String {
    let mut rows: Vec<_> = measures(scores).map(|(name, tally)| (name.to_owned(), tally)).collect();
    rows.splice(1..1, types(scores).map(|(kind, tally)| (format!("  {kind}"), tally)));
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let header = format!("{:width$}  precision  recall      F1     gold  predicted", "");
    let lines = rows.iter().map(|(name, tally)| {
        let (precision, recall, f1) = (tally.precision(), tally.recall(), tally.f1());
        let Tally { gold, predicted, .. } = tally;
        format!("{name:width$}  {precision:9.2}  {recall:6.2}  {f1:6.2}  {gold:7}  {predicted:9}")
    });
    std::iter::once(header).chain(lines).collect::<Vec<_>>().join("\n")
}

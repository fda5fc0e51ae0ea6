//! `focalis eval`.

mod html;
mod json;
mod table;

use std::path::PathBuf;

use clap::Args;
use focalis::{Analysis, Boundaries, Edges, Evaluation, Sentences, Tally, analyse, evaluate};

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
    /// Also score leniently: a mention need only overlap one of its type
    #[arg(long)]
    overlap: bool,
    /// Also list every wrong and missed mention
    #[arg(long)]
    errors: bool,
    /// What counts as a sentence, for the score on those with a discontinuous mention: auto or lines
    #[arg(long, value_name = "RULE", default_value = "auto")]
    sentences: Sentences,
    /// Write one JSON object in place of the table
    #[arg(long)]
    json: bool,
    /// Write a page with plots and with gold against predicted, in place of the table
    #[arg(long, conflicts_with_all = ["json", "errors"])]
    html: bool,
    /// The file for that page [default: standard output]
    #[arg(short, long, value_name = "FILE", requires = "html", conflicts_with_all = ["json", "errors"])]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let files = [self.gold.clone(), self.predicted.clone()];
        self.output.iter().try_for_each(|page| output::refuse_replacing(page, &files))?;
        let read = |path| self.reading.documents(std::slice::from_ref(path));
        let (gold, predicted) = (read(&self.gold)?, read(&self.predicted)?);
        let (scores, analysis) = evaluate(&gold, &predicted, &self.types)
            .and_then(|scores| {
                Ok((scores, analyse(&gold, &predicted, &self.types, self.sentences)?))
            })
            .map_err(|cause| Failure::Mismatch { files: files.clone(), cause })?;
        for kind in self.types.iter().filter(|&kind| !scores.by_type.contains_key(kind)) {
            messages::warn(format_args!("neither file has a mention of type {kind:?}"));
        }
        let entities = gold.iter().flat_map(|document| &document.entities);
        let unlinked =
            entities.filter(|entity| entity.focus.is_some() && entity.concept.is_none()).count();
        if unlinked > 0 {
            messages::warn(format_args!(
                "{unlinked} of gold's entities have no concept, so their focus is not scored"
            ));
        }
        let report =
            Report { scores, analysis, is_lenient: self.overlap, lists_errors: self.errors };
        if self.html {
            let page =
                report.to_html((&self.gold, gold), (&self.predicted, predicted), &self.types);
            output::save(page, self.output.as_deref())
        } else if self.json {
            output::print_json(&report.to_json())
        } else {
            output::print(&report.to_table())
        }
    }
}

/// The figures, under the names that the table and the JSON share.
struct Report {
    scores: Evaluation,
    analysis: Analysis,
    is_lenient: bool,
    lists_errors: bool,
}

impl Report {
    fn measures(&self) -> impl Iterator<Item = (&str, Tally)> {
        let all = [
            ("mentions", Some(self.scores.mentions)),
            ("discontinuous", Some(self.scores.discontinuous)),
            ("overlap", self.is_lenient.then_some(self.analysis.overlap)),
            ("linked", Some(self.scores.linked)),
            ("focus", self.scores.focus),
            ("background", self.scores.background),
        ];
        all.into_iter().filter_map(|(name, tally)| Some((name, tally?)))
    }

    fn interval(&self, measure: &str) -> Option<[f64; 2]> {
        match measure {
            "mentions" => self.analysis.mentions_interval,
            "discontinuous" => self.analysis.discontinuous_interval,
            _ => None,
        }
    }

    fn subsets(&self) -> [(&str, Tally); 4] {
        let subsets = &self.analysis.subsets;
        [
            ("discontinuous_sentences", subsets.discontinuous_sentences),
            ("discontinuous_overlapped", subsets.discontinuous_overlapped),
            ("discontinuous_alone", subsets.discontinuous_alone),
            ("nested", subsets.nested),
        ]
    }

    fn boundaries(&self) -> [(&str, &Boundaries); 2] {
        [
            ("all", &self.analysis.boundaries),
            ("discontinuous", &self.analysis.discontinuous_boundaries),
        ]
    }
}

fn edges(boundaries: &Boundaries) -> [(&str, Edges); 5] {
    [
        ("fragment_left", boundaries.fragment_left),
        ("fragment_right", boundaries.fragment_right),
        ("mention_left", boundaries.mention_left),
        ("mention_middle", boundaries.mention_middle),
        ("mention_right", boundaries.mention_right),
    ]
}

//! The scores as one JSON object.

use focalis::{Analysis, Baseline, Boundaries, Edges, Tally};
use serde_json::{Map, Value, json};

use super::{Report, edges};

fn details(name: impl ToString, tally: Tally) -> (String, Value) {
    let Tally { correct, predicted, gold } = tally;
    let (precision, recall, f1) = (tally.precision(), tally.recall(), tally.f1());
    let fields = json!({"precision": precision, "recall": recall, "f1": f1,
        "correct": correct, "predicted": predicted, "gold": gold});
    (name.to_string(), fields)
}

fn boundaries(boundaries: &Boundaries) -> Value {
    let fields = |edges: Edges| json!({"error_rate": edges.error_rate(), "wrong": edges.wrong, "total": edges.total});
    edges(boundaries).into_iter().map(|(name, edges)| (name, fields(edges))).collect()
}

impl Report {
    pub(super) fn to_json(&self) -> Value {
        let Analysis { subsets, mistakes, .. } = &self.analysis;
        let mut report: Map<_, _> =
            self.measures().map(|(name, tally)| (name.to_owned(), tally.f1().into())).collect();
        let mut put = |name: &str, value: Value| report.insert(name.into(), value);
        put("details", self.measures().map(|(name, tally)| details(name, tally)).collect());
        put(
            "types",
            self.scores.by_type.iter().map(|(kind, &tally)| details(kind, tally)).collect(),
        );
        let intervals =
            self.measures().filter_map(|(name, _)| Some((name, self.interval(name)?.to_vec())));
        put("intervals", intervals.collect());
        put(
            "subsets",
            self.subsets().into_iter().map(|(name, tally)| details(name, tally)).collect(),
        );
        put("gaps", subsets.by_gap.iter().map(|(words, &tally)| details(words, tally)).collect());
        put(
            "boundaries",
            self.boundaries().into_iter().map(|(name, of)| (name, boundaries(of))).collect(),
        );
        if let Some(error) = self.scores.calibration_error {
            put("calibration_error", ((1e4 * error).round() / 1e4).into());
        }
        if !self.scores.baselines.is_empty() {
            let both = |Baseline { name, focus, background, .. }: &Baseline| {
                (
                    *name,
                    Value::from_iter([
                        details("focus", *focus),
                        details("background", *background),
                    ]),
                )
            };
            put("baselines", self.scores.baselines.iter().map(both).collect());
        }
        if self.lists_errors {
            put("errors", json!(mistakes));
        }
        report.into()
    }
}

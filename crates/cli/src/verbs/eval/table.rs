//! The scores as tables for reading.

use focalis::{Mention, Mistake, Subsets, Tally};

use super::{Report, edges};

impl Report {
    pub(super) fn to_table(&self) -> String {
        let errors = self.analysis.mistakes.iter().filter(|_| self.lists_errors).map(describe);
        let parts = [
            self.scores_table(),
            self.baselines_table(),
            self.shapes_table(),
            self.boundaries_table(),
            errors.collect(),
        ];
        let parts = parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n"));
        parts.collect::<Vec<_>>().join("\n\n")
    }

    fn scores_table(&self) -> Vec<String> {
        let mut rows: Vec<_> =
            self.measures().map(|(name, tally)| (name.to_owned(), tally)).collect();
        rows.splice(
            1..1,
            self.scores.by_type.iter().map(|(kind, &tally)| (format!("  {kind}"), tally)),
        );
        let mut lines = tallies(&rows);
        if self.analysis.mentions_interval.is_some() {
            lines[0] += "  95% interval";
        }
        for (line, (name, _)) in lines[1..].iter_mut().zip(&rows) {
            if let Some([low, high]) = self.interval(name) {
                *line += &format!("  {low:.1} to {high:.1}");
            }
        }
        lines
    }

    fn baselines_table(&self) -> Vec<String> {
        let rows = self.scores.baselines.iter().flat_map(|baseline| {
            let classes = [("focus", baseline.focus), ("background", baseline.background)];
            classes.map(|(class, tally)| (format!("{} baseline: {class}", baseline.name), tally))
        });
        let rows: Vec<_> = rows.collect();
        let mut lines = if rows.is_empty() { Vec::new() } else { tallies(&rows) };
        lines.extend(
            self.scores
                .calibration_error
                .map(|error| format!("\ncalibration error of the focus scores: {error:.4}")),
        );
        lines
    }

    fn shapes_table(&self) -> Vec<String> {
        let named = self.subsets().into_iter().map(|(name, tally)| (name.replace('_', " "), tally));
        let gaps = self.analysis.subsets.by_gap.range(1..).map(|(&words, &tally)| {
            let more = if words == Subsets::LONGEST_GAP { " or more" } else { "" };
            (format!("gap of {words}{more}"), tally)
        });
        let rows: Vec<_> = named.chain(gaps).filter(|(_, tally)| tally.gold > 0).collect();
        if rows.is_empty() { Vec::new() } else { tallies(&rows) }
    }

    fn boundaries_table(&self) -> Vec<String> {
        let [(_, all), (_, discontinuous)] = self.boundaries();
        if all.mention_left.total == 0 {
            return Vec::new();
        }
        let rows =
            edges(all).into_iter().zip(edges(discontinuous)).map(|((name, all), (_, gapped))| {
                let [all, gapped] = [all, gapped].map(|edges| match edges.total {
                    0 => "-".into(),
                    _ => format!("{:.2}", edges.error_rate()),
                });
                format!("{:15}  {all:>6}  {gapped:>13}", name.replace('_', " "))
            });
        std::iter::once("edges missed, %     all  discontinuous".into()).chain(rows).collect()
    }
}

fn tallies(rows: &[(String, Tally)]) -> Vec<String> {
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let header = format!("{:width$}  precision  recall      F1     gold  predicted", "");
    let lines = rows.iter().map(|(name, tally)| {
        let (precision, recall, f1) = (tally.precision(), tally.recall(), tally.f1());
        let Tally { gold, predicted, .. } = tally;
        format!("{name:width$}  {precision:9.2}  {recall:6.2}  {f1:6.2}  {gold:7}  {predicted:9}")
    });
    std::iter::once(header).chain(lines).collect()
}

fn describe(Mistake { id, error, gold, predicted, .. }: &Mistake) -> String {
    let quote = |side: &str, mention: &Mention| {
        let spans: Vec<_> =
            mention.spans.iter().map(|span| format!("{}-{}", span.start, span.end)).collect();
        format!("{side} {} {:?} at {}", mention.kind, mention.text, spans.join(","))
    };
    let sides = [("gold", gold), ("found", predicted)];
    let sides: Vec<_> =
        sides.iter().filter_map(|(side, mention)| Some(quote(side, mention.as_ref()?))).collect();
    format!("{id:?} {error}: {}", sides.join("; "))
}

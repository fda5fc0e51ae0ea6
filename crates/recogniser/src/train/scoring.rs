//! Scoring a model in training on the dev data, and calibrating it there.

use focalis_doc::{Document, Mention};
use focalis_nn::training::Scores;
use focalis_nn::{Calibration, Result};

use super::Corpus;
use crate::architecture::Architecture;
use crate::{MentionScores, Recogniser, Wanted};

/// Each corpus is scored over the types that it marks, and all count alike.
pub(super) fn score_and_calibrate(
    mut recogniser: Recogniser,
    corpora: &[Corpus],
    architecture: &mut Architecture,
) -> Result<Scores> {
    let mut outcomes = vec![Vec::new(); architecture.guidelines.len().max(1)];
    let (mut pooled, mut tallies) = (MentionScores::default(), Vec::new());
    for corpus in corpora.iter().filter(|corpus| corpus.can_score(&architecture.types)) {
        let (guideline, marks) =
            (corpus.marking(architecture).guideline, corpus.marks(&architecture.types));
        recogniser.follow_number(guideline);
        let dev: Vec<&Document> = corpus.dev.iter().collect();
        let recognised =
            recogniser.recognise_scoring(&dev, Wanted::MENTIONS, |log_odds| log_odds)?;
        let mut own = MentionScores::default();
        for (document, found) in dev.iter().zip(recognised.into_iter().map(|r| r.mentions)) {
            own.add(&document.mentions, &found, &marks);
            pooled.add(&document.mentions, &found, &marks);
            let is_right = |found: &Mention| {
                let mut gold = document.mentions.iter();
                gold.any(|gold| gold.spans == found.spans && gold.kind == found.kind)
            };
            let judged = found.iter().filter(|mention| marks.contains(&mention.kind));
            outcomes[guideline].extend(judged.filter_map(|m| Some((m.score?, is_right(m)))));
        }
        // Corpora in different folders often have one file name.
        let is_free = |name: &String| {
            !["f1", "discontinuous_f1"].contains(&&**name)
                && tallies.iter().all(|(other, _)| other != name)
        };
        let numbered = (2..).map(|number| format!("{} ({number})", corpus.name()));
        let name = std::iter::once(corpus.name()).chain(numbered).find(is_free).unwrap_or_default();
        tallies.push((name, own.mentions));
    }
    architecture.calibration = Calibration::fit(&outcomes[0]);
    for (guideline, outcomes) in architecture.guidelines.iter_mut().zip(&outcomes) {
        guideline.calibration = guideline.calibration.map(|_| Calibration::fit(outcomes));
    }
    let mean = tallies.iter().map(|(_, tally)| tally.f1()).sum::<f64>() / tallies.len() as f64;
    let mut scores: Scores = vec![("f1".into(), (mean * 100.0).round() / 100.0)];
    match &tallies[..] {
        [(_, all)] => {
            scores.extend([("precision".into(), all.precision()), ("recall".into(), all.recall())]);
        }
        _ => scores.extend(tallies.iter().map(|(name, tally)| (name.clone().into(), tally.f1()))),
    }
    if pooled.discontinuous.gold > 0 {
        scores.push(("discontinuous_f1".into(), pooled.discontinuous.f1()));
    }
    Ok(scores)
}

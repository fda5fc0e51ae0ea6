use focalis_focus::{Baselines, FocusScores};

use crate::document;

#[test]
fn the_baselines_are_scored_on_golds_entities() {
    let mut baselines = Baselines::default();
    baselines.add(&document(3, 2), &[]);
    let f1 = |scores: FocusScores| (scores.focus.f1(), scores.background.f1());
    assert_eq!(
        [baselines.all, baselines.tf, baselines.title].map(f1),
        [(40.0, 0.0), (0.0, 66.67), (100.0, 100.0)]
    );
}

#[test]
fn the_calibration_error_is_the_mean_gap_within_bins() {
    let (gold, mut found, mut scores) = (document(3, 1), document(3, 1), FocusScores::default());
    for (entity, score) in found.entities.iter_mut().zip([0.52, 0.58, 1.0, 0.0]) {
        entity.score = Some(score);
    }
    scores.add(&gold.entities, &found.entities, &[]);
    assert!((scores.calibration_error().unwrap() - (0.1 + 1.0) / 4.0).abs() < 1e-9);
}

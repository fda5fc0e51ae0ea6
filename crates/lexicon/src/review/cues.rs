//! What speaks for and against a candidate.

use focalis_doc::share_words;

use super::candidates::{Place, Votes};

/// The cues that also have a weight for each type.
pub(super) const TYPED: [&str; 5] = ["bias", "recognised", "found", "known", "never_recognised"];

fn flag(holds: bool) -> f64 {
    f64::from(holds)
}

fn most(scores: impl Iterator<Item = f64>) -> f64 {
    scores.fold(0.0, f64::max)
}

fn others(scores: &[f64], kind: usize) -> impl Iterator<Item = f64> {
    scores.iter().enumerate().filter(move |&(other, _)| other != kind).map(|(_, &score)| score)
}

/// The cues that are not zero, for the place as a mention of this type; none if nothing suggests it.
pub(super) fn of(
    place: &Place,
    kind: usize,
    votes: &Votes,
    cluster: &[Place],
) -> Option<Vec<(&'static str, f64)>> {
    let (score, long) = (place.scores[kind], place.long_scores.as_deref().unwrap_or_default());
    let (is_new, is_known) = (score == 0.0, place.is_known[kind]);
    let is_ever_recognised = votes.scores.iter().any(|&sum| sum > 0.0);
    let long_score = long.get(kind).copied().unwrap_or(0.0);
    let is_suggested = votes.scores[kind] + long_score > 0.0 || place.is_found[kind];
    if !(is_suggested || is_known && is_ever_recognised) {
        return None;
    }

    let extent = place.extent();
    let near =
        || cluster.iter().filter(|o| o.spans != place.spans && share_words(&o.spans, &place.spans));
    let encloses =
        |other: &&Place| other.extent().start <= extent.start && extent.end <= other.extent().end;
    let rivals = || near().filter(|_| is_new);
    let best = |other: &Place| most(other.scores.iter().copied());
    let inside = most(rivals().filter(encloses).map(best));
    let covered = || rivals().filter(|other| !encloses(other));
    // Half a place more, so that one other vote counts for less than many.
    let elsewhere = votes.places as f64 - 0.5;
    let rival_votes =
        others(&votes.scores, kind).sum::<f64>() - others(&place.scores, kind).sum::<f64>();
    let is_symbol = place.text.len() <= 5 && !place.text.contains(char::is_lowercase);
    let words = place.text.split_whitespace().count();
    let odds = |score: f64| score / (1.0 - score);
    let cues = [
        ("bias", 1.0),
        ("recognised", flag(!is_new)),
        ("log_odds", if is_new { 0.0 } else { odds(score.clamp(0.01, 0.99)).ln() }),
        ("recognised_as_other", most(others(&place.scores, kind))),
        ("never_recognised", flag(!is_ever_recognised)),
        ("inside_mention", flag(inside > 0.0)),
        ("inside_mention_score", inside),
        ("covers_own_type", flag(covered().any(|other| other.scores[kind] > 0.0))),
        ("covers_other_type", flag(covered().any(|other| most(others(&other.scores, kind)) > 0.0))),
        ("covered_score", most(covered().map(best))),
        ("repeated", (votes.places - 1) as f64 / elsewhere),
        ("votes", (votes.scores[kind] - score) / elsewhere),
        ("vote_count", (votes.scores[kind] - score).clamp(0.0, 10.0).ln_1p()),
        ("votes_for_other", rival_votes / elsewhere),
        ("known", flag(is_known)),
        ("known_as_other", flag(!is_known && place.is_known.contains(&true))),
        ("known_symbol", flag(is_known && is_symbol && long.is_empty())),
        ("known_phrase", flag(is_known && words > 1)),
        ("found", flag(place.is_found[kind])),
        ("inside_name", flag(near().filter(encloses).any(|other| other.is_found.contains(&true)))),
        ("short_form", flag(!long.is_empty())),
        ("long_form_score", long_score),
        ("long_form_as_other", most(others(long, kind))),
        ("long_form_unmarked", flag(!long.is_empty() && long.iter().all(|&score| score == 0.0))),
        ("symbol", flag(is_symbol)),
        ("gap", flag(place.spans.len() > 1)),
        ("conjunct_score", most(near().filter(|_| place.spans.len() > 1).map(|o| o.scores[kind]))),
        ("open_bracket", flag(place.text.matches('(').count() != place.text.matches(')').count())),
        ("words", (words.max(1) as f64).ln()),
    ];
    Some(cues.into_iter().filter(|(_, value)| *value != 0.0).collect())
}

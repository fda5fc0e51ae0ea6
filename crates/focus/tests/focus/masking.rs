use focalis_focus::masked_text;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::parse;

#[test]
fn a_full_text_names_its_sections_and_masks_one_entity() {
    let document = parse(json!({
        "text": "𝛂 flu\nflu or pox\nflu\nend",
        "sections": [
            {"kind": "title", "start": 0, "end": 5},
            {"kind": "methods", "heading": "Mice", "start": 6, "end": 16},
            {"kind": "other", "heading": "4.1 The Study", "start": 17, "end": 20}],
        "mentions": [
            {"type": "T", "spans": [[2, 5]]}, {"type": "T", "spans": [[6, 9]]},
            {"type": "T", "spans": [[13, 16]]}, {"type": "T", "spans": [[17, 20]]}]}));
    assert_eq!(
        masked_text(&document, &document.entities[0]),
        "@title: 𝛂 @PATHOGEN$ @methods: @PATHOGEN$ or pox @the study: @PATHOGEN$\nend"
    );
}

#[test]
fn a_section_goes_on_after_one_inside_it() {
    let document = parse(json!({
        "text": "a b flu",
        "sections": [{"kind": "results", "start": 0, "end": 7}, {"kind": "caption", "start": 2, "end": 3}],
        "mentions": [{"type": "T", "spans": [[4, 7]]}]}));
    assert_eq!(
        masked_text(&document, &document.entities[0]),
        "@results: a @caption: b @results: @PATHOGEN$"
    );
}

#[test]
fn masking_hides_the_mentions_and_nothing_else() {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let letters: Vec<char> = ('α'..='ρ').collect();
    for _ in 0..300 {
        let mut span = || {
            let start = dice.random_range(0..letters.len());
            (start, dice.random_range(start + 1..=letters.len().min(start + 5)))
        };
        let (spans, sections) = ([span(), span(), span()], [span(), span()]);
        let document = parse(json!({
            "text": String::from_iter(&letters),
            "sections": [
                {"kind": "title", "start": sections[0].0, "end": sections[0].1},
                {"kind": "abstract", "start": sections[1].0, "end": sections[1].1}],
            "mentions": spans.map(|span| json!({"type": "T", "spans": [span], "concept": "X:1"}))}));
        let is_shown = |at: &usize| !spans.iter().any(|&(start, end)| (start..end).contains(at));
        let shown: String = (0..letters.len()).filter(is_shown).map(|at| letters[at]).collect();
        let masked = masked_text(&document, &document.entities[0]);
        assert_eq!(masked.replace("@PATHOGEN$", "").replace(' ', ""), shown, "{masked}");
    }
}

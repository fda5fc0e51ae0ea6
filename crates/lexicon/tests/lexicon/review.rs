use focalis_doc::{Document, IndexedText, Mention, Span, split_words};
use focalis_lexicon::{ReviewWeights, Reviewer};
use proptest::prelude::*;

use crate::{document, lexicon, shown};

const NAMES: [&str; 5] = [
    "5;dengue fever;Disease;;",
    "1;migraine;Disease;;",
    "2;migraine with aura;Disease;;",
    "3;systolic heart failure;Disease;;",
    "4;tamoxifen;Chemical;;",
];

fn shipped() -> Reviewer {
    let weights = include_str!("../../../../models/recogniser/review-default.toml");
    Reviewer::new(lexicon(&NAMES), toml::from_str(weights).unwrap())
}

fn reviewed(reviewer: &Reviewer, text: &str, mentions: &[(&str, &str, f64)]) -> String {
    let places: Vec<_> = mentions.iter().map(|&(kind, words, _)| (kind, words)).collect();
    let mut document = document(text, &places);
    document.mentions.iter_mut().zip(mentions).for_each(|(m, given)| m.score = Some(given.2));
    reviewer.review(&mut document);
    shown(&document)
}

#[test]
fn the_document_and_the_lexicon_correct_the_recogniser() {
    let reviewer = shipped();
    for (text, mentions, expected) in [
        (
            "Zorb palsy (ZP) is rare. ZP recurs, and ZP lasts.",
            &[("Disease", "Zorb palsy", 0.95), ("Disease", "ZP", 0.85), ("Gene", "ZP", 0.3)][..],
            "Zorb palsy=Disease | ZP=Disease | ZP=Disease | ZP=Disease",
        ),
        ("Dengue fever spread.", &[("Organism", "Dengue fever", 0.4)], "Dengue fever=Disease"),
        ("Tamoxifen helps.", &[("Organism", "Tamoxifen", 0.4)], "Tamoxifen=Chemical"),
        ("Overall survival (OS) rose.", &[("Disease", "OS", 0.6)], ""),
        (
            "She had migraine with aura.",
            &[("Disease", "migraine", 0.6)],
            "migraine with aura=Disease",
        ),
        (
            "We gave tamoxifen, and tamoxifen, and tamoxifen.",
            &[
                ("Chemical", "tamoxifen", 0.95),
                ("Chemical", "tamoxifen", 0.95),
                ("Gene", "tamoxifen", 0.4),
            ],
            "tamoxifen=Chemical | tamoxifen=Chemical | tamoxifen=Chemical",
        ),
        (
            "In systolic and diastolic heart failure.",
            &[("Disease", "systolic…failure", 0.5), ("Disease", "diastolic heart failure", 0.95)],
            "systolic heart failure=Disease | diastolic heart failure=Disease",
        ),
    ] {
        assert_eq!(reviewed(&reviewer, text, mentions), expected);
    }
}

#[test]
fn fitting_learns_whether_to_trust_the_lexicon() {
    for (gold, expected) in [("migraine", "migraine=Disease"), ("ache", "ache=Disease")] {
        let text = "An ache or migraine.";
        let mut found = document(text, &[("Disease", "ache")]);
        found.mentions[0].score = Some(0.5);
        let corpus = vec![(found, document(text, &[("Disease", gold)]).mentions); 20];
        let blank = Reviewer::new(lexicon(&NAMES), ReviewWeights::new(["Disease".into()], 0.5));
        let fitted = Reviewer::new(lexicon(&NAMES), blank.fit(&[corpus]));
        assert_eq!(reviewed(&fitted, text, &[("Disease", "ache", 0.5)]), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 64,
        ..ProptestConfig::default()
    })]

    #[test]
    fn reviewed_mentions_are_sound_in_any_text(
        text in "(migraine|with aura|tamoxifen|İß|𝛂|\\(MA\\)|MA|[ ,.\n-]| ){1,30}",
        picks in prop::collection::vec((prop::collection::vec(0..60_usize, 1..4), 0.0..=1.0), 0..8),
    ) {
        let mut document = Document::new("", &text);
        let (words, indexed) = (split_words(&text), IndexedText::new(&text));
        for (numbers, score) in picks.into_iter().filter(|_| !words.is_empty()) {
            let spans: Vec<Span> = numbers.iter().map(|at| words[at % words.len()].span).collect();
            let mut mention = Mention::new("Disease", spans, &indexed);
            mention.score = Some(score);
            document.mentions.push(mention);
        }
        shipped().review(&mut document);
        prop_assert!(document.mentions.windows(2).all(|two| two[0].spans < two[1].spans));
        for mention in &document.mentions {
            prop_assert_eq!(&mention.text, &indexed.join(&mention.spans));
            prop_assert!(mention.score.is_some_and(|score| (0.0..=1.0).contains(&score)));
        }
    }
}

use focalis_doc::{Document, IndexedText, Mention, Span};
use focalis_lexicon::{Finding, Linker};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::lexicon;

const ROWS: &[&str] = &[
    "D:1;renal failure;Disease",
    "D:2;ALL;Disease",
    "D:3;failure renal;Disease",
    "D:4;diabetes, type 2;Disease;diabetes",
    "C:1;TNF-alpha;Chemical",
    "C:2;poly(A);Chemical",
    "C:3;tobacco;Chemical",
    "O:1;tobacco;Organism",
    "O:2;cat;Organism",
    "O:3;Escherichia coli;Organism;E coli",
    "O:4;HIV;Organism",
];

fn linker(layers: &[(&[&str], Finding)]) -> Linker {
    let mut linker = Linker::default();
    layers.iter().for_each(|(rows, finding)| linker.push(lexicon(rows), finding.clone()));
    linker
}

/// Annotates ASCII `text` in which a recogniser has marked the given fragments, joined by `…`.
fn annotate(linker: &Linker, text: &str, recognised: &[(&str, &str)]) -> Vec<String> {
    let mut document = Document::new("", text);
    for (kind, fragments) in recognised {
        let span = |part: &str| text.find(part).map(|at| Span::new(at, at + part.len())).unwrap();
        let spans = fragments.split('…').map(span).collect();
        document.mentions.push(Mention::new(*kind, spans, &IndexedText::new(text)));
    }
    linker.annotate(&mut document);
    let show = |m: &Mention| format!("{}={}", m.text, m.concept.as_deref().unwrap_or(&m.kind));
    document.mentions.iter().map(show).collect()
}

#[test]
fn names_are_found_whole_and_within_their_clause() {
    let linker = linker(&[(ROWS, Finding::All)]);
    for (text, expected) in [
        ("𝛂 RÉNAL  failure, tnf-α", &["RÉNAL  failure=D:1", "tnf-α=C:1"][..]),
        ("heart failure, renal colic", &[]),
        ("It was renal. Failure followed.", &[]),
        ("diabetes, type 2 and diabetes type 1", &["diabetes, type 2=D:4", "diabetes=D:4"]),
        ("All had ALL; a CAT scan of a Cat", &["ALL=D:2", "Cat=O:2"]),
        ("E. coli in HIV-infected HIV2 2cat cats", &["E. coli=O:3", "HIV=O:4"]),
        ("a poly(A) tail (tobacco)", &["poly(A)=C:2", "tobacco=C:3"]),
    ] {
        assert_eq!(annotate(&linker, text, &[]), expected);
    }
}

#[test]
fn a_mention_links_by_its_joined_text_and_its_type() {
    let linker = linker(&[(ROWS, Finding::Only(Vec::new()))]);
    let link = |kind, fragments| {
        annotate(&linker, "renal and hepatic failure, tobacco", &[(kind, fragments)])
    };
    assert_eq!(link("Disease", "renal…failure"), ["renal failure=D:1"]);
    assert_eq!(link("Organism", "tobacco"), ["tobacco=O:1"]);
    assert_eq!(link("Disease", "tobacco"), ["tobacco=Disease"]);
    assert_eq!(link("AdverseReaction", "renal…failure"), ["renal failure=D:1"]);
}

#[test]
fn found_names_merge_with_recognised_mentions() {
    let linker = linker(&[(ROWS, Finding::All)]);
    for (text, recognised, expected) in [
        ("HIV infection", ("Disease", "HIV infection"), &["HIV=O:4", "HIV infection=Disease"][..]),
        (
            "acute renal failure",
            ("Disease", "acute renal failure"),
            &["acute renal failure=Disease"],
        ),
        ("HIV", ("Disease", "HIV"), &["HIV=O:4"]),
        ("renal failure", ("AdverseReaction", "renal failure"), &["renal failure=D:1"]),
    ] {
        assert_eq!(annotate(&linker, text, &[recognised]), expected);
    }
}

#[test]
fn the_last_lexicon_wins() {
    let mine = ["M:1;kidney failure;Disease;renal failure", "M:2;cat;Organism"];
    let linker = linker(&[(ROWS, Finding::All), (&mine, Finding::All)]);
    let found = annotate(&linker, "renal failure, cat, HIV", &[("Disease", "renal failure")]);
    assert_eq!(found, ["renal failure=M:1", "cat=M:2", "HIV=O:4"]);
    assert_eq!(linker.name_of("M:1"), Some("kidney failure"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_name_is_found_at_its_offsets_in_any_text(
        before in "\\PC{0,20}",
        name in "[a-zäβЖ肝]{3,6}([ -][a-z0-9é]{1,5}){0,2}",
        after in "\\PC{0,20}",
    ) {
        let linker = linker(&[(&[&format!("X:1;{name}")], Finding::All)]);
        let mut document = Document::new("", format!("{before} QQQ {name} QQQ {after}"));
        linker.annotate(&mut document);
        let start = before.chars().count() + 5;
        let span = Span::new(start, start + name.chars().count());
        prop_assert!(document.mentions.iter().any(|found| found.spans == [span] && found.text == name));
    }
}

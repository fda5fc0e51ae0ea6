use focalis_doc::{Document, IndexedText, Mention, Span};
use focalis_lexicon::{Finding, Linker};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Folder, document, lexicon, linker_of, shown};

const ROWS: &[&str] = &[
    "D:1;renal failure;Disease;;kidney trouble",
    "D:2;ALL;Disease;All",
    "D:3;failure renal;Disease",
    "D:4;diabetes, type 2;Disease;diabetes",
    "D:5;multiple sclerosis;Disease;MS",
    "D:6;mitral stenosis;Disease",
    "D:7;Crohn disease;Disease;posttraumatic oedema",
    "D:8;heart failure;Disease;failure",
    "C:1;TNF-alpha;Chemical",
    "C:2;poly(A);Chemical",
    "C:3;tobacco;Chemical",
    "C:4;lead;Chemical;;lead",
    "G:1;AT1;Gene;WAS|NSAID",
    "O:1;tobacco;Organism;Nicotiana",
    "O:2;cat;Organism",
    "O:3;Escherichia coli;Organism;E coli",
    "O:4;HIV;Organism",
    "O:5;Entamoeba coli;Organism",
    "O:6;Staphylococcus aureus;Organism",
    "O:7;Staphylococcus hominis;Organism",
];

const PARTS: &[&str] = &[
    " ",
    " ",
    " (",
    ")",
    "[",
    "]",
    ". ",
    ", ",
    "-",
    "'s",
    "\n",
    "+",
    "2",
    "MS",
    "E",
    "coli",
    "İ",
    "α",
    "肝",
    "mitral stenosis",
    "Entamoeba",
    "renal",
    "failure",
    "-induced ",
    "\u{301}",
    "ae",
];

fn annotate(linker: &Linker, text: &str, recognised: &[(&str, &str)]) -> String {
    let mut document = document(text, recognised);
    linker.annotate(&mut document);
    shown(&document)
}

fn check(cases: &[(&str, &str)]) {
    let linker = linker_of(lexicon(ROWS));
    cases.iter().for_each(|(text, expected)| assert_eq!(annotate(&linker, text, &[]), *expected));
}

#[test]
fn names_are_found_whole_and_within_their_clause() {
    check(&[
        ("𝛂 RÉNAL  failures, tnf-α", "RÉNAL  failures=D:1 | tnf-α=C:1"),
        ("heart failure, renal colic", "heart failure=D:8"),
        ("It was renal. Failure followed.", "Failure=D:8"),
        ("diabetes, type 2 and diabetes type 1", "diabetes, type 2=D:4 | diabetes=D:4"),
        ("E. coli in HIV-infected HIV2 2cat cats", "E. coli=O:3 | HIV=O:4 | cats=O:2"),
        ("a poly(A) tail (tobacco)", "poly(A)=C:2 | tobacco=C:3"),
        ("Crohn's disease, post-traumatic edema", "Crohn's disease=D:7 | post-traumatic edema=D:7"),
        ("kidney trouble may lead to it", ""),
    ]);
}

#[test]
fn symbols_are_not_words() {
    check(&[
        ("All had ALL, as was all; a CAT scan of a Cat", "ALL=D:2 | Cat=O:2"),
        ("WAS and NSAIDs", "WAS=G:1 | NSAIDs=G:1"),
        ("ALL PATIENTS WAS TREATED FOR HIV", "HIV=O:4"),
        ("at 1 h, At(1), at=1: AT-1 and At1", "AT-1=G:1 | At1=G:1"),
    ]);
}

#[test]
fn short_forms_hold_in_their_document_only() {
    check(&[
        ("MS. Mitral stenosis (MS) is rare", "MS=D:6 | Mitral stenosis=D:6 | MS=D:6"),
        ("MS (mitral stenosis), MSs", "MS=D:6 | mitral stenosis=D:6 | MSs=D:6"),
        ("MS (Table 2)", "MS=D:5"),
        ("mass spectrometry (MS; n = 3) and MS", ""),
        (
            "mitral stenosis (MS), multiple sclerosis (MS)",
            "mitral stenosis=D:6 | MS=D:6 | multiple sclerosis=D:5 | MS=D:5",
        ),
        ("Entamoeba coli, or E. coli", "Entamoeba coli=O:5 | E. coli=O:5"),
        ("Staphylococcus: S. hominis, Staph. aureus", "S. hominis=O:7 | Staph. aureus=O:6"),
        ("staphylococcus aureus and s. aureus", "staphylococcus aureus=O:6 | s. aureus=O:6"),
        ("S. aureus", ""),
    ]);
}

#[test]
fn a_bare_term_and_its_short_forms_are_one_entity() {
    let linker = linker_of(lexicon(&[";mitral stenosis", ";Bacillus cereus"]));
    let mut document = Document::new("", "Mitral stenosis (MS), B. cereus, Bacillus cereus");
    linker.annotate(&mut document);
    document.group_entities(|_| None);
    let groups: Vec<_> = document.entities.iter().map(|entity| &entity.mentions[..]).collect();
    assert_eq!(groups, [[0, 1], [2, 3]]);
}

#[test]
fn the_document_breaks_a_tie() {
    check(&[("tobacco, or Nicotiana", "tobacco=O:1 | Nicotiana=O:1")]);
}

#[test]
fn all_matches_can_be_asked_for_and_some_blocked() {
    let (mut linker, folder) = (linker_of(lexicon(ROWS)), Folder::new());
    linker.set_all_matches(true);
    let text = "renal failure renal, tobacco, cat";
    let all = "renal failure=D:1 | failure=D:8 | failure renal=D:3 | tobacco=C:3 | cat=O:2";
    assert_eq!(annotate(&linker, text, &[]), all);
    linker.block(&folder.write("list", "# Mine\nFailures\nD:3\nC:3\ttobacco\nO:1\tcat")).unwrap();
    assert_eq!(annotate(&linker, text, &[]), "renal failure=D:1 | tobacco=O:1 | cat=O:2");
}

#[test]
fn found_names_merge_with_recognised_mentions() {
    let linker = linker_of(lexicon(ROWS));
    for (text, kind, expected) in [
        ("HIV infection", "Disease", "HIV=O:4 | HIV infection=Disease"),
        ("postoperative renal failure", "ADR", "postoperative renal failure=ADR"),
        ("HIV", "Disease", "HIV=O:4"),
        ("renal failure", "AdverseReaction", "renal failure=D:1"),
    ] {
        assert_eq!(annotate(&linker, text, &[(kind, text)]), expected);
    }
}

#[test]
fn the_last_lexicon_wins() {
    let mut linker = linker_of(lexicon(ROWS));
    let mine = ["M:1;kidney failure;Disease;Renal Failures", "M:2;cat;Organism"];
    linker.push(lexicon(&mine), &Finding::All);
    let found = annotate(&linker, "renal failure, cat, HIV", &[("Disease", "renal failure")]);
    assert_eq!(found, "renal failure=M:1 | cat=M:2 | HIV=O:4");
    assert_eq!(linker.name_of("M:1"), Some("kidney failure"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_name_is_found_at_its_offsets_in_any_text(
        before in "\\PC{0,20}",
        name in "[a-zäβЖ肝]{6,9}([ -][a-z0-9é]{1,5}){0,2}",
        after in "\\PC{0,20}",
    ) {
        let linker = linker_of(lexicon(&[&format!("X:1;{name}")]));
        let mut document = Document::new("", format!("{before} QQQ {name} QQQ {after}"));
        linker.annotate(&mut document);
        let start = before.chars().count() + 5;
        let span = Span::new(start, start + name.chars().count());
        prop_assert!(document.mentions.iter().any(|found| found.spans == [span] && found.text == name));
    }

    #[test]
    fn any_text_gives_mentions_that_quote_it(
        parts in proptest::collection::vec(proptest::sample::select(PARTS), 0..40),
        marked in proptest::collection::vec((0..80_usize, 0..12_usize), 0..6),
        all_matches: bool,
    ) {
        let mut linker = linker_of(lexicon(ROWS));
        linker.set_all_matches(all_matches);
        let source = parts.concat();
        let (mut document, text) = (Document::new("", &source), IndexedText::new(&source));
        let spans = marked.into_iter().map(|(start, length)| Span::new(start, start + length));
        let spans = spans.filter(|span| span.end <= text.char_count());
        document.mentions = spans.map(|span| Mention::new("Disease", vec![span], &text)).collect();
        linker.annotate(&mut document);
        for mention in &document.mentions {
            prop_assert_eq!(&mention.text, &text.join(&mention.spans));
        }
    }
}

//! Words, sentences, offsets and folding.

use focalis_doc::*;
use proptest::prelude::*;

fn sentences(text: &str, sections: &[Section]) -> Vec<String> {
    let (words, indexed) = (split_words(text), IndexedText::new(text));
    let ranges = split_sentences(&words, sections).into_iter();
    let spans = ranges.map(|r| Span::new(words[r.start].span.start, words[r.end - 1].span.end));
    spans.map(|span| indexed.slice(span).to_owned()).collect()
}

/// `¦` marks where a sentence ends.
fn assert_split(marked: &str) {
    let expected: Vec<&str> = marked.split('¦').map(str::trim).collect();
    assert_eq!(sentences(&marked.replace('¦', ""), &[]), expected);
}

#[test]
fn words_are_runs_of_one_class() {
    let words = split_words("IL-1β (2.5%) ----- Sjo\u{308}gren ((");
    let texts: Vec<_> = words.iter().map(|word| word.text).collect();
    let expected =
        ["IL", "-", "1", "β", "(", "2", ".", "5", "%", ")", "-----", "Sjo\u{308}gren", "(", "("];
    assert_eq!(texts, expected);
}

#[test]
fn abbreviations_do_not_end_sentences() {
    for marked in [
        "Mice got E. coli i.v. on day 2 (Fig. 2).¦ All survived.",
        "We gave 5 mg i.v. Taxol, e.g. The Hague protocol, or St. John's wort.",
        "S. Typhimurium and S. Enteritidis grew.¦ Half lacked vitamin D.¦ Carriers died.",
        "It was given i.p.¦ The rest followed Lee et al. (2001) and Bacillus sp. NK7.",
        "Cells grew at 37°C.¦ Lysis took 2 h.¦ p53 rose.¦ mRNA fell.",
        "Both made NO.¦ Arginine did not (\"none.\")¦ Why?¦ Nobody knows.",
        "Group A vs. B differed.¦ 40 patients left.",
        "all in lower case.¦ e. coli grew.¦ it died.",
    ] {
        assert_split(marked);
    }
}

#[test]
fn lists_and_tables_split_by_line() {
    for marked in [
        "Common reactions¦\nnausea¦\nvomiting¦\nrash",
        "Exclude patients who have any of these conditions:¦\n- active hepatitis of¦\n- gout",
        "1. Age over 18¦\n2. No prior chemotherapy for any malignant disease¦\nb) consent",
        "Reaction     Drug    Placebo¦\nnausea and vomiting of any grade\t12\t3¦\nrash\t4\t1",
        "A heading¦\r\n\r\nthen a paragraph",
    ] {
        assert_split(marked);
    }
}

#[test]
fn hard_wrapped_prose_is_joined() {
    let wrapped = "The second patient, a man of sixty, was said to have\n\
                   Crohn disease and, some years later, chronic renal\n\
                   failure.¦ He was given daily doses of intramuscular\n\
                   Taxol.";
    assert_split(wrapped);
    assert_split(&wrapped.replace('\n', "\r\n"));
}

#[test]
fn sections_end_sentences() {
    let title = Section::new(SectionKind::Title, None, Span::new(0, 7));
    assert_eq!(sentences("Gout in the knee", &[title]), ["Gout in", "the knee"]);
}

#[test]
fn an_endless_sentence_is_divided_at_punctuation() {
    let parts = sentences(&"chronic renal failure, ".repeat(1000), &[]);
    assert_eq!(parts.len(), 4);
    assert!(parts.iter().all(|part| part.starts_with("chronic") && part.ends_with(',')));
}

#[test]
fn folding_unites_spellings() {
    for spelling in ["TNF-α", "TNF‑α", "tnf alpha", "TNFα"] {
        assert_eq!(fold(spelling), "tnf alpha");
    }
    assert_eq!(fold("Sjögren's ﬁbrosis"), "sjogren s fibrosis");
    assert_eq!(fold("µ-opioid"), fold("μ-opioid"));
    assert_ne!(fold("CD4+"), fold("CD4"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn words_and_sentences_cover_any_text(text in "(\\PC|[ .\n\r\t(E1)-]){0,120}") {
        let (words, indexed) = (split_words(&text), IndexedText::new(&text));
        let rebuilt: String = words.iter().flat_map(|w| [w.space_before, w.text]).collect();
        prop_assert_eq!(rebuilt, text.trim_end());
        prop_assert!(words.iter().all(|word| indexed.slice(word.span) == word.text));
        let covered: Vec<usize> = split_sentences(&words, &[]).into_iter().flatten().collect();
        prop_assert_eq!(covered, (0..words.len()).collect::<Vec<_>>());
    }
}

//! CoNLL, inline lines and W2NER.

use focalis_formats::{Loss, OutputFormat};

use crate::{assert_refused, documents, ids_going_on, mentions, read, write};

#[test]
fn every_tagging_scheme_gives_the_same_mentions() {
    for tags in
        ["I-A I-A B-A O I-B-x", "B-A I-A B-A O B-B-x", "B-A E-A S-A O S-B-x", "B-A L-A U-A O U-B-x"]
    {
        for gap in ["\t", " ", " NN "] {
            let lines = ["#", "O", "c", "\"", "e"]
                .iter()
                .zip(tags.split(' '))
                .map(|(token, tag)| format!("{token}{gap}{tag}\n"));
            assert_eq!(
                mentions(&documents("a", lines.collect::<String>())[0]),
                ["A:# O", "A:c", "B-x:e"],
                "{tags}"
            );
        }
    }
}

#[test]
fn markers_begin_documents_and_blank_lines_end_mentions() {
    let file = "# made by hand\n-DOCSTART- -X- O\n# doc_id = x\n\na I-A\n\nb I-A\n-DOCSTART- O\nc\n# doc_id = y\n# doc_id = z\nd O";
    assert_eq!(ids_going_on("a.conll", file), ["x", "line 9", "y", "z"]);
    let first = &documents("a.conll", file.replace("\nc\n", "\n"))[0];
    assert_eq!((&*first.text, mentions(first)), ("a\nb", vec!["A:a".into(), "A:b".into()]));
}

#[test]
fn conll_says_what_it_flattened() {
    let line = r#"{"id": "1", "text": "hip and knee pain. Antigout", "mentions": [{"type": "D", "spans": [[0, 3], [13, 17]]},
        {"type": "D", "spans": [[8, 17]]}, {"type": "D", "spans": [[23, 27]], "concept": "X:1"}]}"#;
    let (written, losses) = write(&documents("a", line.replace('\n', "")), OutputFormat::Conll);
    assert!(
        written
            .ends_with("pain\t13\t17\tI-D\n.\t17\t18\tO\n\nAnti\t19\t23\tO\ngout\t23\t27\tB-D\n\n"),
        "{written}"
    );
    assert_eq!(losses, [(Loss::Gaps, 1), (Loss::Overlaps, 1), (Loss::Concepts, 1)]);
}

#[test]
fn inline_lines_and_w2ner_agree() {
    let inline = documents("a", "Fine .\n\n\nhip and knee pain\n0,0,3,3 ADR|2,3 ADR\n\n");
    assert_eq!(
        (&*inline[1].id, mentions(&inline[1])),
        ("a:2", vec!["ADR:hip…pain".into(), "ADR:knee pain".into()])
    );
    let w2ner = r#"[{"sentence": ["Fine", "."], "ner": []}, {"sentence": ["hip", "and", "knee", "pain"],
        "ner": [{"index": [2, 3], "type": "ADR"}, {"index": [0, 3], "type": "ADR"}]}]"#;
    assert_eq!(documents("a", w2ner), inline);
    assert_refused(
        "a",
        "knee pain\n0,2 ADR\n",
        "line 2: a mention has the tokens [(0, 2)], but there are only 2",
    );
}

#[test]
fn other_columns_are_told_from_the_token() {
    let numbered = &documents("a", "###MEDLINE:7\n\n1\t5\tO\n2\tgout\tB-D\n")[0];
    assert_eq!((&*numbered.id, &*numbered.text), ("7", "5 gout"));
    assert_eq!(read("a", "5 CD B-NP O\ngout NN I-NP B-D\n").unwrap().1, [""; 0]);
    assert!(read("a", "IL B-DNA B-protein\n").unwrap().1[0].contains("two columns of tags"));
}

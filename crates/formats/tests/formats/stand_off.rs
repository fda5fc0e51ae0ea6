//! brat, ShARe and Knowtator.

use focalis_doc::Document;
use focalis_formats::{Loss, OutputFormat, Writer};
use serde_json::json;

use crate::{Outcome, documents, documents_of, folder, mentions, read_path, write, write_all};

fn brat(text: &str, annotations: &str) -> Outcome {
    read_path(folder(&[("a.txt", text), ("a.ann", annotations)]).path().join("a.ann"))
}

const RELATED: &str = "T1\tDrug 0 7\tAspirin\nN1\tReference T1 MESH:D001241\tAspirin\n\
    T2\tCause 8 14\tcauses\nT3\tADR 15 19;28 32\tknee pain\nR1\tCauses Arg1:T1 Arg2:T3\n\
    E2\tCause:T2 Theme:T3\n*\tEquiv T1 T2\nA1\tNegated T3\n#2\tAnnotatorNotes T3\tnot sure\nA3\tCertainty E2 Low\n";

fn related() -> Vec<Document> {
    documents_of(brat("Aspirin causes knee and hip pain", RELATED))
}

#[test]
fn brat_keeps_relations_and_attributes_where_a_format_can() {
    let read = related();
    assert_eq!(mentions(&read[0]), ["Drug:Aspirin=MESH:D001241", "Cause:causes", "ADR:knee…pain"]);
    assert_eq!(
        read[0].mentions[2].other["attributes"],
        json!({"Negated": true, "AnnotatorNotes": "not sure"})
    );
    assert_eq!(documents("a", write(&read, OutputFormat::Jsonl).0), read);

    let out = folder(&[]);
    assert_eq!(write_all(Writer::create(out.path(), OutputFormat::Brat).unwrap(), &read), []);
    assert_eq!(std::fs::read_to_string(out.path().join("a.ann")).unwrap(), RELATED);

    let (bioc, losses) = write(&read, OutputFormat::BiocXml);
    assert_eq!(
        (losses, &documents("a", bioc)[0].relations[1].arguments),
        (vec![], &read[0].relations[1].arguments)
    );
    let lost = [(Loss::Gaps, 1), (Loss::Relations, 3), (Loss::Attributes, 2)];
    assert_eq!(write(&read, OutputFormat::Pubtator).1, lost);
}

#[test]
fn a_relation_is_lost_with_its_mention() {
    let mut read = related();
    read[0].retain_types(&["Drug".into(), "Cause".into()]);
    assert_eq!(write(&read, OutputFormat::BiocJson).1, [(Loss::Relations, 2)]);
}

#[test]
fn quotations_tell_what_the_offsets_count() {
    for (text, offsets) in [
        ("𝛂é\nof gout", "6 10"),
        ("𝛂é\nof gout", "7 11"),
        ("𝛂é\nof gout", "10 14"),
        ("ab\r\n\r\nof gout", "7 11"),
        ("ab\r\n\r\nof gout", "9 13"),
        ("ab\n\nof gout", "9 13"),
        ("\u{feff}of gout", "4 8"),
    ] {
        let outcome = brat(text, &format!("T1\tDisease {offsets}\tgout\r\n"));
        assert_eq!(outcome.as_ref().unwrap().1, [""; 0]);
        assert_eq!(mentions(&documents_of(outcome)[0]), ["Disease:gout"], "{text:?} {offsets}");
    }
}

#[test]
fn files_that_were_both_saved_with_crlf_read_as_before() {
    assert_eq!(brat("Gout\r\n", "T1\tD 0 4\tGout\r\n"), brat("Gout\n", "T1\tD 0 4\tGout\n"));
}

#[test]
fn a_slip_is_a_warning_and_another_text_is_an_error() {
    let warnings = brat("Gout hurts", "\nT1\tDisease 0 4\tgouty").unwrap().1;
    assert!(warnings[0].ends_with(
        "a.ann, line 2: an annotation of \"a\" quotes \"gouty\", but its offsets give \"Gout\""
    ));
    for (annotations, cause) in [
        ("T1\tD 0 4\tGout\nT2\tD 5 99\thurts", "a.ann, line 2: the offsets [(5, 99)]"),
        ("T1\tD 4 0\tGout", "line 1: the offsets [(4, 0)]"),
        ("T1\tD 0 4\tknee\nT2\tD 5 8\tleg\nT3\tD 5 9\tpain", "they belong to another text"),
        ("T1 D 0 4 Gout", "line 1: not a line of brat's"),
    ] {
        let message = brat("Gout hurts", annotations).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_missing_or_ambiguous_text_is_named() {
    let files = folder(&[
        ("c/ann/a.ann", ""),
        ("c/ann/b.ann", ""),
        ("c/v1/a.ann", ""),
        ("c/v1/a.txt", "another"),
        ("c/v1/b.txt", "1"),
        ("c/v2/b.txt", "2"),
    ]);
    let refusal = |name| read_path(files.path().join("c/ann").join(name)).unwrap_err();
    assert!(refusal("a.ann").contains("\"a.txt\", is neither beside it nor in a sibling folder"));
    assert!(refusal("b.ann").contains("could be any of"));
}

#[test]
fn no_id_writes_outside_the_folder_or_over_another() {
    let outer = folder(&[]);
    let path = outer.path().join("out");
    let documents = ["../x", "a", "A", ".hidden"].map(|id| Document::new(id, id));
    assert_eq!(
        write_all(Writer::create(&path, OutputFormat::Brat).unwrap(), &documents),
        [(Loss::Names, 3)]
    );
    assert_eq!(
        (outer.path().read_dir().unwrap().count(), path.read_dir().unwrap().count()),
        (1, 8)
    );
    assert_eq!(documents_of(read_path(path)).len(), 4);
}

const REPORT: &str = "The left atrium is dilated.";

#[test]
fn share_finds_its_report_even_under_the_same_name() {
    let pipes = "r1.txt||Disease_Disorder||C0344720||4||15||19||26\nr1.txt||Disease_Disorder||CUI-less||19||26\n";
    for name in ["gold/r1.txt", "reports/r1.pipe.txt"] {
        let found =
            documents_of(read_path(folder(&[(name, pipes), ("reports/r1.txt", REPORT)]).path()));
        assert_eq!((found.len(), &*found[0].id), (1, "r1"));
        assert_eq!(
            mentions(&found[0]),
            ["Disease_Disorder:left atrium…dilated=UMLS:C0344720", "Disease_Disorder:dilated"]
        );
    }
    let broken = folder(&[("r1.pipe", &format!("{pipes}r1.txt||D||C1||4")), ("r1.txt", REPORT)]);
    assert!(read_path(broken.path()).unwrap_err().contains("r1.pipe, line 3: a line needs"));
}

#[test]
fn knowtator_joins_spans_classes_and_slots() {
    let xml = r#"<?xml version="1.0"?><annotations textSource="r1.txt">
      <annotation><mention id="m1"/><span start="4" end="15"/><span start="19" end="26"/>
        <spannedText>left atrium ... dilated</spannedText></annotation>
      <annotation><mention id="m2"/><span start="9" end="15"/></annotation>
      <classMention id="m1"><mentionClass id="Disorder">Disorder</mentionClass>
        <hasSlotMention id="s1"/><hasSlotMention id="s2"/><hasSlotMention id="s3"/></classMention>
      <classMention id="m2"><mentionClass id="UBERON:0002081">atrium</mentionClass></classMention>
      <stringSlotMention id="s1"><mentionSlot id="code"/><stringSlotMentionValue value="C0344720"/></stringSlotMention>
      <booleanSlotMention id="s2"><mentionSlot id="negated"/><booleanSlotMentionValue value="false"/></booleanSlotMention>
      <complexSlotMention id="s3"><mentionSlot id="site"/><complexSlotMentionValue value="m2"/></complexSlotMention>
    </annotations>"#;
    let outcome =
        read_path(folder(&[("saved/r1.txt.knowtator.xml", xml), ("corpus/r1.txt", REPORT)]).path());
    let ([document], []) = (&documents_of(outcome.clone())[..], &outcome.unwrap().1[..]) else {
        panic!()
    };
    assert_eq!(
        mentions(document),
        ["Disorder:left atrium…dilated=UMLS:C0344720", "UBERON:atrium=UBERON:0002081"]
    );
    assert_eq!(document.mentions[0].other["attributes"], json!({"negated": "false"}));
    assert_eq!(document.relations[0].arguments[1].target.as_deref(), Some("m2"));
}

use focalis_formats::{Loss, OutputFormat};

use crate::{assert_refused, documents, ids_going_on, mentions, sections, write};

#[test]
fn a_bare_id_gets_a_prefix_only_where_that_is_certain() {
    for (columns, expected) in [
        ("Disease\t D006073", "Disease:a=MESH:D006073"),
        ("Disease\tD006073+C000657245|-1", "Disease:a=MESH:D006073=MESH:C000657245"),
        ("Disease\tC0018099", "Disease:a=C0018099"),
        ("Disease\t138900", "Disease:a=138900"),
        ("Gene\t672;675", "Gene:a=NCBIGene:672=NCBIGene:675"),
        ("Species\t9606", "Species:a=NCBITaxon:9606"),
        ("Variant\tc|SUB|A|88|G\tRSID:1", "Variant:a=c|SUB|A|88|G"),
        ("Chemical\t-", "Chemical:a"),
        ("Chemical", "Chemical:a"),
    ] {
        assert_eq!(
            mentions(&documents("a", format!("1|t|a\n1\t0\t1\ta\t{columns}"))[0]),
            [expected]
        );
    }
}

#[test]
fn relations_and_details_are_written_back() {
    let record = "1|t|A|B\n1|a|é gout\n1\t6\t10\tgout\tDisease\tX:1|X:2\tone|two\n1\tCID\tX:3\tX:1\tNovel\n\n";
    let read = documents("a", record);
    assert_eq!(sections(&read[0]), ["Title/: A|B", "Abstract/: é gout"]);
    assert_eq!(write(&read, OutputFormat::Pubtator), (record.into(), vec![]));
    let through_bioc = documents("a", write(&read, OutputFormat::BiocXml).0);
    assert_eq!(write(&through_bioc, OutputFormat::Pubtator).0, record);
}

#[test]
fn spaces_after_the_title_count_only_if_the_offsets_do() {
    for (offsets, text) in [("4\t8", "Flu\ngout"), ("5\t9", "Flu \ngout ")] {
        let document = &documents("a", format!("1|t|Flu \n1|a|gout \n1\t{offsets}\tgout\tD"))[0];
        assert_eq!((&*document.text, mentions(document)), (text, vec!["D:gout".into()]));
    }
}

#[test]
fn what_it_cannot_hold_is_counted() {
    let line = r#"{"id": "a|b", "text": "Title\nhip and\nknee pain", "mentions": [{"type": "T", "spans": [[6, 9], [19, 23]]}]}"#;
    let (written, losses) = write(&documents("a", line), OutputFormat::Pubtator);
    assert_eq!(mentions(&documents("a", written)[0]), ["T:hip and knee pain"]);
    assert_eq!(losses, [(Loss::Gaps, 1), (Loss::LineBreaks, 1), (Loss::Names, 1)]);
}

#[test]
fn a_bad_line_spoils_only_its_record() {
    for (line, cause) in [
        ("2\t0\t9\tb\tT", "the offsets"),
        ("2\t0\tx\tb\tT", "\"x\" is no offset"),
        ("2\t0\t1\tb", "a mention needs"),
        ("2 0 1 b T", "a mention needs"),
        ("9\t0\t1\tb\tT", "the line is for \"9\""),
    ] {
        let file = format!("1|t|a\n2|t|b\n{line}\n\n3|t|c");
        assert_refused("a", &file, &format!("line 3: {cause}"));
        assert_eq!(ids_going_on("a", file), ["1", "line 3", "3"]);
    }
}

#[test]
fn a_relation_has_the_ids_of_its_mentions() {
    let ends =
        &documents("a", "1|t|a\n1\t0\t1\ta\tGene\t673\n1\tBind\t673\t99")[0].relations[0].arguments;
    assert_eq!(
        [ends[0].concept.as_deref(), ends[1].concept.as_deref()],
        [Some("NCBIGene:673"), Some("99")]
    );
}

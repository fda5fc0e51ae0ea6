use focalis_formats::{Loss, OutputFormat};
use serde_json::{Value, json};

use crate::{assert_refused, documents, mentions, read, sections, write};

fn passage(kind: &str, offset: usize, text: &str, marks: &[(usize, usize, &str)]) -> Value {
    let annotation = |&(offset, length, text): &(_, _, &str)| json!({"infons": {"type": "T"}, "text": text, "locations": [{"offset": offset, "length": length}]});
    json!({"infons": {"type": kind}, "offset": offset, "text": text, "annotations": marks.iter().map(annotation).collect::<Vec<_>>()})
}

#[test]
fn the_annotations_tell_what_the_offsets_count() {
    // Code points, bytes, UTF-16, bytes for passages alone, each passage from 0, and no gap.
    for (second, start, length) in
        [(4, 6, 2), (8, 11, 3), (5, 7, 2), (8, 10, 2), (4, 2, 2), (0, 2, 2), (3, 5, 2)]
    {
        let passages = [
            passage("title", 0, "𝛂 é", &[]),
            passage("abstract", second, "β γx", &[(start, length, "γx")]),
        ];
        let file = json!({"id": 1, "passages": passages}).to_string();
        assert_eq!(read("a", &file).unwrap().1, [""; 0]);
        let document = &documents("a", file)[0];
        assert_eq!(mentions(document), ["T:γx"], "{second} {start}");
        assert_eq!(sections(document), ["Title/: 𝛂 é", "Abstract/: β γx"]);
    }
}

#[test]
fn gaps_keep_the_offsets_and_sentences_do_not_touch() {
    let xml = r#"<collection><source/><infon key="a">b</infon><document><id>1</id>
      <passage><infon key="section_type">INTRO</infon><infon key="year">2020</infon><offset>3</offset>
        <sentence><offset>3</offset><text>Hip and</text></sentence>
        <sentence><offset>12</offset><text>knee pain.</text></sentence>
        <sentence><offset>22</offset><text>End.</text></sentence>
        <annotation><infon key="type">Disease</infon><infon key="MESH">D018771</infon>
          <location offset="3" length="3"/><location offset="17" length="4"/><text>Hip pain</text></annotation>
      </passage></document></collection>"#;
    let document = &documents("a", xml)[0];
    assert_eq!(sections(document), ["Introduction/: Hip and  knee pain. End."]);
    assert_eq!(mentions(document), ["Disease:Hip…pain=MESH:D018771"]);
    assert_eq!(
        (json!(document.mentions[0].spans), &document.meta["year"]),
        (json!([[3, 6], [17, 21]]), &json!(2020))
    );
    assert_refused("a", xml.replace("\"17\"", "\"99\""), "line 6: the offsets");
    assert_refused("a", xml.replace("\"17\"", "\"-1\""), "line 7: the offset of <location>");
}

#[test]
fn every_wrapper_gives_its_documents() {
    let one = json!({"_id": "7|None", "id": "7", "infons": {}, "passages": [passage("title", 0, "Gout", &[])],
        "relations": [{"infons": {"type": "Treat", "role1": {"identifier": "D000493"}, "role2": {"identifier": "672", "type": "Gene"}},
            "nodes": [{"refid": "0", "role": "1,2"}]}], "journal": "Tests", "pmcid": null});
    let collection = json!({"source": "[", "documents": [one, one], "infons": {"documents": "]"}});
    for file in [
        json!({"PubTator3": [one, one]}).to_string(),
        format!("{one}\n{one}"),
        format!("[{collection}]"),
        format!("{collection:#}"),
    ] {
        let found = documents("a", file);
        assert_eq!(
            (found.len(), &*found[1].text, json!(found[1].meta)),
            (2, "Gout", json!({"journal": "Tests"}))
        );
        assert_eq!(
            json!(found[1].relations[0].arguments),
            json!([{"concept": "MESH:D000493"}, {"concept": "NCBIGene:672"}])
        );
    }
}

#[test]
fn sections_and_focus_are_written() {
    let line = json!({"id": "1", "text": "Gout\n<It>\u{1} hurts", "meta": {"year": 1999},
        "sections": [{"kind": "title", "start": 0, "end": 4}, {"kind": "methods", "heading": "How", "start": 5, "end": 16}],
        "mentions": [{"type": "T", "spans": [[0, 4]], "score": 0.5}], "entities": [{"mentions": [0], "focus": true}]});
    let (xml, losses) = write(&documents("a", line.to_string()), OutputFormat::BiocXml);
    let back = &documents("a", xml)[0];
    assert_eq!(sections(back), ["Title/: Gout", "Methods/How: <It>  hurts"]);
    assert_eq!((back.mentions[0].score, back.entities[0].focus), (Some(0.5), Some(true)));
    assert_eq!(
        (losses, json!(back.meta)),
        (vec![(Loss::ControlCharacters, 1)], line["meta"].clone())
    );
}

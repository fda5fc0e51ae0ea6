use focalis_doc::Record;
use serde_json::json;

use crate::{assert_refused, documents, ids_going_on, read, sections};

fn citation(inside: &str) -> String {
    format!(
        "<PubmedArticle><MedlineCitation><PMID>1</PMID>{inside}</MedlineCitation></PubmedArticle>"
    )
}

#[test]
fn a_record_keeps_its_parts_headings_and_ids() {
    let xml = r#"<?xml version="1.0"?><!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">
    <PubmedArticleSet><PubmedArticle><MedlineCitation IndexingMethod="Automated">
      <PMID Version="2">42</PMID>
      <Article>
        <Journal><Title>Tests</Title>
          <JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue></Journal>
        <ArticleTitle>Ca<sup>2+</sup> &amp; <i>E. coli</i>&#x3b1;</ArticleTitle>
        <Abstract><AbstractText Label="AIM">One
          line.</AbstractText><AbstractText>At <mml:math> <mml:mi>x</mml:mi> <mml:mn>2</mml:mn> </mml:math>.</AbstractText></Abstract>
      </Article>
      <CommentsCorrectionsList><CommentsCorrections><PMID>7</PMID></CommentsCorrections></CommentsCorrectionsList>
      <SupplMeshList><SupplMeshName UI="C1">Rare</SupplMeshName></SupplMeshList>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D1" MajorTopicYN="N">Gout</DescriptorName>
          <QualifierName MajorTopicYN="Y">therapy</QualifierName></MeshHeading>
        <MeshHeading><DescriptorName UI="D2" MajorTopicYN="N">Rats</DescriptorName></MeshHeading>
      </MeshHeadingList>
      <OtherAbstract Language="ger"><AbstractText>Gicht.</AbstractText></OtherAbstract>
    </MedlineCitation><PubmedData>
      <ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
      <ArticleIdList><ArticleId IdType="doi">10.1/own</ArticleId></ArticleIdList>
    </PubmedData></PubmedArticle></PubmedArticleSet>"#;
    let document = &documents("a.xml", xml)[0];
    assert_eq!(document.id, "42");
    assert_eq!(
        sections(document),
        ["Title/: Ca2+ & E. coliα", "Abstract/AIM: One line.", "Abstract/: At x2."]
    );
    assert_eq!(
        json!(document.indexing),
        json!([
            {"concept": "MESH:D1", "name": "Gout", "major": true},
            {"concept": "MESH:D2", "name": "Rats", "major": false},
            {"concept": "MESH:C1", "name": "Rare"}])
    );
    assert_eq!(
        json!(document.meta),
        json!({"year": 1998, "journal": "Tests", "doi": "10.1/own", "version": 2,
            "indexing_method": "Automated", "abstract_ger": "Gicht."})
    );
}

#[test]
fn books_bare_records_and_deletions_all_come_out() {
    let xml = format!(
        "<PubmedArticleSet>{}<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>Gout</BookTitle></Book>\
         </BookDocument></PubmedBookArticle><DeleteCitation><PMID>3</PMID><PMID>4</PMID></DeleteCitation></PubmedArticleSet>",
        citation("")
    );
    let show = |record: &Record| match record {
        Record::Document(document) => format!("{}:{}", document.id, document.text),
        Record::Deletion(id) => format!("-{id}"),
    };
    let found: Vec<_> = read("a.xml", xml).unwrap().0.iter().map(show).collect();
    assert_eq!(found, ["1:", "2:Gout", "-3", "-4"]);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let xml = format!("<PubmedArticleSet>{}</PubmedArticleSet>", citation("<a b='c'>é&amp;</a>"));
    (1..xml.len()).for_each(|end| assert_refused("a.xml", &xml.as_bytes()[..end], ": "));
}

#[test]
fn entities_and_nesting_have_limits() {
    let title = |text| citation(&format!("<Article><ArticleTitle>{text}</ArticleTitle></Article>"));
    let declared = format!(
        "<!DOCTYPE x [<!ENTITY a 'gout'><!ENTITY file SYSTEM 'other.txt'>]>{}",
        title("&a; &file;")
    );
    assert_eq!(documents("a.xml", &declared)[0].text, "gout &file;");
    assert!(read("a.xml", declared).unwrap().1[0].contains("unknown or external"));
    assert_refused(
        "a.xml",
        format!("<!DOCTYPE x [<!ENTITY a '&a;&a;'>]>{}", title("&a;")),
        "limits",
    );
    assert_refused("a.xml", title(&"<i>".repeat(300)), "deeper than the limit");
}

#[test]
fn reading_goes_on_after_a_broken_record() {
    let good = citation("");
    for broken in [
        citation("<Article><i></Article>"),
        citation("<Article>R & D</Article>"),
        citation("<Article a=b></Article>"),
        citation("<AuthorList>"),
        good.replace("</MedlineCitation>", ""),
        good.replace("</PubmedArticle>", ""),
    ] {
        let xml = format!("<PubmedArticleSet>{good}\n{broken}{good}</PubmedArticleSet>");
        assert_eq!(ids_going_on("a.xml", xml), ["1", "line 2", "1"], "{broken}");
    }
}

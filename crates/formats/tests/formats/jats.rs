use crate::{documents, sections};

#[test]
fn an_article_is_read_to_its_last_section() {
    let xml = r#"<article><front><article-meta>
      <article-id pub-id-type="pmc">9</article-id>
      <title-group><article-title>On <italic>gout</italic></article-title></title-group>
      <abstract><sec><title>Aim</title><p>Why.</p></sec></abstract>
    </article-meta></front><body>
      <sec><title>1. Background</title><p>BRCA<sup><xref ref-type="bibr">1</xref></sup> binds &beta;.</p></sec>
      <sec sec-type="materials|methods"><title>How</title>
        <sec><title>Results of a pilot</title>
          <p>Before<fig><label>Fig. 1</label><caption><p>A knee.</p></caption></fig>after.</p>
          <table-wrap><label>Table 1</label><table><tr><td>urate</td><td>7</td></tr><tr><td>pH</td></tr></table></table-wrap>
        </sec></sec>
      <sec><title>Conclusions</title><p>So <inline-formula><alternatives>
        <tex-math>\documentclass{minimal}\begin{document}$x$\end{document}</tex-math></alternatives></inline-formula>.</p></sec>
    </body><back><ref-list><ref>Cited work</ref></ref-list></back></article>"#;
    let document = &documents("a.nxml", xml)[0];
    assert_eq!(document.id, "PMC9");
    assert_eq!(
        sections(document),
        [
            "Title/: On gout",
            "Abstract/Aim: Why.",
            "Introduction/1. Background: 1. Background\n\nBRCA 1 binds β.",
            "Methods/How: How",
            "Methods/Results of a pilot: Results of a pilot\n\nBefore after.",
            "Caption/Fig. 1: A knee.",
            "Table/Table 1: urate\t7\npH",
            "Conclusions/Conclusions: Conclusions\n\nSo x.",
        ]
    );
}

#[test]
fn articles_without_ids_are_numbered() {
    let article = "<article><body><p>Text.</p></body></article>";
    let set = documents("set.xml", format!("<pmc-articleset>{article}{article}</pmc-articleset>"));
    assert_eq!([&set[0].id, &set[1].id], ["set:1", "set:2"]);
    assert_eq!(documents("one.xml", article)[0].id, "one");
}

#[test]
fn unusual_markup_neither_glues_nor_loses_text() {
    let xml = r#"<article><front><article-meta>
      <trans-abstract xml:lang="en"><p>Gout.</p></trans-abstract><trans-abstract xml:lang="de"><p>Gicht.</p></trans-abstract>
    </article-meta></front><body><p>BRCA<xref rid="a">1</xref> p<xref ref-type="ref">53</xref> S<xref ref-type="fig">2</xref></p>
      <graphic><caption><p>Knee.</p></caption></graphic><table><caption>Doses</caption><tr><td>5</td></tr></table></body></article>"#;
    let document = &documents("a", xml)[0];
    assert_eq!(document.text, "Gout.\nBRCA 1 p 53 S2\n\nKnee.\n\nDoses\n\n5");
    assert_eq!(document.meta["abstract_de"], "Gicht.");
}

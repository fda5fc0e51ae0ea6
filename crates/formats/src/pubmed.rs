//! PubMed XML.

use focalis_doc::{Document, Heading, Record, SectionKind};

use crate::compose::{Composer, add_translation, set_meta, set_year};
use crate::xml::{Element, Layout};

pub(crate) const LAYOUT: Layout = Layout {
    name: "PubMed XML",
    sets: &["PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", "BookDocumentSet"],
    records: &[
        "PubmedArticle",
        "PubmedBookArticle",
        "MedlineCitation",
        "BookDocument",
        "DeleteCitation",
        "DeleteDocument",
    ],
    unread: &[
        "AuthorList",
        "CommentsCorrectionsList",
        "GrantList",
        "History",
        "InvestigatorList",
        "KeywordList",
        "MedlineJournalInfo",
        "PublicationTypeList",
        "ReferenceList",
    ],
    convert: |record, _| Ok(convert(record)),
    ..Layout::NONE
};

fn convert(record: &Element) -> Vec<Record> {
    if record.name.starts_with("Delete") {
        return record.all("PMID").into_iter().map(|pmid| Record::Deletion(pmid.text())).collect();
    }
    let citation =
        record.first("MedlineCitation").or_else(|| record.first("BookDocument")).unwrap_or(record);
    // A book has the same parts as an article, one level higher.
    let article = citation.first("Article").unwrap_or(citation);
    let mut document = compose(citation, article);
    document.id = citation.text_at(&["PMID"]).unwrap_or_default();
    document.indexing = indexing(citation);
    describe(&mut document, record, citation, article);
    vec![Record::Document(document)]
}

fn compose(citation: &Element, article: &Element) -> Document {
    let mut composer = Composer::default();
    let title = article.text_at(&["ArticleTitle", "VernacularTitle", "Book/BookTitle"]);
    composer.push(SectionKind::Title, None, &title.unwrap_or_default());
    let mut push_abstract = |whole: &Element, kind| {
        for part in whole.all("AbstractText") {
            composer.push(kind, part.attribute("Label").map(str::to_owned), &part.text());
        }
    };
    let mut has_abstract = article.text_at(&["Abstract/AbstractText"]).is_some();
    article
        .all("Abstract")
        .into_iter()
        .for_each(|whole| push_abstract(whole, SectionKind::Abstract));
    for other in citation.all("OtherAbstract").into_iter().filter(|other| is_english(other)) {
        push_abstract(other, if has_abstract { SectionKind::Other } else { SectionKind::Abstract });
        has_abstract = true;
    }
    composer.finish()
}

fn is_english(other_abstract: &Element) -> bool {
    other_abstract.attribute("Language").is_none_or(|language| language == "eng")
}

fn indexing(citation: &Element) -> Vec<Heading> {
    let heading = |name: &Element, major| {
        Heading::new(name.attribute("UI").map(|id| format!("MESH:{id}")), Some(name.text()), major)
    };
    let descriptors = citation.all("MeshHeadingList/MeshHeading").into_iter().filter_map(|entry| {
        // The mark stands on the descriptor or on any of its qualifiers.
        let major = entry.elements().any(|part| part.attribute("MajorTopicYN") == Some("Y"));
        Some(heading(entry.first("DescriptorName")?, Some(major)))
    });
    // The chemical list also repeats descriptors, whose ids begin with D.
    let substances = citation.all("ChemicalList/Chemical/NameOfSubstance").into_iter();
    let substances =
        substances.filter(|name| name.attribute("UI").is_some_and(|id| id.starts_with('C')));
    let supplementary = citation.all("SupplMeshList/SupplMeshName").into_iter().chain(substances);
    descriptors.chain(supplementary.map(|name| heading(name, None))).collect()
}

fn describe(document: &mut Document, record: &Element, citation: &Element, article: &Element) {
    let dates = [
        "Journal/JournalIssue/PubDate/Year",
        "Journal/JournalIssue/PubDate/MedlineDate",
        "Book/PubDate/Year",
    ];
    set_year(document, article.text_at(&dates));
    set_meta(document, "journal", article.text_at(&["Journal/Title", "Journal/ISOAbbreviation"]));
    set_meta(document, "book", article.text_at(&["Book/BookTitle"]));
    let listed = |kind| {
        let in_data = record.text_where("PubmedData/ArticleIdList/ArticleId", "IdType", kind);
        in_data.or_else(|| citation.text_where("ArticleIdList/ArticleId", "IdType", kind))
    };
    set_meta(
        document,
        "doi",
        listed("doi").or_else(|| article.text_where("ELocationID", "EIdType", "doi")),
    );
    set_meta(document, "pmcid", listed("pmc"));
    if let Some(version) =
        citation.first("PMID").and_then(|pmid| pmid.attribute("Version")?.parse::<u32>().ok())
    {
        document.meta.insert("version".into(), version.into());
    }
    set_meta(document, "indexing_method", citation.attribute("IndexingMethod").map(str::to_owned));
    for translation in citation.all("OtherAbstract").into_iter().filter(|other| !is_english(other))
    {
        let language = translation.attribute("Language").unwrap_or_default();
        for part in translation.all("AbstractText") {
            add_translation(document, language, part.text());
        }
    }
}

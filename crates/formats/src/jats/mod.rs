//! JATS, the XML of PMC and of most publishers.

mod flow;
mod kinds;
mod tables;

use focalis_doc::{Document, Record, SectionKind};

use crate::compose::{add_translation, set_meta, set_year};
use crate::xml::{Element, Layout};
use flow::Flow;

pub(crate) const LAYOUT: Layout = Layout {
    name: "JATS",
    sets: &["pmc-articleset", "articles", "article-set", "OAI-PMH"],
    inner_sets: &["GetRecord", "ListRecords", "record", "metadata"],
    records: &["article"],
    unread: &["ref-list"],
    asides: &["responseDate", "request", "header", "resumptionToken"],
    convert: |article, _| Ok(convert(article)),
};

fn convert(article: &Element) -> Vec<Record> {
    let mut flow = Flow::default();
    let front = article.first("front/article-meta").unwrap_or(article);
    let titles = ["title-group/article-title", "title-group/subtitle"]
        .into_iter()
        .flat_map(|path| front.all(path));
    titles.for_each(|title| flow.add_part(title, SectionKind::Title));
    front
        .all("abstract")
        .into_iter()
        .for_each(|summary| flow.add_part(summary, SectionKind::Abstract));
    let is_english =
        |summary: &&Element| summary.attribute("lang").is_none_or(|lang| lang.starts_with("en"));
    let (english, translations): (Vec<_>, Vec<_>) =
        front.all("trans-abstract").into_iter().partition(is_english);
    english.into_iter().for_each(|summary| flow.add_part(summary, SectionKind::Abstract));
    for part in article.elements() {
        match part.name.as_str() {
            "body" => flow.add_body(part),
            "back" | "floats-group" | "floats-wrap" | "sub-article" | "response" => {
                flow.add_part(part, SectionKind::Other)
            }
            _ => {}
        }
    }
    let mut document = flow.finish();
    describe(&mut document, article, front);
    for summary in translations {
        add_translation(
            &mut document,
            summary.attribute("lang").unwrap_or_default(),
            summary.text(),
        );
    }
    vec![Record::Document(document)]
}

fn describe(document: &mut Document, article: &Element, front: &Element) {
    let id = |kind| front.text_where("article-id", "pub-id-type", kind).filter(|id| !id.is_empty());
    let pmcid =
        id("pmcid").or_else(|| id("pmc")).map(|id| format!("PMC{}", id.trim_start_matches("PMC")));
    document.id = id("pmid").or_else(|| pmcid.clone()).or_else(|| id("doi")).unwrap_or_default();
    set_year(document, front.text_at(&["pub-date/year"]));
    let titles = [
        "front/journal-meta/journal-title-group/journal-title",
        "front/journal-meta/journal-title",
    ];
    set_meta(document, "journal", article.text_at(&titles));
    set_meta(document, "doi", id("doi"));
    set_meta(document, "pmcid", pmcid);
}

//! The running text of an article, as sections that neither nest nor overlap.

use focalis_doc::{Document, SectionKind};

use super::kinds::kind_named;
use super::tables;
use crate::compose::Composer;
use crate::xml::{Element, Line, Node};

/// Parts that are not about the article's subject.
const LEFT_OUT: [&str; 8] =
    ["ack", "permissions", "sec-meta", "front", "front-stub", "kwd-group", "bio", "contrib-group"];
const SECTIONS: [&str; 5] = ["sec", "app", "glossary", "notes", "fn-group"];
/// Parts that interrupt the prose. They follow the section in which they stand.
const FLOATS: [&str; 8] = [
    "fig",
    "fig-group",
    "table-wrap",
    "table-wrap-group",
    "boxed-text",
    "supplementary-material",
    "media",
    "chem-struct-wrap",
];
const PARAGRAPHS: [&str; 19] = [
    "p",
    "title",
    "list",
    "def-list",
    "disp-quote",
    "statement",
    "speech",
    "preformat",
    "code",
    "verse-group",
    "attrib",
    "body",
    "back",
    "app-group",
    "sub-article",
    "response",
    "caption",
    "table-wrap-foot",
    "alternatives",
];
/// Paragraphs that read as one line with their label.
const ITEMS: [&str; 3] = ["list-item", "def-item", "fn"];

#[derive(Clone)]
struct Place {
    kind: SectionKind,
    heading: Option<String>,
    /// Whether a section here may name its own kind; inside "Methods", all is methods.
    is_open: bool,
}

#[derive(Default)]
pub(super) struct Flow<'a> {
    composer: Composer,
    paragraphs: Vec<String>,
    line: Line,
    floats: Vec<&'a Element>,
}

impl<'a> Flow<'a> {
    pub fn add_part(&mut self, part: &'a Element, kind: SectionKind) {
        self.add_section(part, &Place { kind, heading: None, is_open: part.name == "back" });
    }

    pub fn add_body(&mut self, body: &'a Element) {
        self.add_section(body, &Place { kind: SectionKind::Other, heading: None, is_open: true });
    }

    pub fn finish(self) -> Document {
        self.composer.finish()
    }

    fn add_section(&mut self, section: &'a Element, outer: &Place) {
        let title = section.text_at(&["title"]);
        let named = [section.attribute("sec-type"), title.as_deref()]
            .into_iter()
            .flatten()
            .find_map(kind_named);
        let named = named.filter(|_| outer.is_open);
        let place = Place {
            kind: named.unwrap_or(outer.kind),
            heading: title.clone().or_else(|| outer.heading.clone()),
            is_open: outer.is_open && named.is_none() && !SECTIONS.contains(&section.name.as_str()),
        };
        // An abstract's labels are only headings, as in PubMed. Other headings often name things.
        self.paragraphs.extend(title.filter(|_| place.kind != SectionKind::Abstract));
        for child in &section.children {
            if !matches!(child, Node::Element(element) if matches!(element.name.as_str(), "title" | "label"))
            {
                self.add_node(child, &place);
            }
        }
        self.end_section(&place);
    }

    fn add_children(&mut self, parent: &'a Element, place: &Place) {
        parent.children.iter().for_each(|child| self.add_node(child, place));
    }

    fn add_node(&mut self, node: &'a Node, place: &Place) {
        let element = match node {
            Node::Text(text) => return self.line.push_text(text),
            Node::Element(element) => element,
        };
        match element.name.as_str() {
            name if LEFT_OUT.contains(&name) => {}
            name if SECTIONS.contains(&name) => {
                self.end_section(place);
                self.add_section(element, place);
            }
            name if FLOATS.contains(&name) => {
                self.line.push_text(" ");
                self.floats.push(element);
            }
            "graphic" => self.add_captions(element, place),
            "table" | "array" => {
                self.add_captions(element, place);
                self.end_paragraph();
                self.paragraphs
                    .extend(Some(tables::rows(element).join("\n")).filter(|rows| !rows.is_empty()));
            }
            "alternatives" if element.first("table").is_none() => self.line.push_element(element),
            name if ITEMS.contains(&name) && is_plain(element) => {
                self.end_paragraph();
                self.line.push_children(element);
                self.end_paragraph();
            }
            name if PARAGRAPHS.contains(&name) || ITEMS.contains(&name) => {
                self.end_paragraph();
                self.add_children(element, place);
                self.end_paragraph();
            }
            _ => self.line.push_element(element),
        }
    }

    fn add_captions(&mut self, parent: &'a Element, place: &Place) {
        for caption in parent.all("caption") {
            self.end_paragraph();
            self.add_children(caption, place);
            self.end_paragraph();
        }
    }

    fn end_paragraph(&mut self) {
        self.paragraphs.extend(Some(self.line.take()).filter(|paragraph| !paragraph.is_empty()));
    }

    fn end_section(&mut self, place: &Place) {
        self.end_paragraph();
        self.composer.push(
            place.kind,
            place.heading.clone(),
            &std::mem::take(&mut self.paragraphs).join("\n\n"),
        );
        for float in std::mem::take(&mut self.floats) {
            self.add_float(float);
        }
    }

    /// The caption, and then the table or other content, each under the float's label.
    fn add_float(&mut self, float: &'a Element) {
        let place = |kind| Place { kind, heading: float.text_at(&["label"]), is_open: false };
        let caption = place(SectionKind::Caption);
        self.add_captions(float, &caption);
        self.end_section(&caption);
        let content = place(match float.name.as_str() {
            "table-wrap" => SectionKind::Table,
            "boxed-text" => SectionKind::Other,
            _ => SectionKind::Caption,
        });
        for child in &float.children {
            if !matches!(child, Node::Element(element) if matches!(element.name.as_str(), "caption" | "label"))
            {
                self.add_node(child, &content);
            }
        }
        self.end_section(&content);
    }
}

/// Whether nothing under `element` needs lines or a section of its own.
fn is_plain(element: &Element) -> bool {
    element.elements().all(|child| {
        let name = child.name.as_str();
        !FLOATS.contains(&name)
            && !matches!(name, "list" | "def-list" | "table" | "array")
            && is_plain(child)
    })
}

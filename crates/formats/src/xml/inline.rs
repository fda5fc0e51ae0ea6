//! Flattening inline markup: tags neither cut nor pad a word, and white space is collapsed.

use super::{Element, Node};

/// Elements that hold no text for a reader.
const SILENT: [&str; 7] = [
    "annotation",
    "annotation-xml",
    "alt-text",
    "object-id",
    "graphic",
    "inline-graphic",
    "mphantom",
];
/// Elements whose text must not touch its neighbours.
const SPACED: [&str; 19] = [
    "p",
    "br",
    "break",
    "label",
    "title",
    "list-item",
    "term",
    "def",
    "td",
    "th",
    "fn",
    "disp-formula",
    "DispFormula",
    "mtd",
    "mspace",
    "surname",
    "given-names",
    "attrib",
    "caption",
];

/// A line of text in the making.
#[derive(Default)]
pub(crate) struct Line {
    text: String,
    space_is_due: bool,
    after_citation: bool,
}

impl Line {
    pub fn take(&mut self) -> String {
        std::mem::take(self).text
    }

    pub fn push_text(&mut self, text: &str) {
        for character in text.chars() {
            if character.is_ascii_whitespace() {
                self.space_is_due = true;
                continue;
            }
            let would_glue = self.after_citation && character.is_alphabetic();
            if (self.space_is_due || would_glue) && !self.text.is_empty() {
                self.text.push(' ');
            }
            self.text.push(character);
            (self.space_is_due, self.after_citation) = (false, false);
        }
    }

    pub fn push_children(&mut self, parent: &Element) {
        for child in &parent.children {
            match child {
                Node::Text(text) => self.push_text(text),
                Node::Element(element) => self.push_element(element),
            }
        }
    }

    pub fn push_element(&mut self, element: &Element) {
        match element.name.as_str() {
            name if SILENT.contains(&name) => {}
            name if SPACED.contains(&name) => {
                self.space_is_due = true;
                self.push_children(element);
                self.space_is_due = true;
            }
            "alternatives" => self.push_one_of(element),
            "inline-formula" if element.first("math").is_some() => self.push_one_of(element),
            "math" => self.push_formula(element),
            "tex-math" => self.push_text(tex_body(&element.text())),
            "xref" if is_citation(element) => self.push_citation(element),
            _ => self.push_children(element),
        }
    }

    /// Takes MathML where there is some, and otherwise the first form that has text.
    fn push_one_of(&mut self, forms: &Element) {
        let readable = || forms.elements().find(|form| !SILENT.contains(&form.name.as_str()));
        if let Some(form) = forms.first("math").or_else(readable) {
            self.push_element(form);
        }
    }

    /// White space between MathML's elements is only layout.
    fn push_formula(&mut self, formula: &Element) {
        match formula.name.as_str() {
            name if SILENT.contains(&name) => {}
            _ if formula.elements().next().is_none() => self.push_leaf(formula),
            name => {
                for (number, part) in formula.elements().enumerate() {
                    match name {
                        "mfrac" if number > 0 => self.push_text("/"),
                        "mtable" | "mtr" => self.space_is_due = true,
                        _ => {}
                    }
                    self.push_formula(part);
                }
            }
        }
    }

    fn push_leaf(&mut self, leaf: &Element) {
        self.space_is_due |= leaf.name == "mspace";
        self.push_children(leaf);
    }

    /// Keeps a citation mark off the word before it, so that `BRCA` cited as 1 is no `BRCA1`.
    fn push_citation(&mut self, citation: &Element) {
        let mark = citation.text();
        if mark.is_empty() {
            return;
        }
        let before_mark = self.text.trim_end_matches([',', '-', '–']);
        let continues_list =
            before_mark.len() < self.text.len() && before_mark.ends_with(char::is_numeric);
        self.space_is_due |= !continues_list && !self.text.ends_with(['(', '[']);
        self.push_text(&mark);
        self.after_citation = true;
    }
}

/// PMC wraps each TeX formula in a whole LaTeX document.
fn tex_body(source: &str) -> &str {
    let body = source.split_once("\\begin{document}").map_or(source, |(_, body)| body);
    body.split_once("\\end{document}").map_or(body, |(body, _)| body).trim().trim_matches('$')
}

/// Publishers name the kind in many ways or not at all, so a bare number is one too.
fn is_citation(reference: &Element) -> bool {
    match reference.attribute("ref-type") {
        Some("bibr" | "bib" | "ref" | "fn" | "table-fn" | "author-notes" | "aff") => true,
        Some("fig" | "table" | "supplementary-material" | "disp-formula") => false,
        _ => reference.text().starts_with(|c: char| c.is_ascii_digit()),
    }
}

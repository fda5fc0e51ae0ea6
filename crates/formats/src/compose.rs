//! Building a document's text section by section.

use focalis_doc::{Document, Section, SectionKind, Span};

#[derive(Default)]
pub(crate) struct Composer {
    document: Document,
    length: usize,
}

impl Composer {
    /// Adds a section on a new line, unless its text is empty.
    pub fn push(&mut self, kind: SectionKind, heading: Option<String>, text: &str) {
        if text.is_empty() {
            return;
        }
        if self.length > 0 {
            self.document.text.push('\n');
            self.length += 1;
        }
        let start = self.length;
        self.document.text.push_str(text);
        self.length += text.chars().count();
        let heading = heading.filter(|heading| !heading.is_empty());
        self.document.sections.push(Section::new(kind, heading, Span::new(start, self.length)));
    }

    pub fn finish(self) -> Document {
        self.document
    }
}

/// Puts a text into `meta`, unless there is none.
pub(crate) fn set_meta(document: &mut Document, key: &str, value: Option<String>) {
    if let Some(value) = value.filter(|value| !value.is_empty()) {
        document.meta.insert(key.to_owned(), value.into());
    }
}

/// Takes the year from a date such as `1998 Dec-1999 Jan` or `Spring 2004`.
pub(crate) fn set_year(document: &mut Document, date: Option<String>) {
    let date = date.unwrap_or_default();
    let mut numbers = date.split(|c: char| !c.is_ascii_digit());
    if let Some(year) =
        numbers.find(|number| number.len() == 4).and_then(|year| year.parse::<u32>().ok())
    {
        document.meta.insert("year".into(), year.into());
    }
}

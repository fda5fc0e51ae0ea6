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
        self.push_after("\n", kind, heading, text);
    }

    pub fn push_after(
        &mut self,
        gap: &str,
        kind: SectionKind,
        heading: Option<String>,
        text: &str,
    ) {
        if let Some(span) = self.push_text(gap, text) {
            let heading = heading.filter(|heading| !heading.is_empty());
            self.document.sections.push(Section::new(kind, heading, span));
        }
    }

    /// Adds text that is no section; `gap` parts it from any text before.
    pub fn push_text(&mut self, gap: &str, text: &str) -> Option<Span> {
        if text.is_empty() {
            return None;
        }
        if self.length > 0 {
            self.document.text.push_str(gap);
            self.length += gap.len();
        }
        let start = self.length;
        self.document.text.push_str(text);
        self.length += text.chars().count();
        Some(Span::new(start, self.length))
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

/// The models read English, so an abstract in another language is kept beside the text.
pub(crate) fn add_translation(document: &mut Document, language: &str, text: String) {
    let key = format!("abstract_{language}");
    let earlier = document.meta.get(&key).and_then(|earlier| earlier.as_str());
    let all = earlier.map_or(text.clone(), |earlier| format!("{earlier}\n{text}"));
    set_meta(document, &key, Some(all));
}

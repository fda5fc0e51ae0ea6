//! The report page's items.

use std::io::{self, Write};

use focalis_doc::{Document, Span, split_sentences, split_words};
use serde::Serialize;

#[derive(Serialize)]
struct Item<'a> {
    document: &'a Document,
    /// For the heat map, which shows one sentence's frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    sentences: Option<Vec<Span>>,
}

pub(super) fn write(output: &mut impl Write, document: &Document) -> io::Result<()> {
    let sentences = (!document.frames.is_empty()).then(|| sentences(document));
    focalis_viewer::write_item(output, &Item { document, sentences })
}

fn sentences(document: &Document) -> Vec<Span> {
    let words = split_words(&document.text);
    let sentences = split_sentences(&words, &document.sections).into_iter();
    sentences.map(|at| Span::new(words[at.start].span.start, words[at.end - 1].span.end)).collect()
}

//! Checking a document that came from outside, and putting it in its one canonical form.

use crate::{Document, IndexedText, Span};

/// An annotation that cannot belong to its document.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidDocument {
    /// A span that is reversed, empty or past the end.
    #[error("{part} {index} has the span [{}, {}], which is no stretch of a text of {length} characters", span.start, span.end)]
    Span {
        /// `section` or `mention`.
        part: &'static str,
        /// Its position in its list, from 0.
        index: usize,
        /// The offending span.
        span: Span,
        /// The text's length in code points.
        length: usize,
    },
    /// A mention with an empty list of spans.
    #[error("mention {0} has no spans")]
    NoSpans(usize),
    /// An entity that refers past the end of the mentions.
    #[error("entity {entity} lists mention {mention}, but there are only {count} mentions")]
    UnknownMention {
        /// The entity's position, from 0.
        entity: usize,
        /// The position that it refers to.
        mention: usize,
        /// How many mentions there are.
        count: usize,
    },
}

impl Document {
    /// Checks every offset and reference, then sorts sections, fragments and mentions and takes
    /// each mention's text from its spans.
    ///
    /// Returns the old and new text of each mention that had quoted other words than its spans cover.
    pub fn canonicalise(&mut self) -> Result<Vec<(String, String)>, InvalidDocument> {
        let text = IndexedText::new(&self.text);
        let length = text.char_count();
        for (index, section) in self.sections.iter().enumerate() {
            let span = section.span();
            if span.start > span.end || span.end > length {
                return Err(InvalidDocument::Span { part: "section", index, span, length });
            }
        }
        let mut misquoted = Vec::new();
        for (index, mention) in self.mentions.iter_mut().enumerate() {
            if mention.spans.is_empty() {
                return Err(InvalidDocument::NoSpans(index));
            }
            if let Some(&span) = mention.spans.iter().find(|s| s.start >= s.end || s.end > length) {
                return Err(InvalidDocument::Span { part: "mention", index, span, length });
            }
            mention.spans = text.merge(std::mem::take(&mut mention.spans));
            let quoted = std::mem::replace(&mut mention.text, text.join(&mention.spans));
            let same = quoted.split_whitespace().eq(mention.text.split_whitespace());
            misquoted.extend((!quoted.is_empty() && !same).then(|| (quoted, mention.text.clone())));
        }
        let count = self.mentions.len();
        for (entity, listed) in self.entities.iter().enumerate() {
            if let Some(&mention) = listed.mentions.iter().find(|&&mention| mention >= count) {
                return Err(InvalidDocument::UnknownMention { entity, mention, count });
            }
        }
        self.sections.sort_by_key(|section| section.start);
        self.sort_mentions();
        Ok(misquoted)
    }
}

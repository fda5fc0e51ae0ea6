//! Several lexicons at work on a document: linking its mentions and adding those they find.

use std::collections::BTreeSet;

use focalis_doc::{Document, IndexedText, Mention, Span, split_sentences, split_words};

use crate::keys::tokens;
use crate::matching::longest_match;
use crate::{Concept, Lexicon};

/// Which of a lexicon's names are looked for in the text. All of them serve for linking.
#[derive(Clone, Debug)]
pub enum Finding {
    /// Every name.
    All,
    /// The names of concepts of these types.
    Only(Vec<String>),
}

impl Finding {
    fn wants(&self, kind: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(kinds) => kinds.iter().any(|wanted| wanted == kind),
        }
    }
}

/// A stack of lexicons, of which the last one's ids win.
#[derive(Default)]
pub struct Linker {
    layers: Vec<(Lexicon, Finding)>,
}

impl Linker {
    /// Puts a lexicon on top.
    pub fn push(&mut self, lexicon: Lexicon, finding: Finding) {
        self.layers.push((lexicon, finding));
    }

    fn lexicons(&self) -> impl Iterator<Item = &Lexicon> {
        self.layers.iter().rev().map(|(lexicon, _)| lexicon)
    }

    /// The types of the mentions that it adds.
    pub fn found_types(&self) -> BTreeSet<&String> {
        let layers = self.layers.iter();
        layers
            .flat_map(|(lexicon, finding)| lexicon.types().iter().filter(|k| finding.wants(k)))
            .collect()
    }

    /// The preferred name of a concept.
    pub fn name_of(&self, id: &str) -> Option<&str> {
        self.lexicons().find_map(|lexicon| lexicon.concept(id)).map(|concept| concept.name)
    }

    /// Every concept that has this name, in order of precedence.
    pub fn lookup(&self, name: &str) -> Vec<Concept<'_>> {
        self.lexicons().flat_map(|lexicon| lexicon.lookup(name)).collect()
    }

    /// Links the document's mentions, and merges in the names that stand in its text.
    pub fn annotate(&self, document: &mut Document) {
        for mention in &mut document.mentions {
            mention.concept = self.link(mention).map(str::to_owned);
        }
        if self.found_types().is_empty() {
            return;
        }
        let found = self.find(document);
        merge(&mut document.mentions, found);
        document.sort_mentions();
    }

    /// A lexicon that has the mention's type offers only that type. One that lacks it offers any,
    /// so that an adverse reaction links to a disease.
    fn link(&self, mention: &Mention) -> Option<&str> {
        self.lexicons().find_map(|lexicon| {
            let has_type = lexicon.types().contains(&mention.kind);
            let concepts = lexicon.lookup(&mention.text).into_iter();
            concepts.filter(|concept| !has_type || concept.kind == mention.kind).find_map(|c| c.id)
        })
    }

    /// The leftmost longest names within each sentence, in order.
    fn find(&self, document: &Document) -> Vec<Mention> {
        let (words, text) = (split_words(&document.text), IndexedText::new(&document.text));
        let mut found = Vec::new();
        for sentence in split_sentences(&words, &document.sections) {
            let tokens = tokens(&words[sentence]);
            let mut rest = &tokens[..];
            while let Some(first) = rest.first() {
                let matches = self.layers.iter().filter(|_| !first.is_glued).filter_map(
                    |(lexicon, finding)| longest_match(lexicon, rest, |c| finding.wants(c.kind)),
                );
                let Some((length, concept)) = matches.max_by_key(|&(length, _)| length) else {
                    rest = &rest[1..];
                    continue;
                };
                let span = Span::new(first.span.start, rest[length - 1].span.end);
                let mut mention = Mention::new(concept.kind, vec![close(span, &text)], &text);
                mention.concept = concept.id.map(str::to_owned);
                found.push(mention);
                rest = &rest[length..];
            }
        }
        found
    }
}

/// Takes in the bracket that ends a name such as `poly(A)`, since keys drop it.
fn close(span: Span, text: &IndexedText) -> Span {
    let inside = text.slice(span);
    let is_open = inside.matches('(').count() > inside.matches(')').count();
    let is_closed_next = text.slice(Span::new(span.end, span.end + 1)) == ")";
    Span::new(span.start, span.end + usize::from(is_open && is_closed_next))
}

/// A found name is dropped where it overlaps a recognised mention of its type or concept. An
/// unlinked recognised mention gives way to a concept of another type on the very same words.
fn merge(recognised: &mut Vec<Mention>, found: Vec<Mention>) {
    let mut is_kept = vec![true; found.len()];
    recognised.retain(|mention| {
        let mut gives_way = false;
        for &span in &mention.spans {
            let first = found.partition_point(|name| name.extent().end <= span.start);
            let overlapping = found[first..].iter().take_while(|name| name.extent().overlaps(span));
            for (name, is_kept) in overlapping.zip(&mut is_kept[first..]) {
                let is_linked = name.concept.is_some();
                if name.kind == mention.kind || (is_linked && name.concept == mention.concept) {
                    *is_kept = false;
                }
                gives_way |= *is_kept
                    && is_linked
                    && mention.concept.is_none()
                    && name.spans == mention.spans;
            }
        }
        !gives_way
    });
    recognised
        .extend(found.into_iter().zip(is_kept).filter_map(|(name, kept)| kept.then_some(name)));
}

//! Finding the lexicons' names in running text.

use std::ops::Range;

use focalis_doc::{IndexedText, Mention, Span, Word};

use crate::Concept;
use crate::compiled::{Sense, Walk};
use crate::keys::{Joint, Token, Tokens, distance, spelling};
use crate::local::{Abbreviations, Genera};
use crate::stack::{Layer, Stack};

/// Never entities, though terminologies have genes, elements and genera that are spelled so.
const FUNCTION_WORDS: &str = "a all am an and any are as at be but by can did do for had has have \
    he her his how i if in is it its may me my no nor not of on or our she so than that the their \
    then these they this to up us was we were who will with";

/// A mention, and the concepts that it may stand for, the likeliest first.
pub struct Named<'a> {
    pub mention: Mention,
    pub concepts: Vec<Concept<'a>>,
    /// Those that are too far off to count, unless the document names them elsewhere.
    pub hints: Vec<Concept<'a>>,
}

/// A name that some tokens begin with.
struct Start<'a> {
    length: usize,
    concepts: Vec<Concept<'a>>,
    long_form: Option<String>,
}

pub struct Tagger<'a, 'd> {
    pub stack: &'a Stack,
    pub all_matches: bool,
    pub text: &'d IndexedText<'d>,
    pub tokens: &'d Tokens<'d>,
    pub abbreviations: &'d Abbreviations,
    pub genera: &'d Genera<'d>,
}

impl<'a> Tagger<'a, '_> {
    /// The names in these sentences of the text's words, in order.
    pub fn find_all(&self, words: &[Word], sentences: &[Range<usize>]) -> Vec<Named<'a>> {
        let (mut found, mut rest) = (Vec::new(), &self.tokens.list[..]);
        for sentence in sentences {
            let end = words[sentence.end - 1].span.end;
            let (own, later) = rest.split_at(rest.partition_point(|token| token.span.end <= end));
            self.find(own, &mut found);
            rest = later;
        }
        found
    }

    fn find(&self, sentence: &[Token], found: &mut Vec<Named<'a>>) {
        let is_shouted = !sentence.iter().any(|token| token.written.contains(char::is_lowercase))
            && sentence.iter().filter(|token| token.written.len() > 5).count() > 1;
        let mut rest = sentence;
        while let Some(first) = rest.first() {
            let mut starts =
                if first.joint == Joint::Glued { Vec::new() } else { self.starts(rest) };
            starts.retain(|start| start.length > 1 || can_stand_alone(first, is_shouted));
            let skipped =
                starts.last().filter(|_| !self.all_matches).map_or(1, |start| start.length);
            let shorter = if self.all_matches { 0 } else { starts.len().saturating_sub(1) };
            for Start { length, concepts, long_form } in starts.drain(shorter..) {
                let Some(concept) = concepts.first() else { continue };
                let span = close(span_of(&rest[..length]), self.text);
                let mut mention = Mention::new(concept.kind, vec![span], self.text);
                mention.long_form = long_form;
                found.push(Named { mention, concepts, hints: Vec::new() });
            }
            rest = &rest[skipped..];
        }
    }

    /// The names that `tokens` begin with, one for each length, the longest last.
    fn starts(&self, tokens: &[Token]) -> Vec<Start<'a>> {
        let mut starts = Vec::new();
        if let Some((length, long)) = self.abbreviations.at(tokens, tokens[0].span.start) {
            // It hides the lexicons' own senses, even where its long form is none of their names.
            let long_form = self.text.slice(long);
            let concepts = self.whole_name(long_form);
            starts.push(Start { length, concepts, long_form: Some(long_form.into()) });
        }
        for layer in self.stack.finders() {
            if self.genera.is_shortened(tokens) {
                self.walk_from_genus(layer, tokens, &mut starts);
            }
            let first = &tokens[0];
            if let Some(symbol) = first.symbol().filter(|symbol| layer.lexicon.may_open(symbol)) {
                let position = layer.lexicon.root().along(symbol).and_then(Walk::position);
                self.accept(layer, tokens, 1, position, &mut starts);
            }
            let may_close_up = tokens[1..].iter().take(2).any(|token| token.joint == Joint::Hyphen);
            if may_close_up || layer.lexicon.may_open(self.tokens.onward(first)) {
                self.walk(layer, self.tokens.folded(first), tokens, &mut starts);
            }
        }
        starts.sort_by_key(|start| start.length);
        starts.dedup_by_key(|start| start.length);
        starts
    }

    fn walk_from_genus(&self, layer: &'a Layer, tokens: &[Token], starts: &mut Vec<Start<'a>>) {
        let known = starts.len();
        for genus in self.genera.candidates(&tokens[0], self.tokens.folded(&tokens[1])) {
            self.walk(layer, genus, tokens, starts);
            let longer: Vec<_> = starts.drain(known..).filter(|start| start.length > 1).collect();
            if !longer.is_empty() {
                return starts.extend(longer.into_iter().map(|start| {
                    let name = Some(start.concepts[0]).filter(|concept| concept.id.is_none());
                    Start { long_form: name.map(|concept| concept.name.into()), ..start }
                }));
            }
        }
    }

    /// Follows the keys along the tokens, of which the first is read as `first`.
    fn walk(&self, layer: &'a Layer, first: &str, tokens: &[Token], starts: &mut Vec<Start<'a>>) {
        let Some(mut walk) = layer.lexicon.root().along(first) else { return };
        if tokens[0].symbol().is_none() {
            self.accept(layer, tokens, 1, walk.position(), starts);
        }
        for (at, token) in tokens.iter().enumerate().skip(1) {
            let word = self.tokens.folded(token);
            let may_close_up =
                token.joint == Joint::Hyphen && word.starts_with(char::is_alphabetic);
            let spaced = walk.along(" ").and_then(|walk| walk.along(word));
            match spaced.or_else(|| may_close_up.then(|| walk.along(word))?) {
                Some(next) => walk = next,
                None => return,
            }
            self.accept(layer, tokens, at + 1, walk.position(), starts);
        }
    }

    /// Adds the first `length` tokens, whose key leads to `position`, if a sense fits them.
    fn accept(
        &self,
        layer: &'a Layer,
        tokens: &[Token],
        length: usize,
        position: Option<u64>,
        starts: &mut Vec<Start<'a>>,
    ) {
        let ends_word = || tokens.get(length).is_none_or(|next| next.joint != Joint::Glued);
        let Some(position) = position.filter(|_| ends_word()) else { return };
        let (name, first) = (&tokens[..length], tokens[0].written);
        let inner = &name[1 + usize::from(length > 1 && self.genera.is_shortened(tokens))..];
        let has_break = inner.iter().any(|token| token.joint == Joint::Break);
        let is_capitals = first.len() > 1 && first.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_loose = !is_capitals && inner.iter().any(|token| token.joint == Joint::Space);
        let written = self.text.slice(span_of(name));
        // "Ca(2+)" and "(IL)-6" are not written as the codes CA2 and IL6 are.
        let is_loose = is_loose || written.contains(['(', ')']);
        let fits = |sense: &Sense| (sense.has_break || !has_break) && !(sense.is_code && is_loose);
        let senses = layer.lexicon.senses(position).filter(fits);
        let concepts = self.concepts(layer, senses, self.tokens.key_of(name), written);
        if !concepts.is_empty() {
            starts.push(Start { length, concepts, long_form: None });
        }
    }

    /// The concepts that have all of `written` as a name.
    fn whole_name(&self, written: &str) -> Vec<Concept<'a>> {
        let tokens = Tokens::of(written);
        let mut by_layer = self.stack.finders().filter_map(|layer| {
            let position = layer.lexicon.root().along(tokens.key())?.position()?;
            Some(self.concepts(layer, layer.lexicon.senses(position), tokens.key(), written))
        });
        by_layer.find(|concepts| !concepts.is_empty()).unwrap_or_default()
    }

    /// Of the senses that are looked for, those that are spelled most like `written`.
    fn concepts(
        &self,
        layer: &'a Layer,
        senses: impl Iterator<Item = Sense>,
        key: &str,
        written: &str,
    ) -> Vec<Concept<'a>> {
        let is_sought = |sense: &Sense| layer.finds.get(usize::from(sense.kind)) == Some(&true);
        let senses = senses.filter(|sense| !sense.is_link_only && is_sought(sense));
        let pair = |sense: Sense| Some((sense, self.stack.concept(&layer.lexicon, key, sense)?));
        let mut pairs: Vec<_> = senses.filter_map(pair).collect();
        if pairs.len() > 1 {
            let written = spelling(written);
            let least = pairs.iter().map(|(sense, _)| distance(sense.spelling, written)).min();
            pairs.retain(|(sense, _)| Some(distance(sense.spelling, written)) == least);
        }
        pairs.into_iter().map(|(_, concept)| concept).collect()
    }
}

fn span_of(tokens: &[Token]) -> Span {
    Span::new(tokens[0].span.start, tokens[tokens.len() - 1].span.end)
}

/// Capitals make a symbol of a function word, except in a sentence that is all in capitals.
fn can_stand_alone(token: &Token, is_shouted: bool) -> bool {
    let word = token.written;
    let is_symbol = !is_shouted && word.len() > 1 && !word.contains(char::is_lowercase);
    let is_function_word =
        || FUNCTION_WORDS.split_ascii_whitespace().any(|other| other.eq_ignore_ascii_case(word));
    is_symbol || word.len() > 5 || !is_function_word()
}

/// Takes in the bracket that ends a name such as `poly(A)`, since keys drop it.
fn close(span: Span, text: &IndexedText) -> Span {
    let inside = text.slice(span);
    let is_open = inside.matches('(').count() > inside.matches(')').count();
    let is_closed_next = text.slice(Span::new(span.end, span.end + 1)) == ")";
    Span::new(span.start, span.end + usize::from(is_open && is_closed_next))
}

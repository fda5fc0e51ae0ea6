//! A document's abbreviations, and where it uses them.

use std::collections::HashMap;
use std::ops::Range;

use focalis_doc::{IndexedText, Mention, Span, Word};

use super::definitions::{Definition, bracketed, definitions, span_of};
use crate::keys::{Joint, Token, Tokens};

/// The most tokens in a short form.
const MOST_TOKENS: usize = 10;

#[derive(Default)]
pub struct Abbreviations {
    /// For each short form, where each of its definitions begins, and its long form.
    long_forms: HashMap<String, Vec<(usize, Span)>>,
    /// The first bytes of the short forms, which rule out most words at once.
    first_bytes: Vec<u8>,
}

fn short_key(tokens: &[Token]) -> String {
    tokens.iter().map(Token::singular).collect()
}

impl Abbreviations {
    pub fn defined_in(words: &[Word], sentences: &[Range<usize>], text: &IndexedText) -> Self {
        let mut all = Self::default();
        for sentence in sentences {
            definitions(&words[sentence.clone()]).for_each(|definition| all.add(definition, text));
        }
        all
    }

    /// Two mentions of one type, as in "cisplatin (CDDP)", each for the other. Their letters prove
    /// nothing, so the second may as well be an example.
    pub fn implied_by(mentions: &[Mention], words: &[Word], text: &IndexedText) -> Self {
        let places: HashMap<_, _> = mentions.iter().map(|m| (m.extent(), &m.kind)).collect();
        let mut all = Self::default();
        for mention in mentions.iter().filter(|mention| !mention.is_discontinuous()) {
            let long = mention.extent();
            let inside = bracketed(words, words.partition_point(|word| word.span.start < long.end));
            let short = inside.and_then(span_of);
            if let Some(short) = short.filter(|short| places.get(short) == Some(&&mention.kind)) {
                all.add(Definition { short, long }, text);
                all.add(Definition { short: long, long: short }, text);
            }
        }
        all
    }

    fn add(&mut self, Definition { short, long }: Definition, text: &IndexedText) {
        let key = short_key(&Tokens::of(text.slice(short)).list);
        self.first_bytes.extend(key.bytes().next().filter(|byte| !self.first_bytes.contains(byte)));
        self.long_forms.entry(key).or_default().push((short.start.min(long.start), long));
    }

    /// What `tokens` stand for at the offset `place`, if all of them are one short form.
    pub fn long_form(&self, tokens: &[Token], place: usize) -> Option<Span> {
        let (length, long) = self.at(tokens, place)?;
        (length == tokens.len()).then_some(long)
    }

    /// The short form that `tokens` begin with: its count of tokens, and its long form. Of several
    /// definitions the last before the offset `place` holds, or else the first.
    pub fn at(&self, tokens: &[Token], place: usize) -> Option<(usize, Span)> {
        if !self.first_bytes.contains(tokens.first()?.written.as_bytes().first()?) {
            return None;
        }
        let (mut key, mut longest) = (String::new(), None);
        for (at, token) in tokens.iter().enumerate().take(MOST_TOKENS) {
            key += token.singular();
            if key.len() > 4 * MOST_TOKENS || at > 0 && token.joint == Joint::Break {
                break;
            }
            let ends_word = tokens.get(at + 1).is_none_or(|next| next.joint != Joint::Glued);
            if let Some(forms) = self.long_forms.get(&key).filter(|_| ends_word) {
                let later = forms.partition_point(|&(start, _)| start <= place);
                longest = Some((at + 1, forms[later.saturating_sub(1)].1));
            }
        }
        longest
    }
}

//! Documents as users bring them: with a smaller lexicon, without sections, or only in part.

use std::borrow::Cow;

use focalis_doc::{Document, Entity, IndexedText, SectionKind, Span};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

/// The shares of its entities that a variant may keep. The low ones leave many an entity alone,
/// which teaches that being alone is no sign of focus.
const KEPT_SHARES: [f64; 4] = [0.0, 0.1, 0.3, 1.0];
const PLAIN_SHARE: f64 = 0.4;

pub(crate) struct Variant<'a> {
    pub document: Cow<'a, Document>,
    /// Where its text begins in the original's.
    pub shift: usize,
}

/// How many altered copies of each document are shown beside it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Variation {
    /// Copies with any of its entities.
    variants: usize,
    /// Copies with only one or two entities that are named once after the title, as background
    /// whatever their labels. Indexers list a third of those, but a text is seldom about them.
    asides: usize,
}

impl Variation {
    /// The document of that number and its copies, less those that have no label.
    pub fn apply(self, document: &Document, seed: u64, number: usize) -> Vec<Variant<'_>> {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        dice.set_stream(number as u64);
        let mut all = vec![Variant { document: Cow::Borrowed(document), shift: 0 }];
        all.extend((0..self.variants).map(|_| thinned(document, &mut dice)));
        all.extend((0..self.asides).map(|_| aside(document, &mut dice)));
        let is_labelled = |entity: &Entity| entity.focus.is_some() && !entity.mentions.is_empty();
        all.retain(|variant| variant.document.entities.iter().any(is_labelled));
        all
    }
}

fn thinned<'a>(original: &'a Document, dice: &mut ChaCha8Rng) -> Variant<'a> {
    let share = KEPT_SHARES.choose(dice).copied().unwrap_or(1.0);
    let mut variant = perhaps_plain(original, if share == 1.0 { 1.0 } else { PLAIN_SHARE }, dice);
    let document = variant.document.to_mut();
    let (sure, mut positions) = (dice.random_range(0..document.entities.len().max(1)), 0..);
    document.retain_entities(|_| positions.next() == Some(sure) || dice.random_bool(share));
    variant
}

fn aside(original: &Document, dice: &mut ChaCha8Rng) -> Variant<'static> {
    let is_in_title = |at: usize| {
        let section = original
            .mentions
            .get(at)
            .and_then(|mention| original.section_at(mention.extent().start));
        section.is_some_and(|section| section.kind == SectionKind::Title)
    };
    let mut document = original.clone();
    document.retain_entities(|entity| {
        entity.focus.is_some() && matches!(entity.mentions[..], [only] if !is_in_title(only))
    });
    let count = [1, 1, 1, 2][dice.random_range(0..4)];
    let (chosen, mut positions) = ((0..document.entities.len()).choose_multiple(dice, count), 0..);
    document.retain_entities(|_| positions.next().is_some_and(|at| chosen.contains(&at)));
    document.entities.iter_mut().for_each(|entity| entity.focus = Some(false));
    let Variant { document, shift } = perhaps_plain(&document, PLAIN_SHARE, dice);
    Variant { document: Cow::Owned(document.into_owned()), shift }
}

/// By that chance, the text without sections: all of it, its title, or the rest.
fn perhaps_plain<'a>(original: &'a Document, chance: f64, dice: &mut ChaCha8Rng) -> Variant<'a> {
    if !dice.random_bool(chance) {
        return Variant { document: Cow::Borrowed(original), shift: 0 };
    }
    let (mut document, text) = (original.clone(), IndexedText::new(&original.text));
    let title = original.sections.first().filter(|section| section.kind == SectionKind::Title);
    let (title, end) = (title.map_or(0, |title| title.end), text.char_count());
    let (start, end) =
        [(0, end), (0, end), (title, end), (title, end), (0, title)][dice.random_range(0..5)];
    document.text = text.slice(Span::new(start, end)).to_owned();
    document.sections.clear();
    let is_inside = |at: &usize| {
        let extent = original.mentions.get(*at).map(|mention| mention.extent());
        extent.is_some_and(|extent| start <= extent.start && extent.end <= end)
    };
    document.entities.iter_mut().for_each(|entity| entity.mentions.retain(is_inside));
    document.retain_entities(|entity| !entity.mentions.is_empty());
    for span in document.mentions.iter_mut().flat_map(|mention| &mut mention.spans) {
        *span = Span::new(span.start - start, span.end - start);
    }
    Variant { document: Cow::Owned(document), shift: start }
}

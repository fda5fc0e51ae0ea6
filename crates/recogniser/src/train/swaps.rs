//! Varying the training sentences, by putting other mentions in the place of their own.

use std::collections::BTreeMap;
use std::ops::Range;

use focalis_nn::Noise;

use crate::mention::{WordMention, clusters};
use crate::passage::Token;

/// The share of swaps that bring a coordination, for a type that has enough of them.
const COORDINATIONS: f64 = 0.5;
/// For another it is this multiple of their share in the corpus.
const MOST_BOOST: f64 = 30.0;
/// A conjunct is no longer than this.
const MOST_OWN_WORDS: usize = 3;

/// A stretch of words with its mentions.
#[derive(Clone, Default)]
pub(crate) struct Phrase {
    pub tokens: Vec<Token>,
    pub mentions: Vec<WordMention>,
}

impl Phrase {
    fn append(&mut self, other: &Self) {
        self.mentions
            .extend(other.mentions.iter().map(|mention| mention.moved(0, self.tokens.len())));
        self.tokens.extend_from_slice(&other.tokens);
    }
}

/// Which end of their words the mentions of a coordination share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    /// "*Muscle* pain and weakness".
    Start,
    /// "Leg and foot *pain*".
    End,
}

impl Side {
    /// The `count` shared items, and the rest.
    fn split<T>(self, items: &[T], count: usize) -> (&[T], &[T]) {
        match self {
            Self::Start => items.split_at(count),
            Self::End => (&items[items.len() - count..], &items[..items.len() - count]),
        }
    }
}

/// The form of a coordination in the corpus: the words between its conjuncts.
struct Pattern {
    side: Side,
    connectors: Vec<Vec<Token>>,
}

impl Pattern {
    fn of(tokens: &[Token], cluster: &[WordMention]) -> Option<Self> {
        let is_shared = |word: &&usize| cluster.iter().all(|mention| mention.words.contains(word));
        let shared: Vec<usize> = cluster[0].words.iter().filter(is_shared).copied().collect();
        if cluster.len() < 2 || shared.is_empty() {
            return None;
        }
        [Side::Start, Side::End].into_iter().find_map(|side| {
            let conjunct = |mention: &WordMention| -> Option<Range<usize>> {
                let (common, own) = side.split(&mention.words, shared.len());
                (common == shared).then_some(*own.first()?..own.last()? + 1)
            };
            let conjuncts: Vec<_> = cluster.iter().map(conjunct).collect::<Option<_>>()?;
            let between = |pair: &[Range<usize>]| {
                tokens
                    .get(pair[0].end..pair[1].start)
                    .filter(|words| (1..=2).contains(&words.len()))
            };
            let connectors = conjuncts.windows(2).map(|pair| between(pair).map(<[_]>::to_vec));
            Some(Self { side, connectors: connectors.collect::<Option<_>>()? })
        })
    }
}

/// Mentions that share their first or their last words.
#[derive(Default)]
struct Family {
    shared: Vec<Token>,
    /// The rest of each, as often as the corpus has it.
    conjuncts: Vec<Vec<Token>>,
}

fn pieces(tokens: &[Token]) -> Vec<u32> {
    tokens.iter().flat_map(|token| &token.pieces).copied().collect()
}

/// What the corpus offers for one type.
#[derive(Default)]
struct Stock {
    phrases: Vec<Phrase>,
    patterns: Vec<Pattern>,
    families: BTreeMap<(Side, Vec<u32>), Family>,
    /// For each side, a family's key once for each of its different conjuncts beyond the first.
    draws: [Vec<Vec<u32>>; 2],
}

impl Stock {
    fn add_to_families(&mut self, words: &[Token]) {
        for side in [Side::Start, Side::End] {
            for count in words.len().saturating_sub(MOST_OWN_WORDS).max(1)..words.len() {
                let (shared, own) = side.split(words, count);
                let family = self.families.entry((side, pieces(shared))).or_default();
                let own_pieces = pieces(own);
                let is_new = !family.conjuncts.iter().any(|other| pieces(other) == own_pieces);
                if family.conjuncts.is_empty() {
                    family.shared = shared.to_vec();
                } else if is_new {
                    self.draws[side as usize].push(pieces(shared));
                }
                family.conjuncts.push(own.to_vec());
            }
        }
    }

    /// A real coordination's connectors, between the members of a family.
    fn coordination(&self, kind: usize, noise: &mut Noise) -> Option<Phrase> {
        let Pattern { side, connectors } = noise.pick(&self.patterns)?;
        let family = &self.families[&(*side, noise.pick(&self.draws[*side as usize])?.clone())];
        let (mut tokens, mut conjuncts) = (Vec::new(), Vec::<Range<usize>>::new());
        let append = |tokens: &mut Vec<Token>, more: &[Token]| {
            tokens.extend_from_slice(more);
            tokens.len() - more.len()..tokens.len()
        };
        let before = append(&mut tokens, if *side == Side::Start { &family.shared } else { &[] });
        for connector in std::iter::once(&Vec::new()).chain(connectors) {
            let is_new = |own: &&Vec<Token>| {
                conjuncts.iter().all(|other| pieces(&tokens[other.clone()]) != pieces(own))
            };
            let own = (0..8).filter_map(|_| noise.pick(&family.conjuncts)).find(is_new)?;
            append(&mut tokens, connector);
            conjuncts.push(append(&mut tokens, own));
        }
        let after = append(&mut tokens, if *side == Side::End { &family.shared } else { &[] });
        let mention = |own| WordMention {
            words: before.clone().chain(own).chain(after.clone()).collect(),
            kind,
        };
        Some(Phrase { tokens, mentions: conjuncts.into_iter().map(mention).collect() })
    }
}

/// The mentions of a corpus, by type.
#[derive(Default)]
pub(crate) struct Swaps(BTreeMap<usize, Stock>);

/// The type of a cluster whose mentions have only one.
fn kind_of(cluster: &[WordMention]) -> Option<usize> {
    Some(cluster[0].kind).filter(|&kind| cluster.iter().all(|mention| mention.kind == kind))
}

fn cut(tokens: &[Token], extent: Range<usize>, cluster: &[WordMention]) -> Phrase {
    let mentions = cluster.iter().map(|mention| mention.moved(extent.start, 0)).collect();
    Phrase { tokens: tokens[extent].to_vec(), mentions }
}

impl Swaps {
    pub fn learn(&mut self, tokens: &[Token], mentions: &[WordMention]) {
        for (extent, cluster) in clusters(mentions) {
            let Some(kind) = kind_of(cluster) else { continue };
            let stock = self.0.entry(kind).or_default();
            stock.phrases.push(cut(tokens, extent, cluster));
            stock.patterns.extend(Pattern::of(tokens, cluster));
            for mention in cluster {
                let words: Vec<_> =
                    mention.words.iter().map(|&word| tokens[word].clone()).collect();
                stock.add_to_families(&words);
            }
        }
    }

    /// A sentence in which each cluster of mentions is swapped with the probability `share`.
    pub fn vary(
        &self,
        tokens: &[Token],
        mentions: &[WordMention],
        share: f64,
        noise: &mut Noise,
    ) -> Phrase {
        let (mut varied, mut done) = (Phrase::default(), 0);
        for (extent, cluster) in clusters(mentions) {
            varied.tokens.extend_from_slice(&tokens[done..extent.start]);
            done = extent.end;
            let kind = kind_of(cluster).filter(|_| noise.chance(share));
            let other = kind.and_then(|kind| self.draw(kind, noise));
            varied.append(&other.unwrap_or_else(|| cut(tokens, extent, cluster)));
        }
        varied.tokens.extend_from_slice(&tokens[done..]);
        varied
    }

    fn draw(&self, kind: usize, noise: &mut Noise) -> Option<Phrase> {
        let stock = self.0.get(&kind)?;
        let boosted = MOST_BOOST * stock.patterns.len() as f64 / stock.phrases.len() as f64;
        let coordination =
            noise.chance(COORDINATIONS.min(boosted)).then(|| stock.coordination(kind, noise));
        coordination.flatten().or_else(|| noise.pick(&stock.phrases).cloned())
    }
}

//! From mentions to one label a word, and back.
//!
//! Label 0 is outside. Each pair after it begins and continues a segment of one role and type.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::mention::{Gold, WordMention, clusters};
use crate::recipe::Decoder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// A discontinuous mention becomes the span that covers it, and overlapping ones merge.
    Bio,
    /// Tang et al. (2013).
    Biohd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// A whole mention.
    Whole,
    /// Words that several mentions share.
    Head,
    /// The other words of a mention that has a head or a gap.
    Part,
}

struct Segment {
    words: Range<usize>,
    role: Role,
    kind: usize,
}

/// A label that continues a segment can only follow that segment's own labels.
pub(super) fn may_follow(from: usize, to: usize) -> bool {
    !continues(to) || from == to || from + 1 == to
}

fn continues(label: usize) -> bool {
    label > 0 && label.is_multiple_of(2)
}

impl Scheme {
    pub fn of(decoder: Decoder) -> Option<Self> {
        match decoder {
            Decoder::Pointer => None,
            Decoder::Bio => Some(Self::Bio),
            Decoder::Biohd => Some(Self::Biohd),
        }
    }

    fn roles(self) -> &'static [Role] {
        match self {
            Self::Bio => &[Role::Whole],
            Self::Biohd => &[Role::Whole, Role::Head, Role::Part],
        }
    }

    pub(super) fn labels(self, types: usize) -> usize {
        1 + 2 * types * self.roles().len()
    }

    /// How many gold mentions its labels would not give back.
    pub fn losses(self, gold: Gold) -> usize {
        let kept = self.decode(&self.encode(gold));
        gold.mentions.iter().filter(|mention| !kept.contains(mention)).count()
    }

    pub(super) fn encode(self, gold: Gold) -> Vec<usize> {
        let segments = match self {
            Self::Bio => flattened(gold.mentions),
            Self::Biohd => heads_and_parts(gold),
        };
        let mut labels = vec![0; gold.length];
        for Segment { words, role, kind } in segments {
            let opening = 1 + 2 * (kind * self.roles().len() + role as usize);
            labels[words.clone()].fill(opening + 1);
            labels[words.start] = opening;
        }
        labels
    }

    pub(super) fn decode(self, labels: &[usize]) -> Vec<WordMention> {
        let (roles, mut start, mut segments) = (self.roles(), 0, Vec::new());
        for run in labels.chunk_by(|_, &next| continues(next)) {
            if let Some(pair) = run[0].checked_sub(1).map(|label| label / 2) {
                let (role, kind) = (roles[pair % roles.len()], pair / roles.len());
                segments.push(Segment { words: start..start + run.len(), role, kind });
            }
            start += run.len();
        }
        let kinds: BTreeSet<_> = segments.iter().map(|segment| segment.kind).collect();
        let mentions = kinds.into_iter().flat_map(|kind| {
            let of_role = |role| -> Vec<_> {
                let chosen = segments.iter().filter(|s| s.kind == kind && s.role == role);
                chosen.map(|segment| segment.words.clone()).collect()
            };
            let wholes = of_role(Role::Whole).into_iter().map(Vec::from_iter);
            let assembled = assemble(&of_role(Role::Head), &of_role(Role::Part));
            wholes.chain(assembled).map(move |words| WordMention { words, kind })
        });
        mentions.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// A cluster takes the type of its widest mention.
fn flattened(mentions: &[WordMention]) -> Vec<Segment> {
    let segment = |(words, cluster): (_, &[WordMention])| {
        let widest = cluster.iter().max_by_key(|mention| mention.extent().len());
        Segment { words, role: Role::Whole, kind: widest.map_or(0, |mention| mention.kind) }
    };
    clusters(mentions).map(segment).collect()
}

fn heads_and_parts(gold: Gold) -> Vec<Segment> {
    let mut owners = vec![Vec::new(); gold.length];
    for mention in gold.mentions {
        mention.words.iter().for_each(|&word| owners[word].push(mention));
    }
    let is_whole = |mention: &WordMention| {
        !mention.has_gap() && mention.words.iter().all(|&word| owners[word].len() == 1)
    };
    let (mut start, mut segments) = (0, Vec::new());
    for run in owners.chunk_by(PartialEq::eq) {
        if let [first, others @ ..] = &run[0][..] {
            let role = match others {
                [] if is_whole(first) => Role::Whole,
                [] => Role::Part,
                _ => Role::Head,
            };
            // A head is of use only to the parts of its type, and the longest mention has some.
            let longest = run[0].iter().max_by_key(|mention| mention.words.len()).unwrap_or(first);
            segments.push(Segment { words: start..start + run.len(), role, kind: longest.kind });
        }
        start += run.len();
    }
    segments
}

/// The labels do not say what belongs together. Each part joins the nearest head, and a head with
/// fewer than two parts is a mention too. Without heads, parts pair up in order.
fn assemble(heads: &[Range<usize>], parts: &[Range<usize>]) -> Vec<Vec<usize>> {
    let join = |segments: &[Range<usize>]| -> Vec<usize> {
        segments.iter().cloned().flatten().collect::<BTreeSet<_>>().into_iter().collect()
    };
    if heads.is_empty() {
        let (pairs, last) = parts.split_at(parts.len().saturating_sub(2 + parts.len() % 2));
        return pairs.chunks(2).chain([last]).map(join).filter(|words| !words.is_empty()).collect();
    }
    let nearest = |part: &Range<usize>| {
        heads.iter().min_by_key(|head| head.start.max(part.start) - head.end.min(part.end))
    };
    let of_head = |head: &Range<usize>| {
        let own = parts.iter().filter(|part| nearest(part) == Some(head));
        let mut mentions: Vec<_> = own.map(|part| join(&[head.clone(), part.clone()])).collect();
        if mentions.len() < 2 {
            mentions.push(head.clone().collect());
        }
        mentions
    };
    heads.iter().flat_map(of_head).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(scheme: Scheme, mentions: &[&[usize]]) -> Vec<Vec<usize>> {
        let mention = |words: &&[usize]| WordMention { words: words.to_vec(), kind: 1 };
        let mentions: Vec<_> = mentions.iter().map(mention).collect();
        let labels = scheme.encode(Gold { length: 9, mentions: &mentions });
        assert!(labels.windows(2).all(|pair| may_follow(pair[0], pair[1])));
        assert!(labels.iter().all(|&label| label < scheme.labels(2)));
        let found = scheme.decode(&labels);
        assert!(found.iter().all(|mention| mention.kind == 1));
        found.into_iter().map(|mention| mention.words).collect()
    }

    #[test]
    fn bio_keeps_neighbours_apart_and_flattens_the_rest() {
        assert_eq!(round_trip(Scheme::Bio, &[&[0, 1], &[2, 3]]), [[0, 1], [2, 3]]);
        assert_eq!(round_trip(Scheme::Bio, &[&[1, 4], &[3, 4]]), [[1, 2, 3, 4]]);
    }

    #[test]
    fn biohd_keeps_what_has_one_reading() {
        let cases: [&[&[usize]]; 5] = [
            &[&[0, 1], &[2, 3]],
            &[&[0, 1], &[1, 3], &[1, 5], &[7, 8]],
            &[&[0, 2], &[4, 6]],
            &[&[0, 2, 4]],
            &[&[0, 1], &[1]],
        ];
        for case in cases {
            assert_eq!(round_trip(Scheme::Biohd, case), case);
        }
    }
}

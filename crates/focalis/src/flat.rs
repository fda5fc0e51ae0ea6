//! Mentions for tools that take neither gaps nor overlaps.

use std::cmp::Ordering;

use focalis_doc::{IndexedText, keep_apart, share_words};

use crate::{Document, Mention, Span};

/// Replaces the mentions with sorted, whole spans that do not overlap.
///
/// The parts of a coordination become the span that covers them, with all their concepts and their
/// lowest score. Of other mentions that overlap, the longer stays, or else the likelier.
pub(crate) fn flatten(document: &mut Document) {
    let text = IndexedText::new(&document.text);
    let mut mentions = std::mem::take(&mut document.mentions);
    mentions.sort_by(|a, b| (&a.kind, &a.spans).cmp(&(&b.kind, &b.spans)));
    let (mut groups, mut closed): (Vec<Group>, Vec<Group>) = Default::default();
    for mention in mentions {
        closed.extend(groups.extract_if(.., |group| group.is_before(&mention)));
        match groups.iter_mut().find(|group| group.shares_words(&mention)) {
            Some(group) => group.add(mention),
            None => groups.push(Group { extent: mention.extent(), members: vec![mention] }),
        }
    }
    let mut whole: Vec<_> =
        closed.into_iter().chain(groups).flat_map(|group| group.without_gaps(&text)).collect();
    whole.sort_by(precedence);
    document.mentions = keep_apart(whole, Mention::extent);
}

fn precedence(a: &Mention, b: &Mention) -> Ordering {
    let length = |mention: &Mention| mention.extent().end - mention.extent().start;
    let score = |mention: &Mention| mention.score.unwrap_or(0.0);
    length(b).cmp(&length(a)).then(score(b).total_cmp(&score(a)))
}

/// Mentions of one type that share words.
struct Group {
    extent: Span,
    members: Vec<Mention>,
}

impl Group {
    fn is_before(&self, mention: &Mention) -> bool {
        self.members[0].kind != mention.kind || self.extent.end <= mention.extent().start
    }

    fn shares_words(&self, mention: &Mention) -> bool {
        self.members.iter().any(|member| share_words(&member.spans, &mention.spans))
    }

    fn add(&mut self, mention: Mention) {
        self.extent.end = self.extent.end.max(mention.extent().end);
        self.members.push(mention);
    }

    fn without_gaps(self, text: &IndexedText) -> Vec<Mention> {
        if !self.members.iter().any(Mention::is_discontinuous) {
            return self.members;
        }
        let mut cover = Mention::new(&self.members[0].kind, vec![self.extent], text);
        cover.score = self.members.iter().filter_map(|member| member.score).reduce(f64::min);
        let mut ids: Vec<String> = Vec::new();
        for id in self.members.iter().flat_map(Mention::concept_ids) {
            if !ids.iter().any(|known| known == id) {
                ids.push(id.to_owned());
            }
        }
        cover.set_concept_ids(ids);
        vec![cover]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_mention_in_a_gap_is_no_conjunct() {
        let mut document = Document::new("", "pain, with nausea, in the legs");
        let text = IndexedText::new(&document.text);
        let mention = |spans: &[(usize, usize)], id: &str| {
            let spans = spans.iter().map(|&(start, end)| Span::new(start, end));
            let mut mention = Mention::new("Sign", spans.collect(), &text);
            mention.concept = Some(id.into());
            mention
        };
        document.mentions =
            vec![mention(&[(0, 4), (19, 30)], "pain"), mention(&[(11, 17)], "nausea")];
        flatten(&mut document);
        assert!(document.mentions.iter().flat_map(Mention::concept_ids).eq(["pain"]));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_mentions_become_whole_spans_in_order(
            shapes in prop::collection::vec(("[AB]", prop::collection::vec((0..30_usize, 1..5_usize), 1..3)), 0..8)
        ) {
            let mut document = Document::new("", "é".repeat(40));
            let text = IndexedText::new(&document.text);
            let mention = |(kind, spans): (String, Vec<(usize, usize)>)| {
                let spans = spans.into_iter().map(|(start, length)| Span::new(start, start + length));
                Mention::new(kind, spans.collect(), &text)
            };
            let before: Vec<_> = shapes.into_iter().map(mention).collect();
            document.mentions = before.clone();
            flatten(&mut document);
            let flat = document.mentions.clone();
            prop_assert!(!flat.iter().any(Mention::is_discontinuous));
            prop_assert!(flat.windows(2).all(|two| two[0].extent().end <= two[1].extent().start));
            for mention in &before {
                let touches = |other: &&Mention| other.extent().overlaps(mention.extent());
                let is_alone = before.iter().filter(touches).count() == 1;
                prop_assert!(!is_alone || flat.iter().any(|kept| kept.extent() == mention.extent()));
            }
            flatten(&mut document);
            prop_assert_eq!(document.mentions, flat);
        }
    }
}

//! The pointer's frames, as a document shows them.

use focalis_doc::{Frame, IndexedText, Target, TargetKind, round_score};

use super::trace::Move;
use crate::passage::Sentence;

/// One frame of a sentence's decoding.
pub(crate) struct Step {
    partial: Vec<usize>,
    /// The move that was made, then the others by falling probability.
    options: Vec<(Move, f32)>,
}

impl Step {
    pub(super) fn new(partial: &[usize], options: &[(Move, f32)], chosen: Move) -> Self {
        // Leaving out what rounds to nothing keeps a long sentence's frames from growing as its square.
        let is_shown =
            |&&(to, chance): &&(Move, f32)| to == chosen || round_score(chance.into()) > 0.0;
        let mut options: Vec<_> = options.iter().filter(is_shown).copied().collect();
        options.sort_by(|a, b| (b.0 == chosen).cmp(&(a.0 == chosen)).then(b.1.total_cmp(&a.1)));
        Self { partial: partial.to_vec(), options }
    }

    pub fn frame(&self, sentence: &Sentence, text: &IndexedText, types: &[String]) -> Frame {
        let spans = text.merge(self.partial.iter().map(|&word| sentence.spans[word]).collect());
        let target = |&(to, probability): &(Move, f32)| {
            let to = match to {
                Move::Next => TargetKind::Next,
                Move::End(kind) => TargetKind::End { kind: types[kind].clone() },
                Move::Join(word) => {
                    let span = sentence.spans[word];
                    TargetKind::Word { span, text: text.slice(span).to_owned() }
                }
            };
            Target { to, probability: round_score(probability.into()) }
        };
        Frame { text: text.join(&spans), spans, targets: self.options.iter().map(target).collect() }
    }
}

//! What the tagger sees of a sentence. Stored taggers depend on these cues.

use focalis_doc::Word;

use crate::cues::Cue;

/// A word's stem is its first few letters.
const STEM: usize = 5;

/// The cues of each of some consecutive sentences.
pub(super) fn of_sentences(sentences: &[&[Word]]) -> Vec<Vec<Cue>> {
    let hashed: Vec<Vec<Cue>> = sentences
        .iter()
        .map(|words| words.iter().map(|word| Cue::of_word(word.text)).collect())
        .collect();
    let [stem, ending, early, after, before, place, edge] =
        ["stem", "ending", "early", "after", "before", "place", "edge"].map(Cue::of);
    let of_sentence = |(at, words): (usize, &Vec<Cue>)| {
        let mut cues = words.clone();
        let padded = [&[edge], &words[..], &[edge]].concat();
        cues.extend(padded.windows(2).map(|pair| pair[0].then(pair[1])));
        cues.extend(words.iter().take(4).map(|&word| early.then(word)));
        for word in sentences[at].iter().map(|word| word.text).filter(|word| word.len() > STEM) {
            cues.extend(word.get(..STEM).map(|start| stem.then(Cue::of(start))));
            cues.extend(word.get(word.len() - 3..).map(|end| ending.then(Cue::of(end))));
        }
        let previous = at.checked_sub(1).map_or(&[][..], |at| &hashed[at]);
        cues.extend(previous.iter().rev().take(3).map(|&word| after.then(word)));
        cues.extend(
            hashed.get(at + 1).into_iter().flatten().take(2).map(|&word| before.then(word)),
        );
        let (fifth, from_end) = (5 * at / hashed.len(), hashed.len() - at);
        let numbers = [fifth, at.min(2), from_end.min(3), (words.len() / 4).min(6)];
        cues.extend(
            numbers
                .into_iter()
                .enumerate()
                .map(|(which, number)| place.then(Cue::number(which)).then(Cue::number(number))),
        );
        cues
    };
    hashed.iter().enumerate().map(of_sentence).collect()
}

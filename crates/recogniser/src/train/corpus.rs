//! The examples of a training run.

use focalis_doc::Document;
use focalis_nn::training::Progress;
use focalis_nn::{Error, Result};
use rayon::prelude::*;

use super::examples::{self, Example, Prepared};
use super::swaps::Swaps;
use crate::Recipe;
use crate::architecture::Architecture;
use crate::encoder::Reader;
use crate::mention::WordMention;
use crate::passage;
use crate::tagger::Scheme;

/// How many of the mentions that cannot be learned are quoted.
const QUOTED: usize = 3;

pub(super) struct Corpus {
    /// One for each passage, then the repeats of single sentences.
    pub examples: Vec<Example>,
    pub swaps: Swaps,
}

impl Corpus {
    pub fn new(
        documents: &[Document],
        architecture: &Architecture,
        reader: &Reader,
        recipe: &Recipe,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Self> {
        let prepared =
            documents.par_iter().map(|document| examples::prepare(document, architecture, reader));
        let prepared: Vec<Prepared> = prepared.collect::<Result<_>>()?;
        describe(&prepared, architecture, report)?;
        let (mut examples, mut repeats, mut swaps) = (Vec::new(), Vec::new(), Swaps::default());
        for Prepared { whole, .. } in prepared {
            let passages = passage::passages(&whole.sentences, architecture.context);
            examples.extend(passages.into_iter().map(|range| whole.part(range)));
            for (at, (sentence, mentions)) in
                whole.sentences.iter().zip(&whole.mentions).enumerate()
            {
                if mentions.iter().any(WordMention::has_gap) {
                    repeats
                        .extend((1..recipe.discontinuous_repeats).map(|_| whole.part(at..at + 1)));
                }
                if recipe.swapping > 0.0 {
                    swaps.learn(&sentence.tokens, mentions);
                }
            }
        }
        examples.extend(repeats);
        Ok(Self { examples, swaps })
    }
}

/// Says what there is to learn, and which gold mentions the model cannot represent.
fn describe(
    prepared: &[Prepared],
    architecture: &Architecture,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    let gold = || prepared.iter().flat_map(|document| document.whole.gold());
    let mentions: usize = gold().map(|sentence| sentence.mentions.len()).sum();
    let words: usize = gold().map(|sentence| sentence.length).sum();
    let (sentences, types) = (gold().count(), architecture.types.join(", "));
    report(Progress::Note(format!(
        "training on {sentences} sentences, {words} words and {mentions} mentions of {types}"
    )));
    let inside: Vec<_> = prepared.iter().flat_map(|document| &document.inside_words).collect();
    let across: Vec<_> = prepared.iter().flat_map(|document| &document.across_sentences).collect();
    for (quotes, why) in [(inside, "cut a word"), (across, "span several sentences")] {
        if !quotes.is_empty() {
            let shown: Vec<_> = quotes.iter().take(QUOTED).map(|quote| quote.as_str()).collect();
            let (count, shown) = (quotes.len(), shown.join(", "));
            report(Progress::Note(format!("left out {count} that {why}, such as {shown}")));
        }
    }
    if let Some(scheme) = Scheme::of(architecture.decoder)
        && let lost @ 1.. = gold().map(|sentence| scheme.losses(sentence)).sum::<usize>()
    {
        report(Progress::Note(format!("one label a word cannot represent {lost} of the mentions")));
    }
    match mentions {
        0 => Err(Error::Training("no mention is left to learn from; check the offsets".into())),
        _ => Ok(()),
    }
}

//! Prints the weights of a review: `fit_review LEXICON GOLD FOUND [GOLD FOUND]...`.
//!
//! Each pair is a corpus in JSON Lines, with its gold mentions and as a recogniser annotated it.
//! Neither the recogniser nor the lexicon may have learned from these documents.

use std::collections::BTreeSet;
use std::error::Error;

use focalis_doc::Document;
use focalis_lexicon::{Lexicon, ReviewWeights, Reviewer};

const THRESHOLD: f64 = 0.4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn read(path: &str) -> Result<Vec<Document>> {
    let lines = std::fs::read_to_string(path).map_err(|cause| format!("{path}: {cause}"))?;
    let document = |(line, number)| {
        serde_json::from_str(line).map_err(|cause| format!("{path}, line {number}: {cause}").into())
    };
    lines.lines().zip(1..).map(document).collect()
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((lexicon, (pairs @ [_, ..], []))) =
        arguments.split_first().map(|(first, rest)| (first, rest.as_chunks::<2>()))
    else {
        return Err("usage: fit_review LEXICON GOLD FOUND [GOLD FOUND]...".into());
    };
    let (mut corpora, mut types) = (Vec::new(), BTreeSet::new());
    for [gold_path, found_path] in pairs {
        let (gold, found) = (read(gold_path)?, read(found_path)?);
        if !gold.iter().map(|one| &one.text).eq(found.iter().map(|one| &one.text)) {
            return Err(format!("{gold_path} and {found_path} differ in their texts").into());
        }
        types.extend(gold.iter().flat_map(|one| &one.mentions).map(|mention| mention.kind.clone()));
        corpora.push(found.into_iter().zip(gold.into_iter().map(|one| one.mentions)).collect());
    }
    let reviewer =
        Reviewer::new(Lexicon::open(lexicon.as_ref())?, ReviewWeights::new(types, THRESHOLD));
    print!("{}", toml::to_string(&reviewer.fit(&corpora))?);
    Ok(())
}

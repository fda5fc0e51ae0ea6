//! Training recognisers and focus rankers.

mod splits;

use focalis_focus::{DiscourseTagger, Job};
use focalis_nn::Engine;
use focalis_recogniser::StartingPoint;

use crate::builder::Source;
use crate::{Device, Document, Result, built_in};

pub use focalis_focus::Recipe as RankerRecipe;
pub use focalis_nn::read_recipe;
pub use focalis_nn::training::{Progress, Run};
pub use focalis_recogniser::{Corpus, CorpusRecipe, Recipe as RecogniserRecipe};
pub use splits::{also_in_training, hold_out, hold_out_everywhere};

/// Trains a recogniser, and keeps the epoch with the best mean F1 on the corpora's dev data.
pub fn train_recogniser(
    corpora: &[Corpus],
    recipe: &RecogniserRecipe,
    run: &Run,
    device: Device,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    let (source, guideline) =
        recipe.start_from.as_ref().map_or((Source::Off, None), Source::recogniser);
    let (files, engine) = (source.files(built_in::recogniser)?, Engine::new(device, None)?);
    let guideline = guideline.unwrap_or("default");
    let earlier = files.as_ref().map(|files| StartingPoint { files, guideline });
    Ok(focalis_recogniser::train(corpora, recipe, earlier, run, engine, report)?)
}

/// Trains a ranker on the entities that have `focus`, and keeps the epoch that fits `dev` best.
pub fn train_ranker(
    train: &[Document],
    dev: &[Document],
    recipe: &RankerRecipe,
    run: &Run,
    device: Device,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    let (engine, discourse) =
        (Engine::new(device, None)?, &DiscourseTagger::load(&built_in::discourse_tagger())?);
    let recogniser = &|name: &str| Source::named(name).files(built_in::recogniser);
    Ok(focalis_focus::train(
        &Job { train, dev, recipe, run, engine, discourse, recogniser },
        report,
    )?)
}

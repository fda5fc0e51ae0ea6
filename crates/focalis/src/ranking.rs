//! The ranking stage: a ranker, with the recogniser whose encoder it reads.

use std::sync::Arc;

use focalis_focus::{COPIED_RECOGNISER, Ranker};
use focalis_nn::{Engine, Error, ModelFiles, WordStates};
use focalis_recogniser::{Recogniser, Wanted};

use crate::builder::Source;
use crate::{Document, Result, built_in};

/// A loaded recogniser, and the checksum by which rankers know it.
pub(crate) type Known = (Arc<Recogniser>, u32);

pub(crate) struct Ranking {
    pub ranker: Ranker,
    pub reads: Option<Arc<Recogniser>>,
    pub gives_reasons: bool,
}

impl Ranking {
    /// Shares the pipeline's own recogniser if the ranker reads that one. The default ranker never
    /// loads another: without its recogniser, `structure` stands in for it.
    pub fn load(source: &Source, own: Option<&Known>, engine: &Engine) -> Result<Option<Self>> {
        let files = match source {
            Source::Off => return Ok(None),
            Source::BuiltIn
                if own.is_some_and(|own| own.1 == built_in::recogniser().checksum()) =>
            {
                built_in::ranker()
            }
            Source::BuiltIn => built_in::structure_ranker(),
            Source::Stored(name) if name.as_os_str() == "structure" => built_in::structure_ranker(),
            Source::Stored(name) if name.as_os_str() == "pathogens" => built_in::pathogens_ranker(),
            Source::Stored(folder) => ModelFiles::read(folder)?,
        };
        let ranker = Ranker::load(&files, engine)?;
        let reads = match (ranker.recogniser(), own) {
            (None, _) => None,
            (Some(needed), Some((own, checksum))) if needed == *checksum => Some(Arc::clone(own)),
            (Some(needed), _) => {
                Some(Recogniser::load(&find(needed, &files)?, None, engine.clone())?.into())
            }
        };
        Ok(Some(Self { ranker, reads, gives_reasons: false }))
    }

    /// What the ranker needs of each document, where no earlier stage has left it.
    pub fn states(&self, documents: &[&Document]) -> Result<Vec<WordStates>> {
        let mut states = vec![WordStates::default(); documents.len()];
        if let Some(recogniser) = &self.reads {
            let with_entities = documents
                .iter()
                .zip(&mut states)
                .filter(|(document, _)| !document.entities.is_empty());
            let (documents, slots): (Vec<&Document>, Vec<_>) = with_entities.unzip();
            let found = recogniser.recognise(&documents, Wanted::STATES)?;
            slots.into_iter().zip(found).for_each(|(slot, found)| *slot = found.states);
        }
        Ok(states)
    }
}

fn find(checksum: u32, ranker: &ModelFiles) -> Result<ModelFiles> {
    if built_in::recogniser().checksum() == checksum {
        return Ok(built_in::recogniser());
    }
    let copy = ModelFiles::read(&ranker.origin.join(COPIED_RECOGNISER))?;
    match copy.checksum() == checksum {
        true => Ok(copy),
        false => {
            Err(Error::file(&copy.origin, "the ranker was trained on another recogniser").into())
        }
    }
}

//! The model as it stands before training: an encoder, and perhaps a decoder that has learned before.

use std::collections::BTreeSet;

use candle_core::{Device, Tensor};
use focalis_doc::{Document, MAX_SENTENCE_WORDS, split_words};
use focalis_nn::training::Progress;
use focalis_nn::{
    Calibration, ContextualVectors, DEFAULT_ENCODER, Error, ModelFiles, Pretrained, Result,
    Weights, WordVectors, pick_rows,
};

use crate::Recipe;
use crate::architecture::{Architecture, EncoderConfig, PointerDesign};
use crate::encoder::{Inventory, Reader, WordsConfig};
use crate::pointer::Pointer;
use crate::recipe::{Decoder, WordsRecipe};

const DEFAULT_WIDTH: usize = 256;

/// The files of the model that the recipe's `start_from` names.
pub type StartingPoint<'a> = Option<&'a ModelFiles>;

pub(crate) struct Start {
    pub architecture: Architecture,
    pub weights: Weights,
    pub reader: Reader,
}

impl Start {
    pub fn new(
        recipe: &Recipe,
        earlier: StartingPoint,
        types: Vec<String>,
        train: &[Document],
        report: &mut dyn FnMut(Progress),
    ) -> Result<Self> {
        let design = |encoder| Architecture {
            types,
            width: recipe.width.unwrap_or(DEFAULT_WIDTH),
            sentences: recipe.sentences,
            context: recipe.context,
            freeze_encoder: recipe.freeze_encoder,
            decoder: recipe.decoder,
            pointer: recipe.pointer.unwrap_or_default().into(),
            calibration: Calibration::default(),
            encoder,
        };
        if let Some(files) = earlier {
            return files.open(|old: Architecture, weights| {
                let new = Architecture { width: old.width, ..design(old.encoder.clone()) };
                let inventory = Inventory::from_json(files.tokeniser.as_deref(), &old.encoder)?;
                let reader = Reader::new(inventory, None, &old.encoder)?;
                Ok(Self {
                    weights: carry_over(weights, &old, &new, report)?,
                    architecture: new,
                    reader,
                })
            });
        }
        if let Some(words) = &recipe.words {
            let (config, weights, reader) = read_vectors(words, train, report)?;
            return Ok(Self { architecture: design(config), weights, reader });
        }
        let Pretrained { config, weights, tokeniser } =
            Pretrained::load(recipe.encoder.as_deref().unwrap_or(DEFAULT_ENCODER))?;
        let config = EncoderConfig::Pretrained(config);
        let reader = Reader::new(Inventory::Subwords(tokeniser.into()), None, &config)?;
        Ok(Self { architecture: design(config), weights, reader })
    }
}

/// The old model's weights, as far as the new one has a place for them.
fn carry_over(
    mut weights: Weights,
    old: &Architecture,
    new: &Architecture,
    report: &mut dyn FnMut(Progress),
) -> Result<Weights> {
    let is_frozen = [old, new].map(|architecture| architecture.freeze_encoder);
    if matches!(old.encoder, EncoderConfig::Words(_)) && new.freeze_encoder {
        return Err(Error::Training("only a pretrained encoder can be frozen".into()));
    }
    if is_frozen[0] != is_frozen[1] {
        report(Progress::Note("the embeddings of word shapes start afresh".into()));
    }
    let pointer = |model: &Architecture| -> Option<PointerDesign> {
        (model.decoder == Decoder::Pointer).then_some(model.pointer)
    };
    if (old.decoder, &old.types, pointer(old)) == (new.decoder, &new.types, pointer(new)) {
        return Ok(weights);
    }
    if pointer(old).is_none() || pointer(old) != pointer(new) {
        report(Progress::Note("the encoder is kept, and the decoder starts afresh".into()));
        let is_kept = |name: &str| {
            name.starts_with("encoder.")
                || name.starts_with("word.")
                || ["shapes", "openings"].contains(&name)
        };
        weights.0.retain(|name, _| is_kept(name));
        return Ok(weights);
    }
    // A new type starts as the mean of the old ones, so the decoder still knows where mentions end.
    let sentinels = weights.get(Pointer::SENTINELS)?;
    let mean = sentinels.narrow(0, 1, old.types.len())?.mean_keepdim(0)?;
    let row = |kind| 1 + old.types.iter().position(|old| old == kind).unwrap_or(old.types.len());
    let rows = std::iter::once(0).chain(new.types.iter().map(row));
    let sentinels = pick_rows(&Tensor::cat(&[sentinels, &mean], 0)?, rows)?;
    weights.0.insert(Pointer::SENTINELS.into(), sentinels);
    let dropped: Vec<_> = old.types.iter().filter(|kind| !new.types.contains(kind)).collect();
    if !dropped.is_empty() {
        report(Progress::Note(format!("the new model will no longer find {dropped:?}")));
    }
    Ok(weights)
}

fn read_vectors(
    recipe: &WordsRecipe,
    train: &[Document],
    report: &mut dyn FnMut(Progress),
) -> Result<(EncoderConfig, Weights, Reader)> {
    let words = train.iter().flat_map(|document| split_words(&document.text));
    let words: BTreeSet<&str> = words.map(|word| word.text).collect();
    let vectors = WordVectors::read(&recipe.vectors, recipe.commonest, &words)?;
    let known = words.iter().filter(|word| !vectors.vocabulary.rows(word).is_empty()).count();
    report(Progress::Note(format!("{known} of {} different words have a vector", words.len())));
    let contextual =
        recipe.contextual_vectors.as_deref().map(ContextualVectors::open).transpose()?;
    let table = vectors.table()?;
    let config = EncoderConfig::Words(WordsConfig {
        vectors: table.dims2()?.into(),
        contextual: contextual.as_ref().map_or(0, ContextualVectors::width),
        positions: recipe.positions,
        characters: recipe.characters,
        kernels: recipe.kernels.clone(),
        layer: recipe.layer,
        layers: recipe.layers,
        width: recipe.width,
    });
    let tables = [(WordsConfig::TABLE, table), ("encoder.positions", sinusoids(recipe.positions)?)];
    let weights = Weights(tables.map(|(name, table)| (name.to_owned(), table)).into());
    let reader = Reader::new(Inventory::Words(vectors.vocabulary.into()), contextual, &config)?;
    Ok((config, weights, reader))
}

/// Position embeddings start as waves: from random ones, a small corpus cannot teach which places
/// are neighbours.
fn sinusoids(width: usize) -> Result<Tensor> {
    let cell = |at: usize| {
        let (place, column) = (at / width, at % width);
        let angle = place as f32 * 1.5 * 200_f32.powf(-((column & !1) as f32) / width as f32);
        if column % 2 == 0 { angle.sin() } else { angle.cos() }
    };
    let cells = (0..MAX_SENTENCE_WORDS * width).map(cell).collect();
    Ok(Tensor::from_vec(cells, (MAX_SENTENCE_WORDS, width), &Device::Cpu)?)
}

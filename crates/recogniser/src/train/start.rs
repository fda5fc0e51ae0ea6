//! The model as it stands before training: an encoder, and perhaps a decoder that has learned before.

use std::collections::BTreeSet;

use candle_core::{DType, Device, Tensor};
use focalis_doc::{MAX_SENTENCE_WORDS, split_words};
use focalis_nn::training::Progress;
use focalis_nn::{
    Calibration, ContextualVectors, DEFAULT_ENCODER, Error, ModelFiles, Pretrained, Result,
    Weights, WordVectors, pick_rows,
};

use crate::Recipe;
use crate::architecture::{
    Architecture, DEFAULT_GUIDELINE, EncoderConfig, Guideline, PointerDesign,
};
use crate::encoder::{Encoder, Inventory, Reader, WordsConfig};
use crate::pointer::Pointer;
use crate::recipe::{Decoder, WordsRecipe};

const DEFAULT_WIDTH: usize = 256;
/// The bias to which a guideline's vector is added.
const WORD_BIAS: &str = "word.bias";

/// The model that the recipe's `start_from` names.
#[derive(Clone, Copy)]
pub struct StartingPoint<'a> {
    /// Its files.
    pub files: &'a ModelFiles,
    /// Its guideline from which new ones start.
    pub guideline: &'a str,
}

pub(crate) struct Start {
    pub architecture: Architecture,
    pub weights: Weights,
    pub reader: Reader,
}

impl Start {
    pub fn new(
        recipe: &Recipe,
        earlier: Option<StartingPoint>,
        (types, guidelines): (Vec<String>, Vec<Guideline>),
        train: &[&str],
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
            guidelines,
        };
        if let Some(StartingPoint { files, guideline }) = earlier {
            return files.open(|old: Architecture, mut weights| {
                let new = Architecture { width: old.width, ..design(old.encoder.clone()) };
                let inventory = Inventory::from_json(files.tokeniser.as_deref(), &old.encoder)?;
                let reader = Reader::new(inventory, None, &old.encoder)?;
                let followed = old.guideline(guideline)?;
                carry_guidelines(&mut weights, &old, followed, &new)?;
                Ok(Self {
                    weights: carry_over(weights, &old, followed, &new, report)?,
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

/// A guideline keeps its vector if the old model had its name. The default one and new ones get
/// that of the guideline which was `followed`.
fn carry_guidelines(
    weights: &mut Weights,
    old: &Architecture,
    followed: usize,
    new: &Architecture,
) -> Result<()> {
    let table = match weights.0.remove(Encoder::GUIDELINES) {
        Some(table) => table,
        None => Tensor::zeros((1, old.width), DType::F32, &Device::Cpu)?,
    };
    if new.guidelines.is_empty() {
        let bias = (weights.get(WORD_BIAS)? + table.get(followed)?)?;
        weights.0.insert(WORD_BIAS.into(), bias);
    } else {
        let row = |new: &Guideline| {
            let same = old.guidelines.iter().position(|old| old.name == new.name);
            same.filter(|_| new.name != DEFAULT_GUIDELINE).unwrap_or(followed)
        };
        weights
            .0
            .insert(Encoder::GUIDELINES.into(), pick_rows(&table, new.guidelines.iter().map(row))?);
    }
    Ok(())
}

/// The old model's weights, as far as the new one has a place for them.
fn carry_over(
    mut weights: Weights,
    old: &Architecture,
    followed: usize,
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
                || ["shapes", "openings", Encoder::GUIDELINES].contains(&name)
        };
        weights.0.retain(|name, _| is_kept(name));
        return Ok(weights);
    }
    // A new type starts as the mean of the old ones, so the decoder still knows where mentions end.
    let sentinels = weights.get(Pointer::SENTINELS)?;
    let foreign = old.marking(followed).foreign;
    let own = || (0..old.types.len()).filter(|kind| !foreign.contains(kind));
    let mean = pick_rows(sentinels, own().map(|kind| 1 + kind))?.mean_keepdim(0)?;
    let row = |kind| 1 + old.types.iter().position(|old| old == kind).unwrap_or(old.types.len());
    let rows = std::iter::once(0).chain(new.types.iter().map(row));
    let sentinels = pick_rows(&Tensor::cat(&[sentinels, &mean], 0)?, rows)?;
    weights.0.insert(Pointer::SENTINELS.into(), sentinels);
    let dropped: Vec<_> =
        own().map(|kind| &old.types[kind]).filter(|kind| !new.types.contains(kind)).collect();
    if !dropped.is_empty() {
        report(Progress::Note(format!("the new model will no longer find {dropped:?}")));
    }
    Ok(weights)
}

fn read_vectors(
    recipe: &WordsRecipe,
    train: &[&str],
    report: &mut dyn FnMut(Progress),
) -> Result<(EncoderConfig, Weights, Reader)> {
    let words = train.iter().flat_map(|text| split_words(text));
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

//! Choosing and loading the stages of a pipeline.

use std::path::{Path, PathBuf};

use focalis_focus::DiscourseTagger;
use focalis_lexicon::{Finding, Lexicon, Linker, Reviewer};
use focalis_nn::{ContextualVectors, Device, Engine, ModelFiles, Precision};
use focalis_recogniser::Recogniser;

use crate::ranking::{Known, Ranking};
use crate::{Error, Pipeline, Result, Sentences, built_in};

/// The type that the built-in lexicon finds by name beside a user's recogniser. Its disease and chemical
/// names match far less precisely than a model does.
const ORGANISM: &str = "Organism";

#[derive(Clone, Debug, Default)]
pub(crate) enum Source {
    #[default]
    BuiltIn,
    Off,
    Stored(PathBuf),
}

impl Source {
    pub fn named(name: impl AsRef<Path>) -> Self {
        match name.as_ref().to_str() {
            Some("default") => Self::BuiltIn,
            Some("none") => Self::Off,
            _ => Self::Stored(name.as_ref().to_owned()),
        }
    }

    /// A recogniser, and the guideline that its name implies.
    pub fn recogniser(name: impl AsRef<Path>) -> (Self, Option<&'static str>) {
        match name.as_ref().to_str() {
            Some(built_in::ADVERSE_REACTIONS) => (Self::BuiltIn, Some(built_in::ADVERSE_REACTIONS)),
            _ => (Self::named(name), None),
        }
    }

    pub fn files(&self, built_in: fn() -> ModelFiles) -> focalis_nn::Result<Option<ModelFiles>> {
        Ok(match self {
            Self::BuiltIn => Some(built_in()),
            Self::Stored(folder) => Some(ModelFiles::read(folder)?),
            Self::Off => None,
        })
    }
}

/// The settings of a [`Pipeline`].
///
/// Each stage is named by a path, by `default` for the built-in one, or by `none` to leave it out.
#[derive(Clone, Debug, Default)]
pub struct PipelineBuilder {
    model: Source,
    implied_guideline: Option<&'static str>,
    guideline: Option<String>,
    lexicons: Vec<Source>,
    focus_model: Source,
    device: Device,
    precision: Option<Precision>,
    sentences: Option<Sentences>,
    vectors: Option<PathBuf>,
    explain: bool,
    reasons: bool,
    discourse: bool,
    focus_threshold: Option<f64>,
    all_matches: bool,
    flat: bool,
    block_lists: Vec<PathBuf>,
    link_types: Vec<(String, String)>,
}

impl PipelineBuilder {
    /// The recogniser: a model folder, or `adverse-reactions` for drug labels.
    pub fn model(mut self, name: impl AsRef<Path>) -> Self {
        (self.model, self.implied_guideline) = Source::recogniser(name);
        self
    }

    /// Which of its guidelines a recogniser follows that was trained on several.
    pub fn guideline(mut self, name: impl Into<String>) -> Self {
        self.guideline = Some(name.into());
        self
    }

    /// A compiled lexicon or a source of one, in place of the built-in one. Call it again to combine
    /// several; the last one's ids win. `corpora` has the ids of the NCBI corpora.
    pub fn lexicon(mut self, name: impl AsRef<Path>) -> Self {
        self.lexicons.push(Source::named(name));
        self
    }

    /// Whether the lexicons find every name in the text, and not only the leftmost longest.
    pub fn all_matches(mut self, all_matches: bool) -> Self {
        self.all_matches = all_matches;
        self
    }

    /// Whether annotating gives whole spans that do not overlap: one for a whole coordination, and
    /// the outer of two nested mentions.
    pub fn flat(mut self, flat: bool) -> Self {
        self.flat = flat;
        self
    }

    /// A list of names and ids that are neither found nor linked. Call it again to add another.
    pub fn block_list(mut self, path: impl AsRef<Path>) -> Self {
        self.block_lists.push(path.as_ref().to_owned());
        self
    }

    /// Links mentions of one type to concepts of another, or to `any` or `none`, in place of the
    /// usual types. Call it again to allow several.
    pub fn link_type(mut self, mention: impl Into<String>, concept: impl Into<String>) -> Self {
        self.link_types.push((mention.into(), concept.into()));
        self
    }

    /// The lowest score of an entity in focus; by default the ranker's own.
    pub fn focus_threshold(mut self, threshold: f64) -> Self {
        self.focus_threshold = Some(threshold);
        self
    }

    /// The focus ranker: a model folder, `pathogens` or `structure`. The default one reads the
    /// built-in recogniser; in a pipeline without that, `structure` stands in for it.
    pub fn focus_model(mut self, name: impl AsRef<Path>) -> Self {
        self.focus_model = Source::named(name);
        self
    }

    /// Where the recogniser runs; by default on the CPU.
    pub fn device(mut self, device: Device) -> Self {
        self.device = device;
        self
    }

    /// The recogniser's arithmetic; by default int8 on the CPU and f32 on a GPU.
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = Some(precision);
        self
    }

    /// What counts as a sentence; by default what did in the recogniser's training.
    pub fn sentences(mut self, sentences: Sentences) -> Self {
        self.sentences = Some(sentences);
        self
    }

    /// The documents' contextual vectors, for a recogniser that was trained with some.
    pub fn vectors(mut self, path: impl AsRef<Path>) -> Self {
        self.vectors = Some(path.as_ref().to_owned());
        self
    }

    /// Whether ranked entities get their `focus_reason`.
    pub fn reasons(mut self, reasons: bool) -> Self {
        self.reasons = reasons;
        self
    }

    /// Whether documents get their `discourse`.
    pub fn discourse(mut self, discourse: bool) -> Self {
        self.discourse = discourse;
        self
    }

    /// Whether documents get the recogniser's `frames`, and entities their `focus_reason`.
    pub fn explain(mut self, explain: bool) -> Self {
        self.explain = explain;
        self
    }

    /// Loads the stages.
    pub fn build(&self) -> Result<Pipeline> {
        let engine = Engine::new(self.device, self.precision)?;
        let known = self.recogniser(&engine)?;
        let ranking = self.ranking(known.as_ref(), &engine)?;
        let recogniser = known.map(|(recogniser, _)| recogniser);
        let shows_frames = self.explain && recogniser.as_ref().is_some_and(|own| own.has_frames());
        if self.explain && !shows_frames && ranking.is_none() {
            return Err(Error::Settings(
                "explain needs a ranker, or a recogniser that has frames".into(),
            ));
        }
        let discourse =
            self.discourse.then(|| DiscourseTagger::load(&built_in::discourse_tagger()));
        let linker = self.linker(recogniser.as_deref())?;
        Ok(Pipeline {
            recogniser,
            shows_frames,
            reviewer: self.reviewer()?,
            linker,
            is_flat: self.flat,
            ranking,
            discourse: discourse.transpose()?,
        })
    }

    fn chosen_guideline(&self) -> Option<&str> {
        self.guideline.as_deref().or(self.implied_guideline)
    }

    fn recogniser(&self, engine: &Engine) -> Result<Option<Known>> {
        let Some(files) = self.model.files(built_in::recogniser)? else {
            return match self.sentences.is_some()
                || self.vectors.is_some()
                || self.guideline.is_some()
            {
                true => Err(Error::Settings(
                    "sentences, vectors and a guideline need a recogniser".into(),
                )),
                false => Ok(None),
            };
        };
        let vectors = self.vectors.as_deref().map(ContextualVectors::open).transpose()?;
        let mut recogniser = Recogniser::load(&files, vectors, engine.clone())?;
        if let Some(guideline) = self.chosen_guideline() {
            let refusal = |cause| Error::Settings(format!("{}: {cause}", files.origin.display()));
            recogniser.follow(guideline).map_err(refusal)?;
        }
        if let Some(sentences) = self.sentences {
            recogniser.set_sentences(sentences);
        }
        Ok(Some((recogniser.into(), files.checksum())))
    }

    fn reviewer(&self) -> Result<Option<Reviewer>> {
        let Source::BuiltIn = self.model else { return Ok(None) };
        let mut reviewer = built_in::reviewer(self.chosen_guideline())?;
        self.block_lists.iter().try_for_each(|list| reviewer.block(list))?;
        Ok(Some(reviewer))
    }

    fn ranking(&self, recogniser: Option<&Known>, engine: &Engine) -> Result<Option<Ranking>> {
        let mut ranking = Ranking::load(&self.focus_model, recogniser, engine)?;
        ranking.iter_mut().for_each(|ranking| ranking.gives_reasons = self.reasons || self.explain);
        match (self.focus_threshold, &mut ranking) {
            (None, _) => {}
            (Some(threshold @ 0.0..=1.0), Some(ranking)) => ranking.ranker.set_threshold(threshold),
            (_, None) => return Err(Error::Settings("a focus threshold needs a ranker".into())),
            _ => return Err(Error::Settings("a focus threshold lies from 0 to 1".into())),
        }
        Ok(ranking)
    }

    fn linker(&self, recogniser: Option<&Recogniser>) -> Result<Linker> {
        let built_in_finds = match recogniser.map(Recogniser::types) {
            None => Finding::All,
            Some(types)
                if matches!(self.model, Source::BuiltIn)
                    || types.iter().any(|kind| kind == ORGANISM) =>
            {
                Finding::Only(Vec::new())
            }
            Some(_) => Finding::Only(vec![ORGANISM.into()]),
        };
        let mut linker = Linker::default();
        let sources =
            if self.lexicons.is_empty() { &[Source::BuiltIn][..] } else { &self.lexicons };
        for source in sources {
            match source {
                Source::BuiltIn => linker.push(built_in::lexicon()?, &built_in_finds),
                Source::Stored(name) if name.as_os_str() == "corpora" => {
                    linker.push(built_in::corpora_lexicon()?, &Finding::Only(Vec::new()))
                }
                Source::Stored(path) => linker.push(Lexicon::open(path)?, &Finding::All),
                Source::Off => {}
            }
        }
        linker.set_all_matches(self.all_matches);
        self.block_lists.iter().try_for_each(|list| linker.block(list))?;
        linker.map_types(self.link_types.clone()).map_err(Error::Settings)?;
        Ok(linker)
    }
}

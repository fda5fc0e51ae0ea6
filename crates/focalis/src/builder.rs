//! Choosing and loading the stages of a pipeline.

use std::path::{Path, PathBuf};

use focalis_focus::Ranker;
use focalis_lexicon::{Finding, Lexicon, Linker};
use focalis_nn::{Device, Engine, ModelFiles, Precision};
use focalis_recogniser::Recogniser;

use crate::{Pipeline, Result, built_in};

/// The type that the built-in lexicon finds by name beside a recogniser. Its disease and chemical
/// names match far less precisely than a model does.
const ORGANISM: &str = "Organism";

#[derive(Clone, Debug, Default)]
enum Source {
    #[default]
    BuiltIn,
    Off,
    Stored(PathBuf),
}

impl Source {
    fn named(name: impl AsRef<Path>) -> Self {
        match name.as_ref().to_str() {
            Some("default") => Self::BuiltIn,
            Some("none") => Self::Off,
            _ => Self::Stored(name.as_ref().to_owned()),
        }
    }

    fn load<T>(
        &self,
        built_in: fn() -> ModelFiles,
        load: impl FnOnce(&ModelFiles) -> focalis_nn::Result<T>,
    ) -> Result<Option<T>> {
        let files = match self {
            Self::BuiltIn => built_in(),
            Self::Stored(folder) => ModelFiles::read(folder)?,
            Self::Off => return Ok(None),
        };
        Ok(Some(load(&files)?))
    }
}

/// The settings of a [`Pipeline`].
///
/// Each stage is named by a path, by `default` for the built-in one, or by `none` to leave it out.
#[derive(Clone, Debug, Default)]
pub struct PipelineBuilder {
    model: Source,
    lexicons: Vec<Source>,
    focus_model: Source,
    device: Device,
    precision: Option<Precision>,
}

impl PipelineBuilder {
    /// The recogniser: a model folder.
    pub fn model(mut self, name: impl AsRef<Path>) -> Self {
        self.model = Source::named(name);
        self
    }

    /// A compiled lexicon or a term list, in place of the built-in one. Call it again to combine
    /// several; the last one's ids win.
    pub fn lexicon(mut self, name: impl AsRef<Path>) -> Self {
        self.lexicons.push(Source::named(name));
        self
    }

    /// The focus ranker: a model folder.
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

    /// Loads the stages.
    pub fn build(&self) -> Result<Pipeline> {
        let engine = Engine::new(self.device, self.precision)?;
        let recogniser =
            self.model.load(built_in::recogniser, |files| Recogniser::load(files, engine))?;
        let linker = self.linker(recogniser.as_ref())?;
        let ranker = self.focus_model.load(built_in::ranker, Ranker::load)?;
        Ok(Pipeline { recogniser, linker, ranker })
    }

    fn linker(&self, recogniser: Option<&Recogniser>) -> Result<Linker> {
        let built_in_finds = match recogniser.map(Recogniser::types) {
            None => Finding::All,
            Some(types) if types.iter().any(|kind| kind == ORGANISM) => Finding::Only(Vec::new()),
            Some(_) => Finding::Only(vec![ORGANISM.into()]),
        };
        let mut linker = Linker::default();
        let sources =
            if self.lexicons.is_empty() { &[Source::BuiltIn][..] } else { &self.lexicons };
        for source in sources {
            match source {
                Source::BuiltIn => linker.push(built_in::lexicon()?, built_in_finds.clone()),
                Source::Stored(path) => linker.push(Lexicon::open(path)?, Finding::All),
                Source::Off => {}
            }
        }
        Ok(linker)
    }
}

//! The options that choose what comes out. They apply after ranking, and so change no score.

use std::path::{Path, PathBuf};

use clap::Args;
use focalis::lexicon::Selection;
use focalis::{Document, Entity, Pipeline};

use crate::stages::Ranking;
use crate::{Failure, Result, messages};

#[derive(Args)]
pub struct Types {
    /// Keep only the mentions and entities of these types [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub types: Vec<String>,
}

#[derive(Args)]
pub struct Choice {
    #[command(flatten)]
    pub types: Types,
    /// Keep only this concept and its descendants, and the documents that have them: an id, a name,
    /// or a file that lists some. It may be repeated
    #[arg(long, value_name = "ID|FILE")]
    concept: Vec<PathBuf>,
    /// Keep only the entities in focus
    #[arg(long)]
    focus_only: bool,
}

#[derive(Default)]
pub struct Filter<'a> {
    types: &'a [String],
    concepts: Option<Selection<'a>>,
    focus_only: bool,
}

impl Types {
    pub fn filter(&self) -> Filter<'_> {
        Filter { types: &self.types, ..Filter::default() }
    }
}

impl Choice {
    pub fn filter<'a>(&'a self, pipeline: &'a Pipeline, ranking: &Ranking) -> Result<Filter<'a>> {
        if self.focus_only && ranking.focus_model == Path::new("none") {
            return Err(Failure::WrongCall("--focus-only needs a --focus-model".into()));
        }
        self.filter_with(self.needs_lexicons().then_some(pipeline))
    }

    pub fn needs_lexicons(&self) -> bool {
        !self.concept.is_empty()
    }

    /// `lexicons` is present if they are needed.
    pub fn filter_with<'a>(&'a self, lexicons: Option<&'a Pipeline>) -> Result<Filter<'a>> {
        let mut concepts = lexicons.map(Pipeline::selection);
        if let Some(selection) = &mut concepts {
            for choice in &self.concept {
                selection
                    .add(choice)
                    .map_err(Failure::library)?
                    .inspect(|text| messages::warn(text));
            }
        }
        Ok(Filter { concepts, focus_only: self.focus_only, ..self.types.filter() })
    }
}

impl Filter<'_> {
    /// Drops what is not wanted, and says whether the document itself is.
    pub fn apply(&self, document: &mut Document) -> bool {
        if !self.types.is_empty() {
            document.retain_types(self.types);
        }
        if self.focus_only {
            document.retain_entities(|entity| entity.focus == Some(true));
        }
        let Some(concepts) = &self.concepts else { return true };
        let is_wanted =
            |entity: &Entity| entity.concept.as_ref().is_some_and(|id| concepts.covers(id));
        document.retain_entities(is_wanted);
        !document.entities.is_empty()
    }
}

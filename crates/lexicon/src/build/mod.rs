//! From terminologies to a compiled lexicon.

mod compile;
mod select;
pub(crate) mod terms;

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::sources::{Scope, Sources};
use terms::Terms;

/// What goes into a lexicon. With none of the first four set, every concept does; otherwise those
/// that any of them keeps.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The starts of MeSH tree numbers, such as `C` or `F03`.
    pub branches: Vec<String>,
    /// The ids or names of concepts to keep with their descendants.
    pub ancestors: Vec<String>,
    /// A list of the ids or names to keep.
    pub only: Option<PathBuf>,
    /// A list of the ids or names to keep, and to count their descendants for.
    pub roll_up: Option<PathBuf>,
    /// The types to keep; if empty, all.
    pub types: Vec<String>,
    /// One type for all concepts, in place of the sources' own.
    pub kind: Option<String>,
    /// Lists of names and ids to leave out.
    pub block_lists: Vec<PathBuf>,
    /// Names of fewer characters are left out.
    pub min_length: usize,
    /// The scopes of the OBO synonyms to take beside the exact ones.
    pub scopes: Vec<Scope>,
}

/// What a compiled lexicon holds, and what its user should know.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The concepts that have a name in it.
    pub concepts: usize,
    /// Their different names.
    pub names: usize,
    /// What was left out or guessed.
    pub warnings: Vec<String>,
}

/// Collects terminologies, and compiles them into one lexicon.
#[derive(Default)]
pub struct LexiconBuilder {
    options: BuildOptions,
    terms: Terms,
    sources: Sources,
}

impl LexiconBuilder {
    /// A builder that keeps what `options` say.
    pub fn new(options: BuildOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// Adds a file, a folder or an archive. Where sources share a name, the last one's concept
    /// comes first.
    pub fn add_source(&mut self, path: &Path) -> Result<()> {
        self.terms.source = self.terms.source.saturating_add(1);
        self.sources.read(path, &self.options.scopes, &mut self.terms)
    }

    /// Writes the compiled lexicon, whole or not at all.
    pub fn write(self, path: &Path) -> Result<Summary> {
        let (bytes, summary) = self.compile(path)?;
        focalis_doc::write_atomically(path, &bytes).map_err(|cause| Error::new(path, cause))?;
        Ok(summary)
    }

    /// Errors that belong to no one source name `target`.
    pub(crate) fn compile(self, target: &Path) -> Result<(Vec<u8>, Summary)> {
        let Self { options, mut terms, sources } = self;
        let mut warnings = sources.finish(&mut terms)?;
        let titles = compile::titles(&terms);
        select::apply(&mut terms, &options, target, &mut warnings)?;
        let (bytes, summary) =
            compile::compile(terms, &titles).map_err(|cause| Error::new(target, cause))?;
        Ok((bytes, Summary { warnings, ..summary }))
    }
}

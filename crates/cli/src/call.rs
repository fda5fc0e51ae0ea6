//! The verb and its options as they were given, for a corpus run's receipts.
//!
//! They come from the parser, so that an option which is added later cannot be forgotten.

use std::path::{Path, PathBuf};

use clap::{ArgAction, ArgMatches, Command};
use focalis::lexicon::companions_of;
use serde_json::{Map, Value, json};

use crate::Result;
use crate::corpus::digest;

/// The options that change no byte of an output.
const INERT: [&str; 2] = ["output", "threads"];

pub struct Call<'a> {
    verb: Vec<&'a str>,
    grammar: &'a Command,
    matches: &'a ArgMatches,
}

impl<'a> Call<'a> {
    pub fn new(grammar: &'a Command, matches: &'a ArgMatches) -> Self {
        let mut call = Self { verb: Vec::new(), grammar, matches };
        while let Some((name, matches)) = call.matches.subcommand()
            && let Some(grammar) = call.grammar.find_subcommand(name)
        {
            call.verb.push(name);
            (call.grammar, call.matches) = (grammar, matches);
        }
        call
    }

    /// All that an output depends on besides its input.
    pub fn describe(&self) -> Result<Value> {
        let mut options = Map::new();
        for option in self.grammar.get_arguments() {
            let id = option.get_id().as_str();
            let Some(name) = option.get_long().filter(|name| !INERT.contains(name)) else {
                continue;
            };
            let Ok(Some(words)) = self.matches.try_get_raw(id) else { continue };
            let value = match (option.get_action(), self.matches.try_get_many::<PathBuf>(id)) {
                (ArgAction::SetTrue, _) if !self.matches.get_flag(id) => continue,
                (ArgAction::SetTrue, _) => true.into(),
                (_, Ok(Some(paths))) => {
                    paths.map(|path| describe_path(name, path)).collect::<Result<_>>()?
                }
                _ => words.map(|word| word.to_string_lossy()).collect(),
            };
            options.insert(name.into(), value);
        }
        let built_in = focalis::built_in_files().into_iter();
        let built_in: Value =
            built_in.map(|(kind, files)| (kind, digest::of_all(&files))).collect();
        Ok(json!({"focalis": env!("CARGO_PKG_VERSION"), "verb": self.verb.join(" "),
            "options": options, "built_in": built_in}))
    }
}

/// A file or folder counts by its content, wherever it lies. Anything else is a name.
fn describe_path(option: &str, path: &Path) -> Result<Value> {
    // A concept may be named like a folder, even like the run's own.
    let is_name = !path.exists() || (option == "concept" && path.is_dir());
    if is_name {
        return Ok(path.to_string_lossy().into());
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut description = json!({"name": name, "sha256": digest::of_path(path)?});
    let companions = if option == "lexicon" { companions_of(path) } else { Vec::new() };
    if !companions.is_empty() {
        description["companions"] =
            companions.iter().map(|path| digest::of_path(path)).collect::<Result<_>>()?;
    }
    Ok(description)
}

//! The settings of a training run. Each method has its own, beside its code.

use std::path::{Path, PathBuf};

use focalis_nn::training::Progress;
use focalis_nn::{Error, Result, check_range, read_recipe};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

type Table = Map<String, Value>;

/// How to train a ranker. Every key is optional, and one that the method lacks is refused.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    origin: Option<PathBuf>,
    written: Table,
    overrides: Table,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Method {
    All,
    Tf,
    TfIdf,
    Svm,
    Adaboost,
    Fasttext,
    Bert,
    Longformer,
    Structure,
    #[default]
    Joint,
}

/// The keys of every method, with a method's own `settings`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Resolved<S> {
    pub method: Method,
    /// The lowest probability of an entity in focus.
    pub threshold: Option<f64>,
    #[serde(flatten)]
    pub settings: S,
}

impl Recipe {
    /// Reads a TOML file.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            origin: Some(path.to_owned()),
            written: read_recipe(path)?,
            overrides: Table::new(),
        })
    }

    /// Overrides a key. A method that lacks it says so, and trains all the same.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.overrides.insert(key.into(), value.into());
    }

    fn fault(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        match self.origin.as_ref().filter(|_| !self.overrides.contains_key(key)) {
            Some(path) => Error::file(path, format!("{key}: {cause}")),
            None => Error::Training(format!("{key}: {cause}")),
        }
    }

    pub(crate) fn method(&self) -> Result<Method> {
        let named = self.overrides.get("method").or(self.written.get("method"));
        named
            .map_or(Ok(Method::default()), Method::deserialize)
            .map_err(|cause| self.fault("method", cause))
    }

    /// Lays the keys over a method's `defaults`.
    pub(crate) fn resolve<S: Serialize + DeserializeOwned>(
        &self,
        defaults: S,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Resolved<S>> {
        let mut resolved = Resolved { method: self.method()?, threshold: None, settings: defaults };
        let mut table =
            serde_json::to_value(&resolved).map_err(|cause| self.fault("method", cause))?;
        let method = table["method"].clone();
        // `joint` reads a recogniser or an encoder, so naming one overrides the other too.
        let sources =
            if resolved.method == Method::Joint { &["recogniser", "encoder"][..] } else { &[] };
        let has_source = sources.iter().any(|&key| self.overrides.contains_key(key));
        let is_overridden =
            |key: &str| self.overrides.contains_key(key) || has_source && sources.contains(&key);
        let written = self.written.iter().filter(|(key, _)| !is_overridden(key));
        for (key, value) in written.chain(&self.overrides) {
            match table.get_mut(key) {
                Some(slot) => slot.clone_from(value),
                None if self.overrides.contains_key(key) => {
                    report(Progress::Note(format!("the method {method} has no use for {key}")));
                }
                None => {
                    let known: Vec<_> = table.as_object().into_iter().flat_map(Map::keys).collect();
                    return Err(self.fault(
                        key,
                        format!("the method {method} has no such key, only {known:?}"),
                    ));
                }
            }
            resolved = Resolved::deserialize(&table).map_err(|cause| self.fault(key, cause))?;
        }
        check_range("threshold", resolved.threshold.unwrap_or(0.5), 0.0..=1.0)?;
        check_range("seed", table["seed"].as_u64().unwrap_or(1), 0..=u64::from(u32::MAX))?;
        check_range("epochs", table["epochs"].as_u64().unwrap_or(1), 1..=10_000)?;
        check_range("batch_size", table["batch_size"].as_u64().unwrap_or(1), 1..=1 << 20)?;
        check_range("width", table["width"].as_u64().unwrap_or(1), 1..=2048)?;
        for key in ["variants", "asides"] {
            check_range(key, table[key].as_u64().unwrap_or(0), 0..=100)?;
        }
        for key in ["rate", "encoder_rate", "dropout"] {
            check_range(key, table[key].as_f64().unwrap_or(0.0), 0.0..1.0)?;
        }
        Ok(resolved)
    }
}

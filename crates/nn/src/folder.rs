//! The model folder: `model.toml`, `weights.safetensors` and perhaps `tokenizer.json`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use focalis_doc::TEXT_RULES_VERSION;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{read_file, write_file};
use crate::{Error, Result, Weights};

const FORMAT_VERSION: u32 = 1;
pub(crate) const MANIFEST: &str = "model.toml";
const WEIGHTS: &str = "weights.safetensors";
const TOKENISER: &str = "tokenizer.json";

/// What a kind of model needs from `model.toml` to be rebuilt: its `[model]` table.
pub trait Manifest: Serialize + DeserializeOwned {
    /// The name of the kind, such as `recogniser`.
    const KIND: &'static str;
}

/// How a model came to be. It is for people to read; loading ignores it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Provenance {
    /// The names of the training files.
    pub train_files: Vec<String>,
    /// The names of the dev files.
    pub dev_files: Vec<String>,
    /// The epoch that was kept.
    pub epoch: usize,
    /// Its dev scores.
    pub dev_scores: BTreeMap<String, f64>,
}

/// The fields that every format version keeps, so that any version can be recognised.
#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    kind: String,
    text_rules: u32,
}

#[derive(Deserialize)]
struct Stored<M> {
    /// The CRC-32 of each other file.
    checksums: BTreeMap<String, u32>,
    model: M,
}

#[derive(Serialize)]
struct Written<'a, M, R> {
    #[serde(flatten)]
    header: Header,
    checksums: BTreeMap<&'static str, u32>,
    model: &'a M,
    recipe: &'a R,
    training: &'a Provenance,
}

/// The files of a model, from a folder or from inside the binary.
pub struct ModelFiles {
    /// What errors call the model.
    pub origin: PathBuf,
    /// The content of `model.toml`.
    pub manifest: Cow<'static, [u8]>,
    /// The content of `weights.safetensors`.
    pub weights: Cow<'static, [u8]>,
    /// The content of `tokenizer.json`, for a model with an encoder.
    pub tokeniser: Option<Cow<'static, [u8]>>,
}

impl ModelFiles {
    /// Reads a model folder.
    pub fn read(folder: &Path) -> Result<Self> {
        if !folder.join(MANIFEST).is_file() {
            let cause = if folder.exists() {
                "not a model folder: it has no model.toml"
            } else {
                "no such model folder"
            };
            return Err(Error::file(folder, cause));
        }
        let read = |name| read_file(&folder.join(name)).map(Cow::Owned);
        Ok(Self {
            origin: folder.to_owned(),
            manifest: read(MANIFEST)?,
            weights: read(WEIGHTS)?,
            tokeniser: folder.join(TOKENISER).exists().then(|| read(TOKENISER)).transpose()?,
        })
    }

    /// Checks version, kind and checksums, then has `build` make the model. Errors name the model.
    pub fn open<M: Manifest, T>(&self, build: impl FnOnce(M, Weights) -> Result<T>) -> Result<T> {
        let fault = |file: &str, cause: String| Error::file(self.origin.join(file), cause);
        let header: Header =
            toml::from_slice(&self.manifest).map_err(|e| fault(MANIFEST, e.to_string()))?;
        for (what, found, known) in [
            ("format", header.format, FORMAT_VERSION),
            ("text rules", header.text_rules, TEXT_RULES_VERSION),
        ] {
            if found != known {
                let cause = format!(
                    "it has {what} version {found}, and this Focalis reads {known}; upgrade Focalis"
                );
                return Err(fault(MANIFEST, cause));
            }
        }
        if header.kind != M::KIND {
            return Err(fault(
                MANIFEST,
                format!("it describes a {}, not a {}", header.kind, M::KIND),
            ));
        }
        let stored: Stored<M> =
            toml::from_slice(&self.manifest).map_err(|e| fault(MANIFEST, e.to_string()))?;
        for (name, content) in
            [(WEIGHTS, Some(&self.weights)), (TOKENISER, self.tokeniser.as_ref())]
        {
            if let Some(&expected) = stored.checksums.get(name) {
                let content = content.ok_or_else(|| fault(name, "the file is missing".into()))?;
                if crc32fast::hash(content) != expected {
                    return Err(fault(
                        name,
                        "the file is damaged: its checksum is not the one in model.toml".into(),
                    ));
                }
            }
        }
        let weights =
            Weights::from_bytes(&self.weights).map_err(|e| fault(WEIGHTS, e.to_string()))?;
        build(stored.model, weights).map_err(|cause| Error::file(&self.origin, cause))
    }

    /// What tells this model's weights from another's.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.weights)
    }

    /// Writes the files as they are into another folder.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
        let files = [
            (TOKENISER, self.tokeniser.as_ref()),
            (WEIGHTS, Some(&self.weights)),
            (MANIFEST, Some(&self.manifest)),
        ];
        let mut present = files.into_iter().filter_map(|(name, content)| Some((name, content?)));
        present.try_for_each(|(name, content)| write_file(&folder.join(name), content))
    }

    /// Writes a model folder. The manifest goes last, so a torn write is found as damage.
    pub fn write<M: Manifest>(
        folder: &Path,
        model: &M,
        recipe: &impl Serialize,
        training: &Provenance,
        weights: &[u8],
        tokeniser: Option<&[u8]>,
    ) -> Result<()> {
        let mut checksums = BTreeMap::new();
        for (name, content) in [(TOKENISER, tokeniser), (WEIGHTS, Some(weights))] {
            if let Some(content) = content {
                write_file(&folder.join(name), content)?;
                checksums.insert(name, crc32fast::hash(content));
            }
        }
        let header =
            Header { format: FORMAT_VERSION, kind: M::KIND.into(), text_rules: TEXT_RULES_VERSION };
        let path = folder.join(MANIFEST);
        let manifest = toml::to_string(&Written { header, checksums, model, recipe, training });
        write_file(&path, manifest.map_err(|cause| Error::file(&path, cause))?.as_bytes())
    }
}

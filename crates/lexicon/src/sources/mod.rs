//! Reading terminologies, one module a format. Each is recognised by its content.

mod mesh;
mod obo;
mod taxdump;
mod term_list;
mod umls;

use std::path::{Path, PathBuf};

use focalis_formats::{RawFile, ReadError};

use crate::build::terms::Terms;
use crate::compiled::file::MAGIC;
use crate::error::{Error, Result};
pub use obo::Scope;

const KNOWN: &str = "a source is MeSH XML, NCBI's taxdump, OBO, UMLS's MRCONSO.RRF or a term list";

/// The warnings, or the fault.
type Read = std::result::Result<Vec<ReadError>, ReadError>;
/// The cause of a fault, to which the file's reader adds the place.
type Outcome = std::result::Result<(), String>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Mesh,
    Obo,
    Taxdump(taxdump::Table),
    Umls(umls::Table),
    TermList,
}

impl Format {
    fn of(file: &RawFile) -> std::result::Result<Self, String> {
        let (head, name) = (file.head.trim_start(), file_name(&file.name));
        let first = head.split(['\n', '\r']).next().unwrap_or_default();
        if head.trim_start_matches('\u{fffd}').as_bytes().starts_with(&MAGIC[1..]) {
            return Err(
                "it is a compiled lexicon, which only --lexicon takes, as a plain file".into()
            );
        }
        let is_foreign =
            head.contains('\0') || ["<", "{", "[{"].iter().any(|s| head.starts_with(s));
        let table = taxdump::Table::of(&name, first).map(Self::Taxdump);
        match table.or_else(|| umls::Table::of(&name, first).map(Self::Umls)) {
            Some(table) => Ok(table),
            None if mesh::begins(head) => Ok(Self::Mesh),
            None if is_foreign => Err(format!("it is in an unknown format; {KNOWN}")),
            None if obo::begins(head) || name.contains(".obo") => Ok(Self::Obo),
            None => Ok(Self::TermList),
        }
    }

    /// The files that belong to this one, if they lie beside it.
    fn companions(self) -> &'static [&'static str] {
        match self {
            Self::Taxdump(taxdump::Table::Names) => &["nodes.dmp", "merged.dmp"],
            Self::Umls(umls::Table::Names) => &["MRSTY.RRF"],
            _ => &[],
        }
    }

    fn companions_beside(self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let names = self.companions().iter().flat_map(|n| [n.to_string(), format!("{n}.gz")]);
        names.map(|name| path.with_file_name(name)).filter(|companion| companion.is_file())
    }
}

/// The files beside a source that may be read together with it.
pub fn companions_of(source: &Path) -> Vec<PathBuf> {
    let formats = [Format::Taxdump(taxdump::Table::Names), Format::Umls(umls::Table::Names)];
    let companions = formats.into_iter().flat_map(|format| format.companions_beside(source));
    companions.filter(|_| source.is_file()).collect()
}

fn file_name(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The files that were read, and what there is to say of them.
#[derive(Default)]
pub struct Sources {
    read: Vec<(PathBuf, Format)>,
    warnings: Vec<String>,
}

impl Sources {
    pub fn read(&mut self, path: &Path, scopes: &[Scope], terms: &mut Terms) -> Result<()> {
        let (known, mut passed_over) = (self.read.len(), Vec::new());
        RawFile::each(path, |file| {
            // A download has other things in it, and any text would pass as a list of terms.
            let is_table = [".tsv", ".csv"].iter().any(|end| file_name(&file.name).contains(end));
            let format = match Format::of(&file) {
                Ok(Format::TermList) | Err(_) if file.is_member && !is_table => {
                    passed_over.push(file_name(&file.name));
                    return Ok(());
                }
                format => format.map_err(|cause| RawFile::fault(&file.name, cause))?,
            };
            if !format.companions().is_empty() && file.head.trim().is_empty() {
                return Err(RawFile::fault(&file.name, "it is empty"));
            }
            self.read.push((file.name.clone().into(), format));
            let warnings = match format {
                Format::Mesh => mesh::read(file, terms),
                Format::Obo => obo::read(file, scopes, terms),
                Format::Taxdump(table) => table.read(file, terms),
                Format::Umls(table) => table.read(file, terms),
                Format::TermList => term_list::read(file, terms),
            };
            self.warnings.extend(warnings?.iter().map(ReadError::to_string));
            Ok(())
        })?;
        if self.read.len() == known {
            return Err(Error::new(path, format!("it holds no terminology; {KNOWN}")));
        }
        passed_over.retain(|name| !name.contains(".dmp") && !name.contains(".rrf"));
        if !passed_over.is_empty() {
            self.warnings.push(format!("{}: passed over {passed_over:?}", path.display()));
        }
        Ok(())
    }

    /// Reads the companions that were not given, and returns all warnings.
    pub fn finish(mut self, terms: &mut Terms) -> Result<Vec<String>> {
        for (path, format) in self.read.clone() {
            for companion in format.companions_beside(&path) {
                if self.read.iter().all(|(read, _)| *read != companion) {
                    self.read(&companion, &[], terms)?;
                }
            }
            let (needed, cause) = match format {
                Format::Taxdump(taxdump::Table::Names) => {
                    (Format::Taxdump(taxdump::Table::Nodes), "nodes.dmp, so there is no hierarchy")
                }
                Format::Umls(umls::Table::Names) => {
                    (Format::Umls(umls::Table::Types), "MRSTY.RRF, so its concepts have no type")
                }
                _ => continue,
            };
            if self.read.iter().all(|&(_, format)| format != needed) {
                self.warnings.push(format!("{}: it came without {cause}", path.display()));
            }
        }
        Ok(self.warnings)
    }
}

//! Which columns of a table, or fields of a JSON object, hold the id and the text.

use focalis_doc::{Document, SectionKind};

use crate::ReadOptions;
use crate::compose::Composer;

// Names without case, spaces or punctuation, the likeliest first.
const TITLES: &[&str] =
    &["title", "articletitle", "documenttitle", "primarytitle", "papertitle", "ti"];
const ABSTRACTS: &[&str] = &["abstract", "abstractnote", "abstracttext", "ab"];
const TEXTS: &[&str] = &["text", "fulltext", "body", "bodytext", "content", "sentence", "passage"];
const IDS: &[&str] =
    &["id", "docid", "documentid", "articleid", "paperid", "recordid", "pmid", "pubmedid"];
/// What reference managers and screening tools call theirs.
const EXPORT_IDS: &[&str] = &[
    "medlinepmid",
    "key",
    "recordnumber",
    "accessionnumber",
    "internalid",
    "covidence",
    "eid",
    "pmcid",
    "doi",
];
/// The keys of `meta` that every format fills, and the names that they go by.
const COMMON: [(&str, &[&str]); 3] = [
    ("year", &["year", "publicationyear", "publishedyear", "pubyear", "py"]),
    ("journal", &["journal", "journalbook", "publicationtitle", "sourcetitle", "journaltitle"]),
    ("doi", &["doi"]),
];

/// Delimiters stay, so that a row that was split at the wrong one names nothing.
fn simplified(name: &str) -> String {
    name.chars()
        .filter(|&c| c.is_alphanumeric() || ",;\t".contains(c))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The positions of those of `known` that are among `names`, in the order of `known`.
fn positions(names: &[String], known: &[&str]) -> Vec<usize> {
    let names: Vec<String> = names.iter().map(|name| simplified(name)).collect();
    known.iter().filter_map(|known| names.iter().position(|name| name == known)).collect()
}

fn named(names: &[String], asked: &str) -> Result<usize, String> {
    let exact = names.iter().position(|name| name == asked);
    let loose = || positions(names, &[&simplified(asked)]).first().copied();
    exact.or_else(loose).ok_or_else(|| format!("there is no {asked:?} among {names:?}"))
}

/// The column that was asked for, or else one whose name leaves no doubt.
pub(crate) fn plain_id(names: &[String], options: &ReadOptions) -> Result<Option<usize>, String> {
    match &options.id_column {
        Some(asked) => named(names, asked).map(Some),
        None => Ok(named(names, "id").ok().or_else(|| positions(names, IDS).first().copied())),
    }
}

/// The columns that may hold the id, the likeliest first.
pub(super) fn id_candidates(names: &[String], options: &ReadOptions) -> Result<Vec<usize>, String> {
    Ok(match plain_id(names, options)? {
        Some(at) if options.id_column.is_some() || simplified(&names[at]) == "id" => vec![at],
        _ => positions(names, &[IDS, EXPORT_IDS].concat()),
    })
}

/// The key in `meta` of each column: its own name, unless it is the year, the journal or the DOI.
pub(super) fn meta_keys(names: &[String]) -> Vec<String> {
    let mut keys = names.to_vec();
    for (key, known) in COMMON {
        if let Some(&at) =
            positions(names, known).first().filter(|_| !names.iter().any(|name| name == key))
        {
            keys[at] = key.to_owned();
        }
    }
    keys
}

/// The columns of the text in order, each with its kind of section if its name tells one.
pub(crate) struct TextColumns(Vec<(usize, Option<SectionKind>)>);

impl TextColumns {
    pub fn find(names: &[String], options: &ReadOptions) -> Result<Self, String> {
        let chosen: Vec<usize> = match &options.text_columns[..] {
            [] => [TITLES, ABSTRACTS, TEXTS]
                .iter()
                .filter_map(|known| positions(names, known).first().copied())
                .collect(),
            asked => asked.iter().map(|asked| named(names, asked)).collect::<Result<_, _>>()?,
        };
        if chosen.is_empty() {
            return Err(format!(
                "there is no \"text\", \"title\" or \"abstract\" among {names:?}; name one with --text-column"
            ));
        }
        let kind = |at: usize| match simplified(&names[at]) {
            name if TITLES.contains(&&*name) => Some(SectionKind::Title),
            name if ABSTRACTS.contains(&&*name) => Some(SectionKind::Abstract),
            _ => None,
        };
        Ok(Self(chosen.into_iter().map(|at| (at, kind(at))).collect()))
    }

    pub(super) fn only(position: usize) -> Self {
        Self(vec![(position, None)])
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(at, _)| at)
    }

    pub(super) fn is_title_alone(&self) -> bool {
        matches!(self.0[..], [(_, Some(SectionKind::Title))])
    }

    pub fn compose(&self, cells: &[String]) -> Document {
        let mut composer = Composer::default();
        for &(at, kind) in &self.0 {
            let cell = cells.get(at).map_or("", String::as_str);
            match kind {
                Some(kind) => composer.push(kind, None, cell),
                None => drop(composer.push_text("\n", cell)),
            }
        }
        composer.finish()
    }
}

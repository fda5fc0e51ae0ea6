//! Lexicons, from their sources to the mentions that they give.

mod compiled;
mod linking;
mod term_lists;

use focalis_lexicon::Lexicon;

fn open(name: &str, content: impl AsRef<[u8]>) -> Result<Lexicon, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    Lexicon::open(&path).map_err(|error| error.to_string())
}

/// A lexicon of rows written as `id;name;type;synonyms`.
fn lexicon(rows: &[&str]) -> Lexicon {
    open("terms.csv", format!("id;name;type;synonyms\n{}", rows.join("\n"))).unwrap()
}

fn ids<'a>(lexicon: &'a Lexicon, name: &str) -> Vec<&'a str> {
    lexicon.lookup(name).iter().filter_map(|concept| concept.id).collect()
}

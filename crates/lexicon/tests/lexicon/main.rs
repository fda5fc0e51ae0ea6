//! Lexicons, from their sources to the mentions that they give.

mod compiled;
mod filters;
mod linking;
mod review;
mod sources;
mod tagging;
mod term_lists;

use std::path::{Path, PathBuf};

use focalis_doc::{Document, IndexedText, Mention, Span};
use focalis_lexicon::{BuildOptions, Finding, Lexicon, LexiconBuilder, Linker, Step};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }
}

fn linker_of(lexicon: Lexicon) -> Linker {
    let mut linker = Linker::default();
    linker.push(lexicon, &Finding::All);
    linker
}

fn open(name: &str, content: impl AsRef<[u8]>) -> Result<Linker, String> {
    Lexicon::open(&Folder::new().write(name, content)).map(linker_of).map_err(|e| e.to_string())
}

/// The lexicon, and its warnings one a line.
fn build(sources: &[&Path], options: BuildOptions) -> Result<(Linker, String), String> {
    let (folder, mut builder) = (Folder::new(), LexiconBuilder::new(options));
    let path = folder.write("built", "");
    let added = sources.iter().try_for_each(|source| builder.add_source(source));
    let summary = added.and_then(|()| builder.write(&path)).map_err(|error| error.to_string())?;
    Ok((linker_of(Lexicon::open(&path).unwrap()), summary.warnings.join("\n")))
}

/// A lexicon of rows written as `id;name;type;synonyms;link_only`.
fn lexicon(rows: &[&str]) -> Lexicon {
    let content = format!("id;name;type;synonyms;link_only\n{}", rows.join("\n"));
    Lexicon::open(&Folder::new().write("terms.csv", content)).unwrap()
}

/// The concepts that have this very name, give or take its folding.
fn ids<'a>(linker: &'a Linker, name: &str) -> Vec<&'a str> {
    let matches = linker.lookup(name).into_iter().filter(|found| found.step <= Step::Folded);
    matches.filter_map(|found| found.concept.id).collect()
}

fn is_under(linker: &Linker, id: &str, ancestor: &str) -> bool {
    let mut selection = linker.selection();
    selection.add(Path::new(ancestor)).unwrap();
    selection.covers(id)
}

/// ASCII `text` with these mentions, in order. Their fragments are joined by `…`.
fn document(text: &str, mentions: &[(&str, &str)]) -> Document {
    let (mut document, mut from) = (Document::new("", text), 0);
    for (kind, fragments) in mentions {
        let start = |part| from + text[from..].find(part).unwrap();
        let span = |part| Span::new(start(part), start(part) + str::len(part));
        let mention =
            Mention::new(*kind, fragments.split('…').map(span).collect(), &IndexedText::new(text));
        from = mention.spans[0].end;
        document.mentions.push(mention);
    }
    document
}

/// Each mention as `text=concept`, or with its type if it has none.
fn shown(document: &Document) -> String {
    let show = |m: &Mention| format!("{}={}", m.text, m.concept.as_deref().unwrap_or(&m.kind));
    document.mentions.iter().map(show).collect::<Vec<_>>().join(" | ")
}

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use focalis_doc::{Document, IndexedText, Relation, Span};
use serde_json::Value;
use tempfile::TempDir;

use super::{NOTES, TRIGGER};
use crate::annotations::{References, attributes, plain};
use crate::output::{Loss, Losses};

/// With four bytes a character and an ending, this still fits any file system.
const LONGEST_NAME: usize = 60;

/// A folder of documents. They wait in a hidden one until all are written.
pub(crate) struct Folder {
    path: PathBuf,
    waiting: TempDir,
    /// In lower case, since some file systems do not tell cases apart.
    names: HashSet<String>,
}

impl Folder {
    pub fn create(path: &Path) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        let waiting = tempfile::Builder::new().prefix(".focalis-").tempdir_in(path)?;
        Ok(Self { path: path.to_owned(), waiting, names: HashSet::new() })
    }

    pub fn write(&mut self, document: &Document, losses: &mut Losses) -> io::Result<()> {
        let name = self.unused_name(&document.id);
        losses.add(Loss::Names, usize::from(name != document.id));
        let mut lines = Vec::new();
        write_annotations(&mut lines, document, losses)?;
        fs::write(self.waiting.path().join(format!("{name}.txt")), &document.text)?;
        fs::write(self.waiting.path().join(format!("{name}.ann")), lines)
    }

    fn unused_name(&mut self, id: &str) -> String {
        let is_safe = |(at, c): (usize, char)| {
            c.is_alphanumeric() || "-_+".contains(c) || (c == '.' && at > 0)
        };
        let characters = id.chars().take(LONGEST_NAME).enumerate();
        let safe: String =
            characters.map(|pair| if is_safe(pair) { pair.1 } else { '_' }).collect();
        let mut name = safe.clone();
        let mut number = self.names.len();
        while name.is_empty() || !self.names.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{safe}-{number}");
        }
        name
    }

    pub fn finish(self) -> io::Result<()> {
        for file in fs::read_dir(self.waiting.path())?.collect::<io::Result<Vec<_>>>()? {
            fs::rename(file.path(), self.path.join(file.file_name()))?;
        }
        Ok(())
    }
}

/// The letter of the line that can hold a relation.
fn letter(relation: &Relation) -> Option<char> {
    let ends = &relation.arguments;
    match &ends[..] {
        _ if ends.iter().any(|end| end.target.is_none()) => None,
        [first, ..] if first.role == TRIGGER => Some('E'),
        [_, _, ..] if relation.id.is_none() && ends.iter().all(|end| end.role.is_empty()) => {
            Some('*')
        }
        [_, _] => Some('R'),
        _ => None,
    }
}

fn write_annotations(
    lines: &mut Vec<u8>,
    document: &Document,
    losses: &mut Losses,
) -> io::Result<()> {
    let (text, references) = (IndexedText::new(&document.text), References::new(document, letter));
    let (mut concepts, mut remarks) = (1.., Vec::new());
    for (position, mention) in document.mentions.iter().enumerate() {
        let fragments: Vec<Span> =
            mention.spans.iter().flat_map(|&span| by_line(span, &text)).collect();
        let fragments = if fragments.is_empty() { mention.spans.clone() } else { fragments };
        let offsets: Vec<_> =
            fragments.iter().map(|span| format!("{} {}", span.start, span.end)).collect();
        let (id, kind) = (References::of_mention(position), word(&mention.kind, losses));
        let quote = one_line(&text.join(&fragments));
        writeln!(lines, "{id}\t{kind} {}\t{quote}", offsets.join(";"))?;
        for (concept, number) in mention.concept_ids().zip(&mut concepts) {
            writeln!(lines, "N{number}\tReference {id} {}\t{quote}", word(concept, losses))?;
        }
        remarks.extend(attributes(mention).map(|attribute| (id.clone(), attribute)));
    }
    losses.add(Loss::Relations, document.relations.len() - references.relations.len());
    for (id, relation) in &references.relations {
        let is_set = id.starts_with('*');
        write!(lines, "{}\t{}", if is_set { "*" } else { id }, word(&relation.kind, losses))?;
        for (number, end) in (1..).zip(&relation.arguments) {
            let target = references.of_target(end.target.as_deref()).unwrap_or_default();
            match &*end.role {
                TRIGGER if number == 1 => write!(lines, ":{target}")?,
                _ if is_set => write!(lines, " {target}")?,
                "" => write!(lines, " Arg{number}:{target}")?,
                role => write!(lines, " {}:{target}", word(role, losses))?,
            }
        }
        writeln!(lines)?;
        match is_set {
            true => losses.add(Loss::Attributes, relation.attributes.len()),
            false => {
                remarks.extend(relation.attributes.iter().map(|attribute| (id.clone(), attribute)))
            }
        }
    }
    for (number, (about, (name, value))) in (1..).zip(remarks) {
        let (name, text) = (word(name, losses), plain(value));
        if *value == Value::Bool(true) {
            writeln!(lines, "A{number}\t{name} {about}")?;
        } else if name == NOTES || text.is_empty() || text.contains(char::is_whitespace) {
            writeln!(lines, "#{number}\t{name} {about}\t{}", one_line(&text))?;
        } else {
            writeln!(lines, "A{number}\t{name} {about} {text}")?;
        }
    }
    Ok(())
}

/// brat wants a fragment for each line of a mention.
fn by_line(span: Span, text: &IndexedText) -> Vec<Span> {
    let mut start = span.start;
    let parts = text.slice(span).split(['\n', '\r']).map(|part| {
        let span = Span::new(start, start + part.chars().count());
        start = span.end + 1;
        span
    });
    parts.filter(|span| span.start < span.end).collect()
}

fn word(text: &str, losses: &mut Losses) -> String {
    losses.name(text, char::is_whitespace)
}

fn one_line(text: &str) -> String {
    text.replace(['\n', '\r'], " ")
}

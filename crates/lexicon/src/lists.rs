//! Lists of names or ids, one a line.

use std::collections::HashSet;
use std::path::Path;

use focalis_formats::RawFile;

use crate::error::{Error, Result};
use crate::keys::Tokens;

/// How many entries a message quotes.
const QUOTED: usize = 5;

/// The entries of a list, without its blank lines and `#` comments.
pub fn read(path: &Path) -> Result<Vec<String>> {
    let mut entries = Vec::new();
    RawFile::each(path, |file| {
        let take = |_, line: &str| {
            entries.extend(Some(line.trim()).filter(|e| !e.starts_with('#')).map(String::from));
            Ok(())
        };
        file.lines(take).map(drop)
    })?;
    if entries.is_empty() { Err(Error::new(path, "it lists no name or id")) } else { Ok(entries) }
}

/// A warning about the entries of a list that stand for no concept.
pub fn describe_unknown(unknown: &[&String], total: usize) -> String {
    let (count, quoted) = (unknown.len(), &unknown[..unknown.len().min(QUOTED)]);
    let more = if count > QUOTED { " and others" } else { "" };
    format!("{count} of {total} entries are no concept's id or name: {quoted:?}{more}")
}

/// Matches that are not wanted.
#[derive(Default)]
pub struct BlockList {
    ids: HashSet<String>,
    keys: HashSet<String>,
    /// An id and a key, with a tab between.
    pairs: HashSet<String>,
}

impl BlockList {
    /// Each line is a name, an id, or an id and a name with a tab between.
    pub fn add(&mut self, path: &Path) -> Result<()> {
        for entry in read(path)? {
            if let Some((id, name)) = entry.split_once('\t') {
                self.pairs.insert(format!("{}\t{}", id.trim(), Tokens::of(name).key()));
            } else {
                self.keys.insert(Tokens::of(&entry).key().to_owned());
                self.ids.insert(entry);
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty() && self.pairs.is_empty()
    }

    pub fn blocks(&self, key: &str, id: &str) -> bool {
        !self.is_empty()
            && (self.keys.contains(key)
                || self.ids.contains(id)
                || self.pairs.contains(&format!("{id}\t{key}")))
    }
}

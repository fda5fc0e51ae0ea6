//! Applying updates: finding the one record of each id that stands in the end.

use std::collections::HashMap;

use focalis::Record;
use focalis::io::{ReadError, Reader};

use crate::{Failure, Result, messages};

/// Sixteen bytes, since all of PubMed is held at once.
struct Entry {
    id: u64,
    position: u32,
    /// Absent for a deletion.
    version: Option<u16>,
}

/// Numbers for ids. A PMID stands for itself, and so takes no memory.
#[derive(Default)]
struct Numbers(HashMap<String, u64>);

impl Numbers {
    fn of(&mut self, id: String) -> u64 {
        let next = (1 << 32) + self.0.len() as u64;
        match id.parse::<u32>() {
            Ok(number) if !id.starts_with(['0', '+']) => number.into(),
            _ => *self.0.entry(id).or_insert(next),
        }
    }
}

/// For each reader, whether each of its records stands. A deletion removes all before it; of the
/// rest, the highest `meta.version` wins, and among equals the last.
pub fn choose(
    readers: impl Iterator<Item = std::result::Result<Reader, ReadError>>,
    skips_bad: bool,
) -> Result<Vec<Vec<bool>>> {
    let bar = messages::progress_bar("{spinner} finding the latest of {human_pos} records");
    let (mut numbers, mut entries, mut counts) = (Numbers::default(), Vec::new(), Vec::new());
    let too_many = |_| Failure::WrongCall("--latest takes up to 4 billion records".into());
    for reader in readers {
        let before = entries.len();
        match reader {
            Ok(mut reader) => {
                while let Some(record) = reader.next() {
                    // The second reading reports these.
                    reader.take_warnings();
                    let (id, version) = match record {
                        Ok(record) => identify(record),
                        Err(_) if skips_bad => continue,
                        Err(error) => return Err(Failure::library(error)),
                    };
                    let position = entries.len().try_into().map_err(too_many)?;
                    entries.push(Entry { id: numbers.of(id), position, version });
                    bar.inc(1);
                }
            }
            Err(_) if skips_bad => {}
            Err(error) => return Err(Failure::library(error)),
        }
        counts.push(entries.len() - before);
    }
    let mut stands = standing(entries).into_iter();
    Ok(counts.into_iter().map(|count| stands.by_ref().take(count).collect()).collect())
}

fn identify(record: Record) -> (String, Option<u16>) {
    match record {
        Record::Deletion(id) => (id, None),
        Record::Document(document) => {
            let version = document.meta.get("version");
            let version =
                version.and_then(|own| own.as_u64().or_else(|| own.as_str()?.parse().ok()));
            (document.id, Some(version.map_or(1, |number| number.try_into().unwrap_or(u16::MAX))))
        }
    }
}

fn standing(mut entries: Vec<Entry>) -> Vec<bool> {
    let mut stands = vec![false; entries.len()];
    entries.sort_unstable_by_key(|entry| (entry.id, entry.position));
    for namesakes in entries.chunk_by(|a, b| a.id == b.id) {
        let undeleted = namesakes.iter().rev().take_while(|entry| entry.version.is_some());
        if let Some(latest) = undeleted.max_by_key(|entry| (entry.version, entry.position)) {
            stands[latest.position as usize] = true;
        }
    }
    stands
}

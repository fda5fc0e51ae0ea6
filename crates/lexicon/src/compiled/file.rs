//! The container of a compiled lexicon: a header, then its parts end to end.
//!
//! The header is the magic bytes and then little-endian `u32`s: the format version, the version of
//! the text rules, the CRC-32 of all that follows it, and the length of each part.

use std::ops::Range;

use crc32fast::Hasher;
use focalis_doc::TEXT_RULES_VERSION;
use rayon::prelude::*;

pub const MAGIC: &[u8] = b"\x89FOCALEX";
const FORMAT_VERSION: u32 = 1;
const PARTS: usize = 7;
const CHECKED_FROM: usize = MAGIC.len() + 3 * 4;

/// Each part of a lexicon, as its bytes or as where they lie.
pub struct Parts<T> {
    /// A transducer from each key to the number of its first sense.
    pub keys: T,
    /// See [`openings`](super::openings).
    pub openings: T,
    /// Eight bytes for each spelling of each key: see [`Sense`](super::Sense).
    pub senses: T,
    /// Where each node starts in `nodes`, and where the last one ends.
    pub bounds: T,
    /// Sorted by id. Each is a line of id, name and references, then its parents' numbers.
    pub nodes: T,
    /// A transducer from each reference to the number of a node that has it.
    pub references: T,
    /// The distinct types, one a line.
    pub types: T,
}

/// The `u32` at `index` in a list of them.
pub fn number_at(list: &[u8], index: usize) -> Option<usize> {
    let bytes = list.as_chunks().0.get(index)?;
    Some(u32::from_le_bytes(*bytes) as usize)
}

pub fn push_number(list: &mut Vec<u8>, number: usize) -> Result<(), String> {
    let number = u32::try_from(number).map_err(|_| "a part of a lexicon cannot exceed 4 GB")?;
    list.extend(number.to_le_bytes());
    Ok(())
}

pub fn assemble(parts: Parts<Vec<u8>>) -> Result<Vec<u8>, String> {
    let Parts { keys, openings, senses, bounds, nodes, references, types } = parts;
    let parts: [_; PARTS] = [keys, openings, senses, bounds, nodes, references, types];
    let mut bytes = MAGIC.to_vec();
    bytes.extend([FORMAT_VERSION, TEXT_RULES_VERSION, 0].into_iter().flat_map(u32::to_le_bytes));
    parts.iter().try_for_each(|part| push_number(&mut bytes, part.len()))?;
    bytes.reserve_exact(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| bytes.extend(part));
    let checksum = checksum(&bytes[CHECKED_FROM..]);
    bytes[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
    Ok(bytes)
}

/// It is all the time that opening takes, so it is spread over the cores.
fn checksum(bytes: &[u8]) -> u32 {
    let pieces = bytes.par_chunks(16 << 20).map(|piece| {
        let mut hasher = Hasher::new();
        hasher.update(piece);
        hasher
    });
    let joined = pieces.reduce(Hasher::new, |mut first, second| {
        first.combine(&second);
        first
    });
    joined.finalize()
}

/// Checks versions and checksum, and finds the parts.
pub fn locate(bytes: &[u8]) -> Result<Parts<Range<usize>>, String> {
    let damaged = || "the lexicon is damaged or cut off; build it again".to_owned();
    let header = bytes.strip_prefix(MAGIC).ok_or("not a compiled lexicon")?;
    let field = |index| number_at(header, index).ok_or_else(damaged);
    for (what, found, known) in
        [("format", field(0)?, FORMAT_VERSION), ("text rules", field(1)?, TEXT_RULES_VERSION)]
    {
        if found != known as usize {
            return Err(format!(
                "it has {what} version {found}, and this Focalis reads {known}; upgrade Focalis"
            ));
        }
    }
    if field(2)? != checksum(&bytes[CHECKED_FROM..]) as usize {
        return Err(damaged());
    }
    let (mut index, mut end) = (3, CHECKED_FROM + 4 * PARTS);
    let mut next = || {
        let start = end;
        end = start.saturating_add(field(index)?);
        index += 1;
        if end <= bytes.len() { Ok(start..end) } else { Err(damaged()) }
    };
    Ok(Parts {
        keys: next()?,
        openings: next()?,
        senses: next()?,
        bounds: next()?,
        nodes: next()?,
        references: next()?,
        types: next()?,
    })
}

//! A Bloom filter of how the keys begin: with their only word, or with their first two.
//!
//! It spares the tagger a walk for most words of a text.

const KEYS_A_BLOCK: usize = 6;

/// The FNV-1a hashes of a phrase's first word, and of its first two.
fn hashes(phrase: &str) -> [u64; 2] {
    let (mut hash, mut first) = (0xcbf2_9ce4_8422_2325_u64, None);
    for byte in phrase.bytes() {
        if byte == b' ' {
            if first.is_some() {
                break;
            }
            first = Some(hash);
        }
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    [first.unwrap_or(hash), hash]
}

/// A hash's block of eight bytes, and its three bits there.
fn place(hash: u64, blocks: usize) -> (usize, u64) {
    let mixed = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = [14, 20, 26].into_iter().fold(0, |bits, shift| bits | 1 << (mixed >> shift & 63));
    ((((mixed >> 32) * blocks as u64) >> 32) as usize, bits)
}

pub fn build<'a>(keys: impl ExactSizeIterator<Item = &'a str>) -> Vec<u8> {
    let mut blocks = vec![0; keys.len().div_ceil(KEYS_A_BLOCK)];
    for key in keys {
        let (block, bits) = place(hashes(key)[1], blocks.len());
        blocks[block] |= bits;
    }
    blocks.into_iter().flat_map(u64::to_le_bytes).collect()
}

/// False only if no key is a run of the phrase's first words.
pub fn may_open(filter: &[u8], phrase: &str) -> bool {
    let blocks = filter.as_chunks().0;
    hashes(phrase).into_iter().any(|hash| {
        let (block, bits) = place(hash, blocks.len());
        blocks.get(block).is_some_and(|&bytes| u64::from_le_bytes(bytes) & bits == bits)
    })
}

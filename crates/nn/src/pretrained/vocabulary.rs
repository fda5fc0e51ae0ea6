//! Making a `tokenizer.json` for a checkpoint that has only a vocabulary.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::error::read_file;
use crate::{Error, Result};

fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read_file(path)?).map_err(|cause| Error::file(path, cause))
}

/// From BERT's `vocab.txt`.
///
/// The vocabulary itself tells whether to lower-case. Publishers often leave that setting out.
pub(super) fn word_pieces(path: &Path) -> Result<Vec<u8>> {
    let text = read_text(path)?;
    let pieces: Map<_, _> =
        text.lines().enumerate().map(|(id, piece)| (piece.to_owned(), id.into())).collect();
    let has_capital = |piece: &&String| {
        !piece.starts_with('[') && piece.contains(|c: char| c.is_ascii_uppercase())
    };
    let is_cased = 100 * pieces.keys().filter(has_capital).count() > pieces.len();
    let tokeniser = json!({
        "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
            "strip_accents": null, "lowercase": !is_cased},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": pieces}});
    Ok(tokeniser.to_string().into_bytes())
}

/// From RoBERTa's `vocab.json` and `merges.txt`.
pub(super) fn byte_pairs(vocabulary: &Path, merges: &Path) -> Result<Vec<u8>> {
    let pieces: Value =
        serde_json::from_str(&read_text(vocabulary)?).map_err(|e| Error::file(vocabulary, e))?;
    let merges = read_text(merges)?;
    let merges: Vec<_> =
        merges.lines().filter(|line| !line.is_empty() && !line.starts_with("#version")).collect();
    let tokeniser = json!({
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true},
        "model": {"type": "BPE", "vocab": pieces, "merges": merges}});
    Ok(tokeniser.to_string().into_bytes())
}

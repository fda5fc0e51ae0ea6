//! Word vectors as text: perhaps a line with their count and width, then a word and its values a line.

use std::io::BufRead;

use super::{Choice, WordVectors};

pub(super) fn read(file: impl BufRead, choice: &Choice) -> Result<WordVectors, String> {
    let (mut vectors, mut announced, mut count) = (WordVectors::default(), None, 0);
    for (index, line) in file.split(b'\n').enumerate() {
        let fault = |cause: String| format!("line {}: {cause}", index + 1);
        let line = line.map_err(|cause| fault(cause.to_string()))?;
        // word2vec cuts long words in the middle of a character.
        let line = String::from_utf8_lossy(&line);
        // Other kinds of space occur as words.
        let mut fields = line.trim_start_matches('\u{feff}').split_ascii_whitespace();
        let Some(word) = fields.next() else { continue };
        let fields: Vec<&str> = fields.collect();
        if vectors.width == 0 {
            if let (Ok(words), [width]) = (word.parse::<usize>(), &fields[..])
                && let Ok(width @ 1..) = width.parse()
            {
                (announced, vectors.width) = (Some(words), width);
                continue;
            }
            vectors.width = fields.len().max(1);
        }
        if fields.len() != vectors.width {
            let (found, needed) = (fields.len(), vectors.width);
            return Err(fault(format!("it has {found} values after its word, not {needed}")));
        }
        if choice.keeps(count, word) && !vectors.vocabulary.words.contains_key(word) {
            let number = |field: &&str| {
                let value = field.parse().ok().filter(|value: &f32| value.is_finite());
                value.ok_or_else(|| fault(format!("{field:?} is not a number")))
            };
            let row = vectors.push(&fields.iter().map(number).collect::<Result<Vec<_>, _>>()?);
            vectors.vocabulary.words.insert(word.to_owned(), row);
        }
        count += 1;
    }
    match announced {
        Some(words) if words != count => {
            Err(format!("it announces {words} words, and has {count}"))
        }
        _ => Ok(vectors),
    }
}

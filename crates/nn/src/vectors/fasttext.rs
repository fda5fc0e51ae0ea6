//! fastText's binary models. They run to gigabytes, so only the rows in use are read.

use std::fs::File;
use std::io::{BufRead, BufReader, Error, ErrorKind, Read, Result, Seek, SeekFrom};

use focalis_kernels::vector::add_scaled;

use super::{Choice, WordVectors};

pub(super) const MAGIC: [u8; 4] = 793_712_314_u32.to_le_bytes();
const END_OF_LINE: &str = "</s>";

/// The n-grams of `<word>` with the given lengths, but not the brackets alone.
pub(super) fn grams(word: &str, [shortest, longest]: [usize; 2]) -> Vec<String> {
    let letters: Vec<char> = format!("<{word}>").chars().collect();
    let of_length = |length: usize| match length {
        1 => letters[1..letters.len() - 1].windows(1),
        _ => letters.windows(length),
    };
    (shortest.max(1)..=longest.min(letters.len()))
        .flat_map(of_length)
        .map(String::from_iter)
        .collect()
}

/// FNV-1a, with fastText's widening of each byte as a signed one.
fn hash(gram: &str) -> u32 {
    gram.bytes().fold(2_166_136_261, |hash, byte| {
        (hash ^ i32::from(byte.cast_signed()).cast_unsigned()).wrapping_mul(16_777_619)
    })
}

fn bytes<const N: usize>(file: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map_err(|cause| match cause.kind() {
        ErrorKind::UnexpectedEof => Error::other("the fastText model ends early"),
        _ => cause,
    })?;
    Ok(bytes)
}

fn numbers<const N: usize>(file: &mut impl Read) -> Result<[usize; N]> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = u32::from_le_bytes(bytes(file)?) as usize;
    }
    Ok(numbers)
}

/// The input matrix: a row for each word, then one for each bucket of n-grams.
struct Matrix {
    file: File,
    start: u64,
    width: usize,
    words: usize,
    buckets: usize,
}

impl Matrix {
    fn open(mut file: BufReader<File>, width: usize, words: usize, buckets: usize) -> Result<Self> {
        let [rows, columns] = [bytes(&mut file)?, bytes(&mut file)?].map(u64::from_le_bytes);
        if width == 0 || [rows, columns] != [words as u64 + buckets as u64, width as u64] {
            return Err(Error::other("the fastText model's matrix does not fit its header"));
        }
        let (start, file) = (file.stream_position()?, file.into_inner());
        if (file.metadata()?.len().saturating_sub(start)) / 4 / columns < rows {
            return Err(Error::other("the fastText model ends early"));
        }
        Ok(Self { file, start, width, words, buckets })
    }

    fn row(&mut self, row: usize) -> Result<Vec<f32>> {
        let mut bytes = vec![0; 4 * self.width];
        self.file.seek(SeekFrom::Start(self.start + row as u64 * bytes.len() as u64))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    fn gram(&mut self, gram: &str) -> Result<Vec<f32>> {
        self.row(self.words + hash(gram) as usize % self.buckets)
    }
}

pub(super) fn read(mut file: BufReader<File>, choice: &Choice) -> Result<WordVectors> {
    let [_magic, version, width, .., buckets, shortest, longest, _update_rate] =
        numbers::<14>(&mut file)?;
    if !(11..=12).contains(&version) {
        return Err(Error::other(format!("fastText's format {version} is not 11 or 12")));
    }
    let _sampling = bytes::<8>(&mut file)?;
    let [entries, words, _labels] = numbers(&mut file)?;
    let (_tokens, pruned) = (bytes::<8>(&mut file)?, i64::from_le_bytes(bytes(&mut file)?));
    let mut kept = Vec::new();
    for rank in 0..entries {
        let mut word = Vec::new();
        file.read_until(0, &mut word)?;
        let (_terminator, _count_and_kind) = (word.pop(), bytes::<9>(&mut file)?);
        let word = String::from_utf8_lossy(&word);
        if rank < words && word != END_OF_LINE && choice.keeps(rank, &word) {
            kept.push((word.into_owned(), rank));
        }
    }
    if pruned >= 0 || bytes(&mut file)? != [0] {
        return Err(Error::other("a quantised fastText model (.ftz) is not supported"));
    }
    let mut matrix = Matrix::open(file, width, words, buckets)?;
    let gram_lengths = if buckets == 0 { [0, 0] } else { [shortest, longest] };

    let mut vectors = WordVectors { width, ..WordVectors::default() };
    vectors.vocabulary.gram_lengths = gram_lengths;
    for (word, rank) in kept {
        let (grams, mut mean) = (grams(&word, gram_lengths), vec![0.0; width]);
        let share = (1.0 + grams.len() as f32).recip();
        add_scaled(&mut mean, &matrix.row(rank)?, share);
        for gram in grams {
            add_scaled(&mut mean, &matrix.gram(&gram)?, share);
        }
        let row = vectors.push(&mean);
        vectors.vocabulary.words.insert(word, row);
    }
    for gram in choice.wanted.iter().flat_map(|word| grams(word, gram_lengths)) {
        if !vectors.vocabulary.grams.contains_key(&gram) {
            let row = vectors.push(&matrix.gram(&gram)?);
            vectors.vocabulary.grams.insert(gram, row);
        }
    }
    Ok(vectors)
}

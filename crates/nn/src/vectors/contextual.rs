//! A safetensors file with a vector for each token of each document.
//!
//! The tensor `ID` has one row a token, and `ID.spans` has that token's start and end.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use candle_core::{DType, Device, Tensor};
use focalis_doc::Word;
use focalis_kernels::vector::add_scaled;
use safetensors::tensor::Metadata;

use crate::{Error, Result};

const SPANS: &str = ".spans";

/// An opened file of contextual vectors. Only its index is in memory.
#[derive(Debug)]
pub struct ContextualVectors {
    path: PathBuf,
    index: Metadata,
    data_start: u64,
    width: usize,
}

impl ContextualVectors {
    /// Reads the file's index.
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(|cause| Error::file(path, cause))?;
        let damage = |cause: &dyn std::fmt::Display| {
            Error::file(path, format!("not a whole safetensors file ({cause})"))
        };
        let mut length = [0; 8];
        file.read_exact(&mut length).map_err(|cause| damage(&cause))?;
        let length = u64::from_le_bytes(length);
        let header = std::io::BufReader::new((&file).take(length));
        let index: Metadata = serde_json::from_reader(header).map_err(|cause| damage(&cause))?;
        let size = file.metadata().map_err(|cause| Error::file(path, cause))?.len();
        if length.saturating_add(8).saturating_add(index.data_len() as u64) != size {
            return Err(damage(&"its size is not what its index says"));
        }
        let names = index.offset_keys();
        let first = names.iter().filter_map(|name| index.info(name.strip_suffix(SPANS)?)).next();
        match first.map(|tensor| &tensor.shape[..]) {
            Some(&[_, width]) if width > 0 => {
                Ok(Self { path: path.to_owned(), index, data_start: 8 + length, width })
            }
            _ => Err(Error::file(path, "it has no matrix ID with a tensor ID.spans beside it")),
        }
    }

    /// The values in a vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// For each of a document's words, the mean of the tokens that overlap it.
    pub fn of_words(&self, id: &str, words: &[Word]) -> Result<Vec<f32>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let fault = |cause: String| Error::file(&self.path, format!("document {id:?}: {cause}"));
        let vectors = self.tensor(id).map_err(|cause| fault(cause.to_string()))?;
        let spans = self.tensor(&format!("{id}{SPANS}")).map_err(|e| fault(e.to_string()))?;
        if !matches!((vectors.dims(), spans.dims()), (&[a, width], &[b, 2]) if a == b && width == self.width)
        {
            let (vectors, spans, width) = (vectors.dims(), spans.dims(), self.width);
            return Err(fault(format!(
                "its tensors are {vectors:?} and {spans:?}, where [N, {width}] and [N, 2] are needed"
            )));
        }
        let vectors = vectors.to_dtype(DType::F32)?.to_vec2::<f32>()?;
        let mut tokens = vec![Vec::new(); words.len()];
        for (vector, span) in vectors.iter().zip(spans.to_dtype(DType::I64)?.to_vec2::<i64>()?) {
            let first = words.partition_point(|word| word.span.end as i64 <= span[0]);
            let last = words.partition_point(|word| (word.span.start as i64) < span[1]);
            tokens[first..last.max(first)].iter_mut().for_each(|tokens| tokens.push(vector));
        }
        let mut means = vec![0.0; words.len() * self.width];
        for ((mean, tokens), word) in means.chunks_mut(self.width).zip(&tokens).zip(words) {
            if tokens.is_empty() {
                let (text, start) = (word.text, word.span.start);
                return Err(fault(format!("no token covers {text:?} at offset {start}")));
            }
            tokens.iter().for_each(|token| add_scaled(mean, token, (tokens.len() as f32).recip()));
        }
        Ok(means)
    }

    fn tensor(&self, name: &str) -> Result<Tensor> {
        let missing = || Error::Weights(format!("the tensor {name:?} is missing"));
        let info = self.index.info(name).ok_or_else(missing)?;
        let (start, end) = info.data_offsets;
        let mut bytes = vec![0; end - start];
        let read = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::Start(self.data_start + start as u64))?;
            file.read_exact(&mut bytes)
        });
        read.map_err(|cause| Error::Weights(cause.to_string()))?;
        Ok(Tensor::from_raw_buffer(&bytes, info.dtype.try_into()?, &info.shape, &Device::Cpu)?)
    }
}

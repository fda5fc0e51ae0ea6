//! Named tensors, and their form in a safetensors file.

use std::collections::{BTreeMap, HashMap};
use std::str::FromStr;

use candle_core::safetensors::Load;
use candle_core::{DType, Device, Tensor};
use focalis_kernels::quantise::{from_int8, to_int8};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The ending of the tensor that holds the row scales of an int8 matrix.
const SCALES: &str = ".scales";

/// How matrices are stored or multiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Precision {
    /// Exactly.
    F32,
    /// As int8 with a scale for each row: smaller and faster. Vectors stay f32.
    Int8,
}

impl FromStr for Precision {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "f32" => Ok(Self::F32),
            "int8" => Ok(Self::Int8),
            _ => Err("use int8 or f32"),
        }
    }
}

/// A model's f32 tensors by name.
#[derive(Clone, Debug, Default)]
pub struct Weights(pub BTreeMap<String, Tensor>);

impl From<SafeTensorError> for Error {
    fn from(cause: SafeTensorError) -> Self {
        Self::Weights(format!("not a whole safetensors file ({cause})"))
    }
}

impl Weights {
    /// Reads a safetensors file, widening everything to f32.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = SafeTensors::deserialize(bytes)?;
        let load = |view: TensorView| view.load(&Device::Cpu)?.to_dtype(DType::F32);
        let mut weights = Self::default();
        for (name, view) in file.iter().filter(|(name, _)| !name.ends_with(SCALES)) {
            let tensor = match (view.dtype(), view.shape()) {
                (Dtype::I8, &[rows, width]) if width > 0 => {
                    let scales = load(file.tensor(&format!("{name}{SCALES}"))?)?.reshape(rows)?;
                    let values = from_int8(view.data(), &scales.to_vec1()?, width);
                    Tensor::from_vec(values, (rows, width), &Device::Cpu)?
                }
                _ => load(view)?,
            };
            weights.0.insert(name.to_owned(), tensor);
        }
        Ok(weights)
    }

    /// Writes a safetensors file, with an optional note in its header.
    pub fn to_bytes(&self, precision: Precision, note: Option<String>) -> Result<Vec<u8>> {
        let little_endian =
            |values: Vec<f32>| values.into_iter().flat_map(f32::to_le_bytes).collect();
        let mut parts: Vec<(String, Dtype, Vec<usize>, Vec<u8>)> = Vec::new();
        for (name, tensor) in &self.0 {
            let (values, shape) = (tensor.flatten_all()?.to_vec1()?, tensor.dims().to_vec());
            if let (Precision::Int8, &[rows, width]) = (precision, tensor.dims()) {
                let (levels, scales) = to_int8(&values, width);
                let levels = levels.into_iter().map(i8::cast_unsigned).collect();
                parts.push((name.clone(), Dtype::I8, shape, levels));
                parts.push((
                    format!("{name}{SCALES}"),
                    Dtype::F32,
                    vec![rows],
                    little_endian(scales),
                ));
            } else {
                parts.push((name.clone(), Dtype::F32, shape, little_endian(values)));
            }
        }
        let views = parts.iter().map(|(name, dtype, shape, bytes)| {
            TensorView::new(*dtype, shape.clone(), bytes).map(|view| (name, view))
        });
        let header = note.map(|note| HashMap::from([("note".to_owned(), note)]));
        Ok(safetensors::serialize(views.collect::<Result<Vec<_>, _>>()?, header)?)
    }

    /// The note that [`to_bytes`](Self::to_bytes) put in a file's header.
    pub(crate) fn note(bytes: &[u8]) -> Result<Option<String>> {
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        Ok(header.metadata().as_ref().and_then(|fields| fields.get("note").cloned()))
    }

    /// The tensor called `name`.
    pub fn get(&self, name: &str) -> Result<&Tensor> {
        self.0.get(name).ok_or_else(|| Error::Weights(format!("the tensor {name} is missing")))
    }
}

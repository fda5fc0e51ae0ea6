//! Reading a `pytorch_model.bin`: a zip, or from before PyTorch 1.6 a run of pickles.
//!
//! candle parses the pickles and runs no code. Its own loader knows only the zip.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use candle_core::pickle::{Object, Stack};
use candle_core::{DType, Device, Tensor};

use crate::{Error, Result, Weights};

/// The pickled number with which the old form begins.
const OLD_MAGIC: &[u8] = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.";

/// A tensor, as a view of a storage that it may share.
struct View {
    name: String,
    storage: String,
    dtype: DType,
    offset: usize,
    shape: Vec<usize>,
    strides: Vec<usize>,
}

fn damage(cause: impl std::fmt::Display) -> Error {
    Error::Weights(format!("not a whole PyTorch checkpoint ({cause})"))
}

pub(super) fn read(bytes: &[u8]) -> Result<Weights> {
    match bytes.strip_prefix(OLD_MAGIC) {
        Some(pickles) => read_pickles(pickles),
        None => read_zip(bytes),
    }
}

fn read_zip(bytes: &[u8]) -> Result<Weights> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damage)?;
    let folder = (archive.file_names().flatten())
        .find_map(|name| name.strip_suffix("data.pkl").map(str::to_owned))
        .ok_or_else(|| damage("it has no data.pkl"))?;
    let mut member = |name: &str| -> Result<Vec<u8>> {
        let (mut file, mut content) =
            (archive.by_name(&format!("{folder}{name}")).map_err(damage)?, Vec::new());
        file.read_to_end(&mut content).map_err(damage)?;
        Ok(content)
    };
    let views = views(unpickle(&mut &member("data.pkl")?[..])?)?;
    let tensors = views.into_iter().map(|view| {
        let tensor = view.tensor(&member(&format!("data/{}", view.storage))?)?;
        Ok((view.name, tensor))
    });
    Ok(Weights(tensors.collect::<Result<_>>()?))
}

fn read_pickles(mut rest: &[u8]) -> Result<Weights> {
    let (_protocol, _system) = (unpickle(&mut rest)?, unpickle(&mut rest)?);
    let views = views(unpickle(&mut rest)?)?;
    let Object::List(keys) = unpickle(&mut rest)? else {
        return Err(damage("it does not list its storages"));
    };
    let mut storages = HashMap::new();
    for key in keys {
        let is_user = |view: &&View| matches!(&key, Object::Unicode(key) if *key == view.storage);
        let user = views.iter().find(is_user).ok_or_else(|| damage("a storage has no tensor"))?;
        let split = rest.split_first_chunk().and_then(|(count, rest)| {
            let count = usize::try_from(u64::from_le_bytes(*count)).ok()?;
            rest.split_at_checked(count.checked_mul(user.dtype.size_in_bytes())?)
        });
        let (storage, after) = split.ok_or_else(|| damage("it ends early"))?;
        storages.insert(&user.storage, storage);
        rest = after;
    }
    let tensors = views.iter().map(|view| {
        let storage = storages.get(&view.storage).ok_or_else(|| damage("a storage is missing"))?;
        Ok((view.name.clone(), view.tensor(storage)?))
    });
    Ok(Weights(tensors.collect::<Result<_>>()?))
}

fn unpickle(bytes: &mut &[u8]) -> Result<Object> {
    let mut stack = Stack::empty();
    stack.read_loop(bytes).map_err(damage)?;
    stack.finalize().map_err(damage)
}

fn views(state: Object) -> Result<Vec<View>> {
    let entries = state.dict().map_err(|_| damage("it is no dictionary of tensors"))?;
    Ok(entries
        .into_iter()
        .filter_map(|(name, value)| View::of(name.unicode().ok()?, value))
        .collect())
}

impl View {
    fn of(name: String, value: Object) -> Option<Self> {
        let (function, arguments) = value.reduce().ok()?;
        let mut arguments = arguments.tuple().ok()?.into_iter();
        if function.class().ok()?.1 == "_rebuild_parameter" {
            return Self::of(name, arguments.next()?);
        }
        let mut storage = arguments.next()?.persistent_load().ok()?.tuple().ok()?.into_iter();
        let dtype = match storage.nth(1)?.class().ok()?.1.as_str() {
            "FloatStorage" => DType::F32,
            "DoubleStorage" => DType::F64,
            "HalfStorage" => DType::F16,
            "BFloat16Storage" => DType::BF16,
            "LongStorage" => DType::I64,
            _ => return None,
        };
        Some(Self {
            name,
            storage: storage.next()?.unicode().ok()?,
            dtype,
            offset: arguments.next()?.try_into().ok()?,
            shape: arguments.next()?.try_into().ok()?,
            strides: arguments.next()?.try_into().ok()?,
        })
    }

    fn tensor(&self, storage: &[u8]) -> Result<Tensor> {
        let size = self.dtype.size_in_bytes();
        let count = self.shape.iter().try_fold(size, |count, &side| count.checked_mul(side));
        let bytes = count.and_then(|count| storage.get(self.offset * size..)?.get(..count));
        let bytes = bytes.ok_or_else(|| damage(format!("{} overruns its storage", self.name)))?;
        let load = |shape: &[usize]| {
            Tensor::from_raw_buffer(bytes, self.dtype, shape, &Device::Cpu)?.to_dtype(DType::F32)
        };
        match (&self.shape[..], &self.strides[..]) {
            // Matrices that came from TensorFlow lie column by column.
            (&[rows, columns], &[1, step]) if step == rows => {
                Ok(load(&[columns, rows])?.t()?.contiguous()?)
            }
            _ if self.is_contiguous() => Ok(load(&self.shape)?),
            _ => Err(damage(format!("{} has the strides {:?}", self.name, self.strides))),
        }
    }

    fn is_contiguous(&self) -> bool {
        let mut expected = 1;
        self.shape.iter().zip(&self.strides).rev().all(|(&side, &stride)| {
            let fits = side == 1 || stride == expected;
            expected *= side;
            fits
        })
    }
}

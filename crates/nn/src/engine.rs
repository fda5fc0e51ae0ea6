//! Where and how a model computes.

use std::fmt;
use std::str::FromStr;

use crate::{Backend, Error, Precision, Result};

/// The processor that runs a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The CPU.
    #[default]
    Cpu,
    /// The first NVIDIA GPU. It needs the cargo feature `cuda`.
    Cuda,
    /// The first Apple GPU. It needs the cargo feature `metal`.
    Metal,
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
            Self::Metal => "metal",
        })
    }
}

impl FromStr for Device {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut devices = [Self::Cpu, Self::Cuda, Self::Metal].into_iter();
        devices.find(|device| device.to_string() == name).ok_or("use cpu, cuda or metal")
    }
}

/// An opened device, with the form of the operations and the arithmetic to use on it.
#[derive(Clone, Debug)]
pub struct Engine {
    pub(crate) backend: Backend,
    pub(crate) device: candle_core::Device,
    /// That of inference. Training is always in f32.
    pub(crate) precision: Precision,
}

impl Engine {
    /// Opens a device. Without a `precision`, the CPU infers in int8 and a GPU in f32.
    pub fn new(device: Device, precision: Option<Precision>) -> Result<Self> {
        let refusal = |cause| Error::Device { device, cause };
        let (is_built, open): (bool, fn(usize) -> _) = match device {
            Device::Cpu => {
                let precision = precision.unwrap_or(Precision::Int8);
                return Ok(Self { precision, ..Backend::Fused.into() });
            }
            Device::Cuda => (cfg!(feature = "cuda"), candle_core::Device::new_cuda),
            Device::Metal => (cfg!(feature = "metal"), candle_core::Device::new_metal),
        };
        if precision == Some(Precision::Int8) {
            return Err(refusal("it computes in f32; int8 is for the CPU".into()));
        }
        if !is_built {
            return Err(refusal(format!(
                "this build lacks it. In a clone of Focalis, run \
                 `cargo install --locked --path crates/cli --features {device}`"
            )));
        }
        let device = open(0).map_err(|cause| refusal(cause.to_string()))?;
        Ok(Self { device, ..Backend::Composed.into() })
    }

    /// The subwords to encode at a time: what fits a CPU's caches, or what keeps a GPU busy.
    pub fn encoding_size(&self) -> usize {
        if self.device.is_cpu() { 384 } else { 4096 }
    }
}

/// That form of the operations on the CPU, in f32.
impl From<Backend> for Engine {
    fn from(backend: Backend) -> Self {
        Self { backend, device: candle_core::Device::Cpu, precision: Precision::F32 }
    }
}

//! Layers, the BERT encoder, model folders and the one training loop.
//!
//! A model is defined once, on candle tensors, through the operations of [`Backend`]. A batch is
//! its sequences end to end plus their lengths; nothing is padded.

mod bert;
mod calibration;
mod engine;
mod error;
mod folder;
mod hub;
mod layers;
mod noise;
mod ops;
mod optimiser;
mod parameters;
mod pretrained;
mod recipe;
mod subwords;
pub mod training;
mod weights;

pub use bert::{Bert, BertConfig};
pub use calibration::{Calibration, logit};
pub use engine::{Device, Engine};
pub use error::{Error, Result};
pub use folder::{Manifest, ModelFiles, Provenance};
pub use layers::{Linear, Lstm};
pub use noise::Noise;
pub use ops::{Backend, backward, indices, log_softmax, pick_rows, softmax};
pub use optimiser::{AdamW, Rates};
pub use parameters::{Group, Init, ModelBuilder, Parameters};
pub use pretrained::Pretrained;
pub use recipe::{check_range, read_recipe};
pub use subwords::{Subwords, Tokeniser};
pub use weights::{Precision, Weights};

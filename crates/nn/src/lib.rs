//! Layers, encoders, model folders and the one training loop.
//!
//! A model is defined once, on candle tensors, through the operations of [`Backend`]. A batch is
//! its sequences end to end plus their lengths; nothing is padded.

mod bert;
mod calibration;
mod engine;
mod error;
mod folder;
mod layers;
mod noise;
mod ops;
mod optimiser;
mod parameters;
mod pretrained;
mod recipe;
mod subwords;
pub mod training;
mod transformer;
mod vectors;
mod weights;
mod word_states;

pub use bert::{Bert, BertConfig};
pub use calibration::{Calibration, logit};
pub use engine::{Device, Engine};
pub use error::{Error, Result};
pub use focalis_kernels::attention::Reach;
pub use folder::{Manifest, ModelFiles, Provenance};
pub use layers::{LayerNorm, Linear, Lstm};
pub use noise::Noise;
pub use ops::{Backend, backward, indices, log_softmax, pick_rows, softmax};
pub use optimiser::{AdamW, Rates};
pub use parameters::{Group, Init, ModelBuilder, Parameters};
pub use pretrained::{DEFAULT_ENCODER, Pretrained};
pub use recipe::{check_range, read_recipe};
pub use subwords::{Subwords, Tokeniser};
pub use transformer::{Transformer, TransformerSizes};
pub use vectors::{ContextualVectors, Vocabulary, WordVectors};
pub use weights::{Precision, Weights};
pub use word_states::{StateRows, WordStates};

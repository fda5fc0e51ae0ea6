//! A small perceptron from an entity's features to its log-odds of being in focus.

use candle_core::{Device, Tensor};
use focalis_nn::{Backend, Calibration, Linear, Manifest, ModelBuilder, Result};
use serde::{Deserialize, Serialize};

use crate::features::{FEATURES, Features};

/// The `[model]` table of a stored ranker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Architecture {
    pub method: Method,
    pub width: usize,
    pub calibration: Calibration,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Sections, positions and counts.
    Structure,
}

impl Manifest for Architecture {
    const KIND: &'static str = "focus ranker";
}

pub struct Network {
    hidden: [Linear; 2],
    output: Linear,
    backend: Backend,
}

impl Network {
    pub fn new(builder: &mut ModelBuilder, width: usize) -> Result<Self> {
        Ok(Self {
            hidden: [
                Linear::new(builder, "hidden.0", FEATURES, width)?,
                Linear::new(builder, "hidden.1", width, width)?,
            ],
            output: Linear::new(builder, "output", width, 2)?,
            backend: builder.backend(),
        })
    }

    /// A row for each entity, with the logits of background and of focus.
    pub fn forward(&self, entities: &[Features]) -> Result<Tensor> {
        let shape = (entities.len(), FEATURES);
        let mut state = Tensor::from_slice(entities.as_flattened(), shape, &Device::Cpu)?;
        for layer in &self.hidden {
            state = self.backend.gelu(&layer.forward(&state)?)?;
        }
        self.output.forward(&state)
    }

    pub fn log_odds(&self, entities: &[Features]) -> Result<Vec<f64>> {
        if entities.is_empty() {
            return Ok(Vec::new());
        }
        let logits: Vec<Vec<f32>> = self.forward(entities)?.to_vec2()?;
        Ok(logits.iter().map(|row| f64::from(row[1] - row[0])).collect())
    }
}

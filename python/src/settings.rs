//! The keywords of `focalis.Pipeline`.

use std::path::PathBuf;

use focalis::{Pipeline, PipelineBuilder};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::choice;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    model: Option<PathBuf>,
    guideline: Option<String>,
    lexicon: Vec<PathBuf>,
    focus_model: Option<PathBuf>,
    focus_threshold: Option<f64>,
    flat: bool,
    all_matches: bool,
    block: Vec<PathBuf>,
    link_type: Vec<(String, String)>,
    precision: Option<String>,
    device: Option<String>,
    sentences: Option<String>,
    explain: bool,
    reasons: bool,
    discourse: bool,
    pub types: Vec<String>,
}

fn with<T>(
    builder: PipelineBuilder,
    values: impl IntoIterator<Item = T>,
    set: impl FnMut(PipelineBuilder, T) -> PipelineBuilder,
) -> PipelineBuilder {
    values.into_iter().fold(builder, set)
}

impl Settings {
    pub fn parse(json: &str) -> PyResult<Self> {
        let parsed = serde_json::from_str(json).and_then(|mut given: Map<String, Value>| {
            given.retain(|_, value| !value.is_null());
            serde_json::from_value(given.into())
        });
        parsed.map_err(|cause| PyValueError::new_err(cause.to_string()))
    }

    pub fn builder(&self) -> PyResult<PipelineBuilder> {
        if self.flat && self.all_matches {
            return Err(PyValueError::new_err("flat and all_matches do not go together"));
        }
        let builder = Pipeline::builder().flat(self.flat).all_matches(self.all_matches);
        let builder = builder.explain(self.explain).reasons(self.reasons).discourse(self.discourse);
        let builder = with(builder, &self.model, PipelineBuilder::model);
        let builder = with(builder, &self.guideline, PipelineBuilder::guideline);
        let builder = with(builder, &self.lexicon, PipelineBuilder::lexicon);
        let builder = with(builder, &self.focus_model, PipelineBuilder::focus_model);
        let builder = with(builder, self.focus_threshold, PipelineBuilder::focus_threshold);
        let builder = with(builder, &self.block, PipelineBuilder::block_list);
        let builder = with(builder, &self.link_type, |builder, (a, b)| builder.link_type(a, b));
        let builder = with(builder, choice(self.precision.as_deref())?, PipelineBuilder::precision);
        let builder = with(builder, choice(self.device.as_deref())?, PipelineBuilder::device);
        Ok(with(builder, choice(self.sentences.as_deref())?, PipelineBuilder::sentences))
    }
}

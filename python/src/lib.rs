//! The native part of the Python package. `_native.pyi` describes it.

mod engine;
mod files;
mod settings;

use std::ffi::OsString;

use focalis::Record;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(focalis, Error, PyException, "Bad input, or a model that cannot be used.");

fn raise(error: impl Into<focalis::Error>) -> PyErr {
    match error.into() {
        focalis::Error::Settings(cause) => PyValueError::new_err(cause),
        error => Error::new_err(error.to_string()),
    }
}

/// A setting that is given by its name.
fn choice<T: std::str::FromStr<Err: std::fmt::Display>>(name: Option<&str>) -> PyResult<Option<T>> {
    let refuse = |name, cause| PyValueError::new_err(format!("{name:?}: {cause}"));
    name.map(|name| name.parse().map_err(|cause| refuse(name, cause))).transpose()
}

/// The record, and the doubts about it.
fn parse_record(json: &str) -> Result<(Record, Vec<String>), String> {
    focalis::io::record_from_json(serde_json::from_str(json).map_err(|cause| cause.to_string())?)
}

#[pyfunction]
fn main(python: Python, arguments: Vec<OsString>) -> u8 {
    python.detach(|| focalis_cli::run(arguments))
}

/// candle's own pool spins against ours and would not survive a fork. It reads this variable once.
fn turn_off_candles_pool(python: Python) -> PyResult<()> {
    const VARIABLE: &str = "CANDLE_NUM_THREADS";
    let os = python.import("os")?;
    let before = os.call_method1("getenv", (VARIABLE,))?;
    os.call_method1("putenv", (VARIABLE, "1"))?;
    candle_core::utils::barrier_pool();
    match before.is_none() {
        true => os.call_method1("unsetenv", (VARIABLE,)).map(drop),
        false => os.call_method1("putenv", (VARIABLE, before)).map(drop),
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    turn_off_candles_pool(module.py())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<Error>())?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<engine::Job>()?;
    module.add_class::<files::Reader>()?;
    module.add_class::<files::Writer>()?;
    module.add_function(wrap_pyfunction!(files::companions_of, module)?)?;
    module.add_function(wrap_pyfunction!(files::list_files, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}

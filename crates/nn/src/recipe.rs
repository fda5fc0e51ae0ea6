//! Reading and checking training recipes.

use std::fmt::{Debug, Display};
use std::ops::RangeBounds;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::read_file;
use crate::{Error, Result};

/// Reads a TOML recipe.
pub fn read_recipe<R: DeserializeOwned>(path: &Path) -> Result<R> {
    toml::from_slice(&read_file(path)?)
        .map_err(|cause| Error::file(path, cause.to_string().trim_end()))
}

/// Refuses a recipe whose `key` has a value outside `range`.
pub fn check_range<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: impl RangeBounds<T> + Debug,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::Training(format!("the recipe's {key} is {value}, outside the range {range:?}")))
}

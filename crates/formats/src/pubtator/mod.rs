//! PubTator: a line for the title, one for the abstract, then one for each mention and relation.

mod read;
mod write;

pub(crate) use read::{Records, begins};
pub(crate) use write::write;

/// The attribute for what follows the last usual column, such as the parts of a composite mention.
const DETAIL: &str = "detail";

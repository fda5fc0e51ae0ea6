//! The short forms that hold in one document only.

mod abbreviations;
mod definitions;
mod genera;

pub use abbreviations::Abbreviations;
pub use definitions::could_shorten;
pub use genera::Genera;

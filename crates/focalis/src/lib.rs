//! Tells what a biomedical text mentions and what it is about.

mod error;

pub use error::{Error, Result};
pub use focalis_doc::{
    Document, Entity, Heading, Mention, Record, Section, SectionKind, Span, Tally,
};

/// Reading and writing files.
pub mod io {
    pub use focalis_doc::AtomicFile;
    pub use focalis_formats::{Format, OutputFormat, ReadError, Reader, Writer, printable};
}

/// Training recognisers and focus rankers.
pub mod training {
    pub use focalis_nn::read_recipe;
    pub use focalis_nn::training::{Progress, Run};
    pub use focalis_recogniser::{Recipe as RecogniserRecipe, train as train_recogniser};
}
